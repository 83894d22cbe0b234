/**
 * Every kind of error, with its exit code: 2 for a wrong call or config, 1 when the work failed. Scripts depend on
 * these names, and docs/command-line.md explains each.
 */
const EXIT_CODES = {
  "bad-call": 2,
  "no-config": 2,
  "bad-config": 2,
  "bad-gene": 2,
  "bad-records": 2,
  "bad-repository": 2,
  "needs-rebuild": 2,
  "results-do-not-fit": 2,
  "queue-mismatch": 2,
  "no-results": 1,
  "no-gain": 1,
  held: 1,
  damaged: 1,
  "damaged-request": 1,
  "newer-format": 1,
  "cannot-write": 1,
  "cannot-listen": 1,
  "git-failed": 1,
  "missing-commit": 1,
  "branch-exists": 1,
  "head-conflict": 1,
  "fails-on-head": 1,
  "root-dropped": 1,
  "local-edits": 1,
  "missing-key": 1,
  "not-logged-in": 1,
  "agent-unavailable": 1,
  "records-unavailable": 1,
  "no-sandbox": 1,
  "evaluation-failed": 1,
  "wrong-code": 1,
  "worker-failed": 1,
  "queue-failed": 1,
  interrupted: 1,
  system: 1,
  bug: 1,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** Where in the config the cause of an error lies. Code that raises one gives the key; `locateInConfig` adds the rest. */
export interface ConfigPlace {
  /** Such as ["objectives", 0, "name"]. Empty for a mistake that belongs to no key, as in the syntax. */
  readonly key: readonly (string | number)[];
  readonly file?: string;
  /** From 1, like `column`. */
  readonly line?: number;
  readonly column?: number;
}

/** An error as plain data, so that it can pass to another process or thread. */
export interface ErrorReport {
  readonly code: ErrorCode;
  readonly problem: string;
  readonly remedy: string;
  readonly place?: ConfigPlace | undefined;
}

/** A failure that the user can mend. Front ends show its problem and remedy, and choose what to offer by its code. */
export class UserError extends Error implements ErrorReport {
  constructor(
    readonly problem: string,
    readonly remedy: string,
    readonly code: ErrorCode,
    readonly place?: ConfigPlace,
  ) {
    super(`${problem}\n${remedy}`);
    this.name = "UserError";
  }

  get exitCode(): 1 | 2 {
    return EXIT_CODES[this.code];
  }

  toReport(): ErrorReport {
    const { code, problem, remedy, place } = this;
    return { code, problem, remedy, place };
  }
}

/** An error that a worker or a run's thread has reported. The call was accepted by then, so the work has failed. */
export class ReportedError extends UserError {
  constructor({ problem, remedy, code, place }: ErrorReport) {
    super(problem, remedy, code, place);
  }

  override get exitCode(): 1 {
    return 1;
  }
}

/** Runs `work`, and blames the config's `key` for any `UserError` that names no place of its own. */
export function atConfigKey<T>(key: ConfigPlace["key"], work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof UserError) || error.place) throw error;
    throw new UserError(error.problem, error.remedy, error.code, { key });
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
