import type { CaseResult } from "../tool";

export interface Load {
  readonly perSecond: number;
  readonly requests: number;
  /** Those of `requests` that were answered with an error. */
  readonly failed: number;
  /** Those that got no answer, or none in time. The rate already suffers from them. */
  readonly unanswered?: number;
  readonly latencyMs: number;
  readonly p50Ms?: number;
  readonly p99Ms?: number;
}

/** Only requests that succeeded count towards the rate, or a server that answers with quick errors would win. */
export function loadResult({ perSecond, requests, failed, unanswered = 0, latencyMs, p50Ms, p99Ms }: Load): CaseResult {
  const rate = failed > 0 ? perSecond * Math.max(0, 1 - failed / requests) : perSecond;
  return {
    name: "",
    ms: 1000 / rate,
    extras: {
      requests_per_s: rate,
      failed_requests: failed + unanswered,
      latency_ms: latencyMs,
      latency_p50_ms: p50Ms,
      latency_p99_ms: p99Ms,
    },
  };
}
