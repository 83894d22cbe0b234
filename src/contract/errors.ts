/** Every kind of error, with its exit code: 2 for a wrong call or config, 1 when the work failed. */
const EXIT_CODES = {
  "bad-call": 2,
  "no-config": 2,
  "bad-config": 2,
  "bad-gene": 2,
  "bad-records": 2,
  "bad-repository": 2,
  "needs-rebuild": 2,
  "results-do-not-fit": 2,
  "no-results": 1,
  "no-gain": 1,
  held: 1,
  damaged: 1,
  "newer-format": 1,
  "cannot-write": 1,
  "cannot-listen": 1,
  "git-failed": 1,
  "missing-commit": 1,
  "branch-exists": 1,
  "head-conflict": 1,
  "local-edits": 1,
  "missing-key": 1,
  "agent-unavailable": 1,
  "records-unavailable": 1,
  "evaluation-failed": 1,
  "worker-failed": 1,
  "queue-failed": 1,
  interrupted: 1,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** A failure that the user can mend. Front ends show its problem and remedy, and choose what to offer by its code. */
export class UserError extends Error {
  constructor(
    readonly problem: string,
    readonly remedy: string,
    readonly code: ErrorCode,
  ) {
    super(`${problem}\n${remedy}`);
    this.name = "UserError";
  }

  get exitCode(): 1 | 2 {
    return EXIT_CODES[this.code];
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as "ENOENT". */
export function codeOf(error: unknown): string | undefined {
  if (error instanceof UserError) return undefined;
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** The end of a remedy for stored results that cannot be used. */
export const START_OVER = 'give the experiment a new "name", or remove its results with `loreley clean`';
