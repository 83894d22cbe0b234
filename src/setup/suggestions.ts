import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { findInstalledAgents } from "../agents";
import { BENCH_MS, type CommandLineType, WALL_MS } from "../contract";
import { startsBenchmarkTool } from "../evaluation";
import { gitFields } from "../git";
import { decodeText } from "../host";
import type { Objective } from "../search";

const MAX_MANIFEST_BYTES = 1024 * 1024;
const MAKEFILES = ["GNUmakefile", "Makefile", "makefile"];
export const MANIFESTS: readonly string[] = ["package.json", "Cargo.toml", "pyproject.toml", "go.mod", ...MAKEFILES];

const CHECK_NAME = /^(?:tests?|check)(?:[:_-][\w:.-]*)?$/;
const BENCHMARK_NAME = /^(?:[\w-]+:)?(?:bench(?:marks?)?|perf|eval(?:uate)?)(?:[:_-][\w:.-]*)?$/;
const BENCHMARK_SCRIPT = /^(?:(?:scripts|bench|benchmarks?)\/)?(?:bench(?:mark)?|evaluate)\.(\w+)$/;

/** Candidates for each part of `evaluator`, the likeliest first. */
interface Commands {
  readonly setup: readonly string[];
  readonly check: readonly string[];
  readonly command: readonly string[];
  readonly keep: readonly string[];
}

export interface Suggestions extends Commands {
  readonly agents: readonly CommandLineType[];
}

interface Project {
  /** Relative to the project's folder. */
  readonly files: readonly string[];
  readonly has: (file: string) => boolean;
  /** Empty for a file that is missing. */
  readonly read: (file: string) => string;
}

/** Reads the manifests in `dir`, a folder of a repository. Nothing but git is run. */
export async function suggestSetup(dir: string, env: NodeJS.ProcessEnv): Promise<Suggestions> {
  const project = await openProject(dir);
  const found = [node, rust, python, go, make, scripts].map((suggest) => suggest(project));
  const all = (part: keyof Commands): string[] => [...new Set(found.flatMap((commands) => commands[part] ?? []))];
  return {
    setup: all("setup"),
    check: all("check"),
    command: all("command"),
    keep: all("keep"),
    agents: findInstalledAgents(env),
  };
}

/** Without running the command: the time that its benchmark tool reports, or else its own. */
export async function guessObjective(dir: string, command: string): Promise<Objective> {
  const script = packageScripts(await openProject(dir))[/^\w+ run (\S+)/.exec(command)?.[1] ?? ""];
  return { name: startsBenchmarkTool(`${command} ${script ?? ""}`) ? BENCH_MS : WALL_MS, direction: "min" };
}

export async function openProject(dir: string): Promise<Project> {
  return {
    files: await gitFields(["ls-files", "-z"], { cwd: dir }),
    has: (file) => existsSync(join(dir, file)),
    read(file) {
      const stats = statSync(join(dir, file), { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= MAX_MANIFEST_BYTES ? decodeText(readFileSync(join(dir, file))).text : "";
    },
  };
}

export function packageScripts(project: Project): Record<string, unknown> {
  return { ...parse(project.read("package.json"))?.scripts };
}

function shortestFirst(names: readonly string[], pattern: RegExp): string[] {
  const rank = (name: string): number => name.length + (name.startsWith("check") ? 100 : 0);
  return names.filter((name) => pattern.test(name) && !name.includes("watch")).sort((a, b) => rank(a) - rank(b));
}

function node(project: Project): Partial<Commands> {
  if (!project.has("package.json")) return {};
  const managers = [
    ["pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"],
    ["yarn.lock", "yarn", `yarn install ${project.has(".yarnrc.yml") ? "--immutable" : "--frozen-lockfile"}`],
    ["bun.lock", "bun", "bun install --frozen-lockfile"],
    ["package-lock.json", "npm", "npm ci"],
  ] as const;
  const [, manager = "npm", install = "npm install --no-package-lock"] =
    managers.find(([lockfile]) => project.has(lockfile)) ?? [];
  const names = Object.entries(packageScripts(project))
    .filter(([, script]) => !String(script).includes("no test specified"))
    .map(([name]) => name);
  const run = (name: string): string =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  return {
    setup: /"(?:dependencies|devDependencies|workspaces)"/.test(project.read("package.json")) ? [install] : [],
    check: shortestFirst(names, CHECK_NAME).map(run),
    command: shortestFirst(names, BENCHMARK_NAME).map(run),
  };
}

function rust({ has, files }: Project): Partial<Commands> {
  if (!has("Cargo.toml")) return {};
  const hasBenchmarks = files.some((file) => /(?:^|\/)benches\//.test(file));
  return {
    // The build belongs to the check, or wall_ms would time the compiler.
    check: [`cargo test && ${hasBenchmarks ? "cargo bench --no-run" : "cargo build --release"}`],
    command: hasBenchmarks ? ["cargo bench"] : has("src/main.rs") ? ["cargo run --release"] : [],
    keep: ["target"],
  };
}

function pythonCommand({ has }: Project): string {
  if (has("uv.lock")) return "uv run python";
  if (has("poetry.lock")) return "poetry run python";
  return process.platform === "win32" ? "python" : "python3";
}

function python(project: Project): Partial<Commands> {
  const { has, read } = project;
  if (!has("pyproject.toml")) return {};
  const pytest = `${pythonCommand(project)} -m pytest -q`;
  return {
    setup: has("uv.lock") ? ["uv sync --frozen"] : has("poetry.lock") ? ["poetry install"] : [],
    check: [pytest],
    command: read("pyproject.toml").includes("pytest-benchmark") ? [`${pytest} --benchmark-only`] : [],
  };
}

function go({ has }: Project): Partial<Commands> {
  return has("go.mod") ? { check: ["go test ./..."], command: ['go test -run "^$" -bench . -benchmem ./...'] } : {};
}

function make({ read }: Project): Partial<Commands> {
  const targets = [
    ...MAKEFILES.map(read)
      .join("\n")
      .matchAll(/^([\w-]+)[ \t]*:(?!:?=)/gm),
  ].map(([, name = ""]) => name);
  const commands = (pattern: RegExp): string[] => shortestFirst(targets, pattern).map((name) => `make ${name}`);
  return { check: commands(CHECK_NAME), command: commands(BENCHMARK_NAME) };
}

function scripts(project: Project): Partial<Commands> {
  const runners = new Map([
    ["js", "node"],
    ["mjs", "node"],
    ["cjs", "node"],
    ["sh", "sh"],
    ["py", pythonCommand(project)],
  ]);
  return {
    command: project.files.flatMap((file) => {
      const runner = runners.get(BENCHMARK_SCRIPT.exec(file)?.[1] ?? "");
      return runner ? [`${runner} ${file}`] : [];
    }),
  };
}
