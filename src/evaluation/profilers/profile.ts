// Profiles the evaluator's command, in a run of its own that no score comes from.

import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { EvaluatorConfig, Profile } from "../../contract";
import { listFolder, removeTree } from "../../host";
import { clip } from "../../present";
import { type CommandContext, runStep, type StepOptions } from "../commands";
import { plainText } from "../transcript";
import { go } from "./go";
import { findHotSpots } from "./hot-spots";
import { perf, valgrind } from "./native";
import { node } from "./node";
import type { Profiler, Stack } from "./profiler";
import { python } from "./python";

const MAX_TEXT_CHARS = 4000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** The first of a language's profilers that works is taken. */
const LANGUAGES: readonly { readonly files: RegExp; readonly profilers: readonly Profiler[] }[] = [
  { files: /\.[cm]?[jt]sx?$/, profilers: [node] },
  { files: /\.py$/, profilers: [python] },
  { files: /\.go$/, profilers: [go, perf] },
  { files: /\.(c|cc|cpp|cxx|h|hpp|rs|zig)$/, profilers: [perf, valgrind] },
];

/** Both are null when the command spends no time to speak of in the editable code. */
export interface Profiled {
  readonly profile: Profile | null;
  readonly problem: string | null;
}

export function canProfile({ profile = "auto", command }: EvaluatorConfig, editable: readonly string[]): boolean {
  if (profile !== "auto") return profile !== false;
  return command !== undefined && LANGUAGES.some(({ files }) => editable.some((path) => files.test(path)));
}

/** Tries the languages of the editable files, the commonest first. `editable` are paths from the config's folder. */
export async function takeProfile(
  context: CommandContext,
  step: StepOptions,
  editable: readonly string[],
): Promise<Profiled> {
  const { profile: setting = "auto" } = context.config;
  if (setting && setting !== "auto") return takeUsersProfile(context, step, setting);
  const languages = LANGUAGES.map(({ files, profilers }) => ({
    profilers,
    paths: editable.filter((path) => files.test(path)),
  }));
  let problem: string | null = null;
  for (const { profilers, paths } of languages
    .filter(({ paths }) => paths.length > 0)
    .sort((a, b) => b.paths.length - a.paths.length)) {
    const stacks = await firstStacks(context, step, profilers);
    if (typeof stacks === "string") problem ??= stacks;
    const found = typeof stacks === "string" ? [] : findHotSpots(stacks, context.cwd, paths);
    const hotSpots = found.map((spot) => ({ ...spot, name: context.mask(spot.name).replace(/[\s\p{Cc}]+/gu, " ") }));
    if (hotSpots.length > 0) return { profile: { hotSpots, text: null }, problem: null };
  }
  return { profile: null, problem };
}

async function takeUsersProfile(context: CommandContext, step: StepOptions, command: string): Promise<Profiled> {
  const { result, failure } = await runStep("profiling", command, context, step);
  const text = clip(context.mask(plainText(result.stdout) || plainText(result.stderr)), MAX_TEXT_CHARS);
  if (failure || !text) return { profile: null, problem: failure?.detail ?? "It printed nothing." };
  return { profile: { hotSpots: [], text: text.replaceAll(context.cwd, ".") }, problem: null };
}

/** Gives the first failure in words, if no profiler saw anything. */
async function firstStacks(
  context: CommandContext,
  step: StepOptions,
  profilers: readonly Profiler[],
): Promise<Stack[] | string> {
  const dir = join(dirname(context.resultFile), "profile");
  let problem: string | undefined;
  for (const { files = {}, variables, rewrite, wrap, read } of profilers) {
    removeTree(dir);
    mkdirSync(dir);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text, { mode: 0o755 });
    const env = { ...context.env, ...variables?.(dir, { ...process.env, ...context.env }) };
    const options = { wrap: wrap && ((command: Parameters<typeof wrap>[0]) => wrap(command, dir)) };
    const line = context.config.command ?? "";
    const { failure } = await runStep("profiling", rewrite?.(line) ?? line, { ...context, env }, step, options);
    const stacks = failure ? [] : outputsIn(dir).flatMap((path) => read(readFileSync(path, "utf8")));
    removeTree(dir);
    if (stacks.length > 0) return stacks;
    problem ??= failure?.detail;
  }
  return problem ?? [];
}

function outputsIn(dir: string): string[] {
  const paths = listFolder(dir).flatMap((name) => (name.endsWith(".out") ? [join(dir, name)] : []));
  return paths.filter((path) => lstatSync(path).isFile() && lstatSync(path).size <= MAX_OUTPUT_BYTES);
}
