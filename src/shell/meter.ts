import type { Command } from "./run-command";

/** Measures a command as a whole, from outside. It only rewrites the command, so it can go inside a sandbox too. */
export interface Meter<Reading> {
  /** `dir` is an empty folder in which the new command leaves its figures. */
  wrap(command: Command, dir: string): Command;
  /** Null if it left none. */
  read(dir: string): Reading | null;
}

/** The program and its arguments, on a system with /bin/sh. */
export function argumentsOf(command: Command): string[] {
  return typeof command === "string" ? ["/bin/sh", "-c", command] : [command.file, ...command.args];
}
