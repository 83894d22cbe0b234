import type { Variables } from "../../host";
import type { Command } from "../../shell";

export interface Frame {
  /** Null where the profiler knows only a line, somewhere in the function. */
  readonly name: string | null;
  /** Absent where the profiler knows only the name, as in a program without debugging information. */
  readonly place?: { readonly file: string; readonly line: number } | undefined;
}

/** A call stack, innermost frame first, and the time that was spent in it. */
export interface Stack {
  readonly frames: readonly Frame[];
  readonly ms: number;
}

/** Profiles a command with all that it starts, so that it also works under `npm run`, `pytest` or `make`. */
export interface Profiler {
  /** Files to put into the profiler's folder first, by name. */
  readonly files?: Readonly<Record<string, string>>;
  variables?(dir: string, inherited: Variables): Variables;
  /** Adapts the user's command line. */
  rewrite?(line: string): string;
  wrap?(command: Command, dir: string): Command;
  /** Reads one of the files that it has left in its folder, whose names end in ".out". */
  read(text: string): Stack[];
}
