// The evaluator's own files. An agent that could change them could win without improving anything.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { CPU_MS, type Experiment, INSTRUCTIONS, PEAK_RSS_MB, WALL_MS } from "../../contract";
import { readFileAt } from "../../git";
import { decodeText } from "../../host";
import type { SearchSettings } from "../../search";

export const JUDGING_FOLDER =
  /^(?:tests?|__tests__|specs?|bench|benches|benchmarks?|testdata|fixtures|__snapshots__)$/i;
export const TEST_FILES: readonly (readonly [RegExp, string])[] = [
  [/\.test\.[^/]+$/, "**/*.test.*"],
  [/\.spec\.[^/]+$/, "**/*.spec.*"],
  [/\.bench\.[^/]+$/, "**/*.bench.*"],
  [/_test\.[^/]+$/, "**/*_test.*"],
  [/(?:^|\/)test_[^/]*\.py$/, "**/test_*.py"],
  [/(?:^|\/)conftest\.py$/, "**/conftest.py"],
];
/** Runners find these by themselves, so a new one changes what the commands do. */
export const RUNNER_SETTINGS =
  /(?:^|\/)(?:(?:vitest|jest)\.config\.\w+|\.mocharc\.\w+|pytest\.ini|tox\.ini|conftest\.py)$/;

const JUDGING_PROGRAM =
  /(?:^|[^a-z])(?:tests?|specs?|bench[a-z]*|perf|eval(?:uate|uator)?|checks?|scor(?:e|er|ing)|measure|verify|validate)(?:[^a-z/][^/]*)?$/i;
export const SOURCE_FILE: RegExp =
  /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|jl|r|sh|ps1|bat|cmd|c|cc|cpp|go|rs|java|cs|zig|exs)$/i;
const INTERPRETER =
  /(?:^|\/)(?:node|tsx|ts-node|deno|bun|python[\d.]*|uv|ruby|perl|php|lua|julia|Rscript|(?:ba|z|da)?sh|pwsh|source|\.)$/;
/** The manifests that say what a program's subcommands mean. */
const MANIFESTS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^(?:npm|pnpm|yarn|bun)$/, ["package.json"]],
  [/^make$/, ["GNUmakefile", "Makefile", "makefile"]],
  [/^cargo$/, ["Cargo.toml"]],
  [/^pytest$/, ["pyproject.toml", "setup.cfg"]],
];
/** With one of these, the line itself reports the metrics. */
const REPORTER = /^(?:echo|printf|wc|time)$/;

/** The programs that a shell line starts, and the scripts that it hands to an interpreter. */
export function programsOf(line: string): string[] {
  return line.split(/[;&|()`\n]+/).flatMap((simple) => {
    const words = (simple.match(/"[^"]*"|'[^']*'|\S+/g) ?? [])
      .map((word) => word.replace(/["']/g, "").replaceAll("\\", "/"))
      .filter((word) => !/^(?:-|\w+=|run$)/.test(word));
    const programs = words.filter((_, index) => index === 0 || INTERPRETER.test(words[index - 1] ?? ""));
    return programs.map((program) => posix.normalize(program));
  });
}

export function wordsOf(line: string): string[] {
  return line.split(/[\s"'=;&|<>()]+/).map((word) => word.replace(/^\.\//, ""));
}

/** Whether Loreley takes every objective itself, whatever the command prints. */
export function isOnlyTimed({ objectives }: SearchSettings): boolean {
  return objectives.every(({ name }) => [WALL_MS, CPU_MS, PEAK_RSS_MB, INSTRUCTIONS].includes(name));
}

export interface Roles {
  /** Tests, benchmarks, the manifests that the commands go through, and the programs that are named for judging. */
  isJudge(path: string): boolean;
  /** Other programs that report the metrics. One may also be the code to improve, if it measures itself. */
  readonly reporters: ReadonlySet<string>;
  readonly started: ReadonlySet<string>;
}

/** What the root's files are to the evaluator. Paths start at the config's folder. */
export async function findRoles({ config, workspace }: Experiment, root: string): Promise<Roles> {
  const { evaluator, search } = config;
  const read = async (path: string): Promise<string> =>
    decodeText(await readFileAt(workspace.top, root, workspace.prefix + path)).text;
  const withScripts = async (lines: readonly (string | undefined)[]): Promise<string[]> => {
    const given = lines.filter((line) => line !== undefined);
    const words = given.flatMap(wordsOf);
    if (!manifestsOf(words).includes("package.json")) return given;
    const scripts = Object.entries({ ...parse(await read("package.json"))?.scripts });
    return [...given, ...scripts.flatMap(([name, script]) => (words.includes(name) ? String(script) : []))];
  };
  const measuring = await withScripts([evaluator.command, evaluator.screen, evaluator.holdout]);
  const others = await withScripts([evaluator.setup, evaluator.check, evaluator.sameOutput]);
  const lines = [...measuring, ...others];
  const started = new Set(lines.flatMap(programsOf));
  const wrappers = [...started].filter((path) => JUDGING_PROGRAM.test(path) && path.endsWith(".sh"));
  const words = lines.flatMap(wordsOf);
  const named = new Set([
    ...manifestsOf(words),
    ...(await withScripts([evaluator.sameOutput]))
      .flatMap((line) => programsOf(line).slice(-1))
      .filter((path) => !measuring.some((line) => programsOf(line).includes(path))),
    ...[...started, ...words.filter((word) => SOURCE_FILE.test(word))].filter((path) => JUDGING_PROGRAM.test(path)),
    ...(await Promise.all(wrappers.map(read))).flatMap(programsOf).filter((path) => JUDGING_PROGRAM.test(path)),
  ]);

  // A program that is only timed, or whose output another reads, reports nothing itself.
  const reporting = measuring.map(programsOf).flatMap((programs) => {
    const hasOtherReporter = programs.some((program) => REPORTER.test(program) || named.has(program));
    return isOnlyTimed(search) || hasOtherReporter ? [] : programs.slice(-1);
  });
  return {
    isJudge: (path) =>
      named.has(path) ||
      RUNNER_SETTINGS.test(path) ||
      TEST_FILES.some(([pattern]) => pattern.test(path)) ||
      judgingFolderOf(path) !== null,
    reporters: new Set(reporting),
    started,
  };
}

/** The topmost folder of tests or benchmarks that holds the file. */
export function judgingFolderOf(path: string): string | null {
  const folders = path.split("/").slice(0, -1);
  const depth = folders.findIndex((folder) => JUDGING_FOLDER.test(folder));
  return depth === -1 ? null : folders.slice(0, depth + 1).join("/");
}

function manifestsOf(words: readonly string[]): string[] {
  return MANIFESTS.flatMap(([program, files]) => (words.some((word) => program.test(word)) ? files : []));
}
