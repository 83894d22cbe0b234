import { UserError } from "../contract";

export type ErrorStatus = 400 | 401 | 403 | 404 | 405 | 409 | 410 | 413 | 422 | 500 | 503;

/** A request that is answered with an error. */
export class Refusal extends UserError {
  constructor(
    readonly status: ErrorStatus,
    problem: string,
    remedy: string,
  ) {
    super(problem, remedy, "bad-call");
  }
}
