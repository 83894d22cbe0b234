import { findInstalledAgents } from "../agents";
import { BENCH_MS, type CommandLineType, WALL_MS } from "../contract";
import { startsBenchmarkTool } from "../evaluation";
import type { Objective } from "../search";
import type { Commands } from "./ecosystems/ecosystem";
import { ecosystemsOf } from "./ecosystems/ecosystems";
import { packageScripts } from "./ecosystems/node";
import { openProject, type Project } from "./ecosystems/project";
import { pythonCommand } from "./ecosystems/python";

const BENCHMARK_SCRIPT = /^(?:(?:scripts|bench|benchmarks?)\/)?(?:bench(?:mark)?|evaluate)\.\w+$/;

export interface Suggestions extends Commands {
  readonly agents: readonly CommandLineType[];
}

/** Reads the manifests in `dir`, a folder of a repository. Nothing but git is run. */
export async function suggestSetup(dir: string, env: NodeJS.ProcessEnv): Promise<Suggestions> {
  const project = await openProject(dir);
  const found = [...ecosystemsOf(project).map((kind) => kind.suggest(project)), scripts(project)];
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

/** The command that runs `file`, a script in `dir`, if its kind is known. */
export async function suggestCommandFor(dir: string, file: string): Promise<string | undefined> {
  return commandForScript(await openProject(dir), file);
}

function commandForScript(project: Project, file: string): string | undefined {
  const runners = new Map([
    ["js", "node"],
    ["mjs", "node"],
    ["cjs", "node"],
    ["sh", "sh"],
    ["py", pythonCommand(project)],
  ]);
  const runner = runners.get(file.split(".").at(-1) ?? "");
  return runner && `${runner} ${/^[\w./-]+$/.test(file) ? file : `"${file}"`}`;
}

function scripts(project: Project): Partial<Commands> {
  const files = project.files.filter((file) => BENCHMARK_SCRIPT.test(file));
  return { command: files.flatMap((file) => commandForScript(project, file) ?? []) };
}
