import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../agents";
import type { Frame, Profiler } from "./profiler";

/**
 * Node 20 refuses --cpu-prof in NODE_OPTIONS, so this starts the same profiler in each process and thread. It also
 * writes as it goes, because test runners kill their workers.
 */
const PRELOAD = `
const fs = require("node:fs");
const session = new (require("node:inspector").Session)();
session.connect();
session.post("Profiler.enable");
session.post("Profiler.start");
const maps = new Map();
function locate({ url, lineNumber, columnNumber }) {
  const file = url.startsWith("file:") ? require("node:url").fileURLToPath(url) : url;
  if (!maps.has(file)) {
    try {
      maps.set(file, new (require("node:module").SourceMap)(JSON.parse(fs.readFileSync(file + ".map", "utf8"))));
    } catch {
      maps.set(file, null);
    }
  }
  const { originalSource, originalLine } = maps.get(file)?.findEntry(lineNumber, columnNumber) ?? {};
  if (!originalSource) return { file, line: lineNumber + 1 };
  return { file: require("node:path").resolve(file, "..", originalSource), line: originalLine + 1 };
}
function write() {
  session.post("Profiler.stop", (error, result) => {
    if (error) return;
    const { nodes, samples, startTime, endTime } = result.profile;
    const hits = new Map();
    for (const id of samples) hits.set(id, (hits.get(id) ?? 0) + 1);
    const calls = nodes.map(({ id, children = [], callFrame }) => ({
      id, children, name: callFrame.functionName, place: locate(callFrame),
      ms: ((hits.get(id) ?? 0) * (endTime - startTime)) / 1000 / (samples.length || 1),
    }));
    fs.writeFileSync(__dirname + "/" + require("node:crypto").randomUUID() + ".out", JSON.stringify(calls));
  });
}
setInterval(() => { write(); session.post("Profiler.start"); }, 500).unref();
process.on("exit", write);
`;

const callsSchema = z.array(
  z.object({
    id: z.number(),
    children: z.array(z.number()),
    name: z.string(),
    place: z.object({ file: z.string(), line: z.number() }),
    ms: z.number(),
  }),
);

const MAX_DEPTH = 200;

export const node: Profiler = {
  files: { "preload.cjs": PRELOAD },
  variables: (dir, { NODE_OPTIONS = "" }) => ({
    NODE_OPTIONS: `${NODE_OPTIONS} --require ${JSON.stringify(join(dir, "preload.cjs"))}`.trim(),
  }),
  read(text) {
    const calls = parseJson(text, callsSchema) ?? [];
    const callers = new Map(calls.flatMap((call) => call.children.map((child) => [child, call] as const)));
    return calls.flatMap((innermost) => {
      const frames: Frame[] = [];
      let call = innermost.ms > 0 ? innermost : undefined;
      for (; call && frames.length < MAX_DEPTH; call = callers.get(call.id)) frames.push(call);
      return frames.length > 0 ? [{ frames, ms: innermost.ms }] : [];
    });
  },
};
