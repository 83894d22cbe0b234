import type { ErrorCode, NamedAgent, Setback } from "../contract";

/** Why a pass of an agent did not finish. Only `failed` is held against the job. */
export type Fault = Setback | { readonly kind: "failed"; readonly detail: string };

/** An error as an agent or its provider stated it. */
export interface ProviderError {
  readonly message: string;
  readonly status?: number | undefined;
  readonly retryAfterMs?: number | undefined;
}

const MAX_MESSAGE_CHARS = 2000;

const STATUS = /\b(?:status|code|error|HTTP)\W{0,4}(401|402|429|503|529)\b/i;
const NO_CREDIT = /insufficient_quota|credit balance|insufficient (credits|balance|funds)|billing_hard_limit/i;
const RATE_LIMIT =
  /rate.?limit|too many requests|usage limit|hit your .{0,20}limit|RESOURCE_EXHAUSTED|overloaded_error|(is|are) overloaded/i;
const NO_LOGIN = [
  /unauthori[sz]ed|authentication.(error|failed)|token.{0,20}(expired|revoked)/i,
  /not logged in|please (log|sign) ?in|run \/login|set an auth method/i,
  /(invalid|incorrect|missing|must specify) .{0,40}api.?key|api.?key.{0,12}(not valid|invalid|missing)/i,
];
const NO_MODEL = /model_not_found|model.?not.?found|model \S+ (was )?(not found|does not exist)/i;

/**
 * Tells a fault that waiting or the user can mend from the failure of one job. `login` and `loginCode` are the remedy
 * and the code for a refused login.
 */
export function classifyFault(
  who: string,
  error: ProviderError,
  login: string,
  loginCode: ErrorCode = "not-logged-in",
): Fault {
  const message = error.message.trim().slice(-MAX_MESSAGE_CHARS);
  const status = error.status ?? Number(STATUS.exec(message)?.[1]);
  const fatal = (problem: string, remedy: string, code: ErrorCode = "agent-unavailable"): Fault => ({
    kind: "fatal",
    code,
    problem: `${who} ${problem}: ${message}`,
    remedy,
  });
  // OpenAI answers 429 for an empty account too, which no wait will mend.
  if (status === 402 || NO_CREDIT.test(message)) return fatal("has no credit left", "Add credit, then run again.");
  if (status === 401 || status === 403) return fatal("was refused its login", login, loginCode);
  if (status === 429 || status === 503 || status === 529 || RATE_LIMIT.test(message)) {
    return { kind: "rate-limit", message: `${who}: ${message}`, retryAfterMs: error.retryAfterMs ?? null };
  }
  if (NO_LOGIN.some((pattern) => pattern.test(message))) return fatal("was refused its login", login, loginCode);
  if (status === 404 || NO_MODEL.test(message)) {
    return fatal("did not find its model", 'Check "model" and the address of the provider, then run again.');
  }
  return { kind: "failed", detail: `${who} failed: ${message}` };
}

export function speakOf({ name }: NamedAgent): string {
  return `The agent "${name}"`;
}

export function timedOut(agent: NamedAgent): Fault {
  const limit = `${agent.timeoutSeconds} s (its "timeoutSeconds")`;
  return { kind: "failed", detail: `${speakOf(agent)} timed out after ${limit} and was stopped.` };
}

/** Carries a fault out of nested calls, and ends the pass. */
export class FaultError extends Error {
  constructor(readonly fault: Fault) {
    super(fault.kind === "fatal" ? fault.problem : fault.kind === "failed" ? fault.detail : fault.message);
  }
}
