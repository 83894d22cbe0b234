import { setTimeout as sleep } from "node:timers/promises";
import type * as z from "zod";
import { codeOf, messageOf } from "../contract/errors";
import { classifyFault, type Fault, FaultError } from "./fault";
import { parseJson } from "./json";

const MAX_RESPONSE_BYTES = 8 * 1024 * 1024;
const RETRY_DELAYS_MS = [500, 2000];
const UNREACHABLE = new Set(["ECONNREFUSED", "ENOTFOUND", "EHOSTUNREACH", "ENETUNREACH"]);

/** An OpenAI-compatible server. */
export interface Endpoint {
  /** What messages call it. */
  readonly who: string;
  readonly baseUrl: string;
  readonly apiKeyEnv: string;
  readonly env: NodeJS.ProcessEnv;
}

type Exchange = { readonly text: string } | { readonly fault: Fault; readonly isPassing: boolean };

/** Posts JSON, and tries again after a fault that may pass. Throws a `FaultError`, or the signal's reason. */
export async function postJson<T>(
  endpoint: Endpoint,
  request: { readonly path: string; readonly body: object; readonly answer: z.ZodType<T> },
  signal: AbortSignal,
): Promise<T> {
  const url = new URL(endpoint.baseUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${request.path}`;
  for (let attempt = 0; ; attempt++) {
    const exchange = await post(endpoint, url, JSON.stringify(request.body), signal);
    if ("text" in exchange) {
      const answer = parseJson(exchange.text, request.answer);
      if (answer !== null) return answer;
      const detail = `${endpoint.who} got an answer that is not OpenAI-compatible: ${exchange.text.slice(0, 500)}`;
      throw new FaultError({ kind: "failed", detail });
    }
    const delayMs = RETRY_DELAYS_MS[attempt];
    if (!exchange.isPassing || delayMs === undefined) throw new FaultError(exchange.fault);
    await sleep(delayMs, undefined, { signal });
  }
}

async function post(endpoint: Endpoint, url: URL, body: string, signal: AbortSignal): Promise<Exchange> {
  const { who, apiKeyEnv } = endpoint;
  const key = endpoint.env[apiKeyEnv]?.trim();
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  try {
    // Following a redirect would send the user's code to a server that they did not name.
    const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
    const text = await readBounded(response);
    if (response.ok) return { text };
    const { status } = response;
    const error = { status, message: `HTTP ${status} ${text.slice(0, 1000)}`, retryAfterMs: retryAfterMs(response) };
    const login = `Put a valid key in ${apiKeyEnv} (in VS Code: "Loreley: Set API Key"), then run again.`;
    const fault = classifyFault(who, error, login);
    return { fault, isPassing: status >= 500 || (fault.kind === "rate-limit" && fault.retryAfterMs === null) };
  } catch (error) {
    signal.throwIfAborted();
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const problem = `${who} got no answer from ${url.origin}: ${messageOf(cause) || codeOf(cause)}`;
    const fault: Fault = UNREACHABLE.has(codeOf(cause) ?? "")
      ? { kind: "fatal", problem, remedy: 'Start the server or correct "baseUrl", then run again.' }
      : { kind: "failed", detail: problem };
    return { fault, isPassing: true };
  }
}

async function readBounded(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) throw new Error("the answer is longer than 8 MiB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}

/** The header holds seconds or a date. */
function retryAfterMs(response: Response): number | undefined {
  const header = response.headers.get("retry-after");
  if (!header) return undefined;
  const delayMs = Number.isFinite(Number(header)) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return delayMs >= 0 ? delayMs : undefined;
}
