import { TIME, type ToolReader, timeOf } from "../tool";

const RESULT = new RegExp(String.raw`\d loops?, best of \d+: (${TIME}) per loop`);

export const timeit: ToolReader = {
  name: "timeit",
  mark: / per loop/,
  command: /-m\s*timeit\b/,
  hasFixedCount: (command) => /\s(?:-n\s*|--number[\s=]+)[1-9]/.test(command),
  readText: (lines) =>
    lines.flatMap((line) => {
      const time = RESULT.exec(line)?.[1];
      return time ? [{ name: "", ms: timeOf(time) }] : [];
    }),
};
