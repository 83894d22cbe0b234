// How a failure reaches the user: as text on standard error and, with --json, as one value on standard output.
import { CommanderError } from "commander";
import { completePlace } from "../api";
import { messageOf, UserError } from "../contract";
import { chosenConfigPath } from "./command";
import { printJson, say } from "./output";

export const HELP_REMEDY = "Add --help to see how it is called.";

/** A failure after which the command has a result all the same, whose fields --json prints beside `error`. */
export class FailureWithResult extends Error {
  constructor(
    cause: unknown,
    readonly result: object,
  ) {
    super(messageOf(cause), { cause });
  }
}

/** Prints the failure, and gives the exit code. */
export async function reportFailure(thrown: unknown): Promise<number> {
  // Commander throws after --help and --version too.
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return 0;
  const { cause, result } = thrown instanceof FailureWithResult ? thrown : { cause: thrown, result: {} };
  const error = toUserError(cause);
  if (error.code === "bug")
    say(`error: this is a bug in Loreley. Stored results are safe.\n${cause instanceof Error ? cause.stack : cause}`);
  else if (!(cause instanceof CommanderError)) say(`error: ${error.message}`);
  if (wantsJson()) {
    const { code, problem: message, remedy } = error;
    const file = chosenConfigPath();
    const place = error.place && file ? await completePlace(error.place, file) : error.place;
    printJson({ ...result, error: { code, message, remedy, place } });
  }
  return error.exitCode;
}

/** A complaint about a wrong call repeats its words, which may be a queue's URL. */
export function withoutPasswords(text: string): string {
  return text.replace(/:\/\/.*@/gs, "://…@");
}

function toUserError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  if (error instanceof CommanderError) {
    const problem = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
    return new UserError(withoutPasswords(problem), HELP_REMEDY, "bad-call");
  }
  return error instanceof Error && "syscall" in error
    ? new UserError(error.message, "Mend what the system reports, then try again.", "system")
    : new UserError(messageOf(error), "Report it with the text on standard error. Stored results are safe.", "bug");
}

/** A wrong call has no parsed options, so the words themselves are read. After "--" none is an option. */
function wantsJson(): boolean {
  return process.argv.slice(2).find((word) => word === "--json" || word === "--") === "--json";
}
