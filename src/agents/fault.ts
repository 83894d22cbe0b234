import type { ErrorCode, NamedAgent, Setback } from "../contract";
import { msUntilReset } from "./reset-time";

/** Why a pass of an agent did not finish. Only `failed` is held against the job. */
export type Fault = Setback | { readonly kind: "failed"; readonly detail: string };

/** An error as an agent or its provider stated it. */
export interface ProviderError {
  readonly message: string;
  readonly status?: number | undefined;
  readonly retryAfterMs?: number | undefined;
}

const MAX_MESSAGE_CHARS = 2000;

/** About a minute of waiting. */
export const TRIES_FOR_A_NAME = 4;

const STATUS = /\b(?:status|code|error|HTTP)\W{0,4}(401|402|408|429|50[0234]|52\d)\b/i;
const NO_CREDIT = [
  /insufficient_quota|credit balance|insufficient (credits|balance|funds)|billing_hard_limit|out of credits/i,
  /quota exceeded\. check your plan|exceeded your current quota|exhausted your .{0,20}(quota|capacity)|spend cap/i,
  /usage limit|hit your .{0,20}limit|out of extra usage|upgrade to plus/i,
];
const PASSING = [
  /rate.?limit|too many requests|RESOURCE_EXHAUSTED|overloaded_error|(is|are) overloaded/i,
  /at capacity|capacity (is )?unavailable|high demand|stream disconnected|request timed out|ECONNRESET/i,
];
const NO_CONNECTION =
  /unable to connect|connection (error|failed)|error sending request|fetch failed|ENOTFOUND|EAI_AGAIN/i;
/** The request itself is at fault, though local servers answer these with a 500. */
const NEVER_PASSES = /input.{0,30}too (large|long)|context (length|size|window)|pars(e|ing) tool call|content_filter/i;
const NO_LOGIN = [
  /refresh.token.{0,30}(used|expired|revoked|invalid)|token could not be refreshed|invalid_grant/i,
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
  const says = (patterns: readonly RegExp[]): boolean => patterns.some((pattern) => pattern.test(message));
  const retryAfterMs = error.retryAfterMs ?? msUntilReset(message, Date.now()) ?? null;
  const passing = { kind: "rate-limit", message: `${who}: ${message}`, retryAfterMs } as const;
  // OpenAI answers 429 for an empty account too, which no wait will mend.
  if (status === 402 || says(NO_CREDIT)) {
    if (retryAfterMs !== null || /\bresets?\b/i.test(message)) return passing;
    return fatal("has no credit or quota left", "Add credit or raise the plan's limit, then run again.");
  }
  if (status === 401 || status === 403) return fatal("was refused its login", login, loginCode);
  if (status === 429) return passing;
  if (NEVER_PASSES.test(message)) return { kind: "failed", detail: `${who} failed: ${message}` };
  if (status === 408 || (status >= 500 && status !== 501)) return passing;
  if (NO_CONNECTION.test(message)) {
    const remedy = "Check the network, the proxy and the provider's address, then run again.";
    return { ...passing, unreachable: { tries: TRIES_FOR_A_NAME, remedy } };
  }
  if (says(PASSING)) return passing;
  if (says(NO_LOGIN)) return fatal("was refused its login", login, loginCode);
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
