import type { Project } from "./project";

/** Candidates for each part of `evaluator`, the likeliest first. */
export interface Commands {
  readonly setup: readonly string[];
  readonly check: readonly string[];
  readonly command: readonly string[];
  readonly keep: readonly string[];
}

/** How a fresh checkout comes to run a benchmark on its own code. */
export interface Recipe {
  /** The only step that has the network. */
  readonly setup?: string | undefined;
  /** Installed dependencies to bring over from the user's checkout. */
  readonly copy?: readonly string[];
  readonly keep?: readonly string[];
  /** Runs as part of the check, so that the compiler is not timed. */
  readonly build?: string | undefined;
  readonly tests?: string | undefined;
  /** Set for every command. The values need no quotes. */
  readonly variables?: Readonly<Record<string, string>>;
  /** Globs of the files that say how the code is built and judged. */
  readonly protected?: readonly string[];
}

/** One kind of project. */
export interface Ecosystem {
  /** Any of these files marks a project's folder. */
  readonly manifests: readonly string[];
  /** Recognises a project that has no manifest. */
  readonly isUsedBy?: (project: Project) => boolean;
  /** Matches a command that starts one of its tools. */
  readonly tools: RegExp;
  /** What `init` offers. */
  suggest(project: Project): Partial<Commands>;
  /** What `optimize` writes for the benchmark `command`. */
  recipe(project: Project, command: string): Recipe;
}

export const CHECK_NAME: RegExp = /^(?:tests?|check)(?:[:_-][\w:.-]*)?$/;
export const BENCHMARK_NAME: RegExp = /^(?:[\w-]+:)?(?:bench(?:marks?)?|perf|eval(?:uate)?)(?:[:_-][\w:.-]*)?$/;

/** The scripts or targets that match, the likeliest first. */
export function shortestFirst(names: readonly string[], pattern: RegExp): string[] {
  const rank = (name: string): number => name.length + (name.startsWith("check") ? 100 : 0);
  return names.filter((name) => pattern.test(name) && !name.includes("watch")).sort((a, b) => rank(a) - rank(b));
}
