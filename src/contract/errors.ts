/** A failure that the user can mend. Front ends show its message and remedy, and no stack trace. */
export class UserError extends Error {
  constructor(
    readonly problem: string,
    readonly remedy: string,
    /** 2 for a wrong call or config, 1 when the work failed. */
    readonly exitCode: 1 | 2 = 2,
  ) {
    super(`${problem}\n${remedy}`);
    this.name = "UserError";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as "ENOENT". */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
