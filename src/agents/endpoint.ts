import { request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import { request as httpsRequest } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import type * as z from "zod";
import { codeOf, messageOf } from "../contract";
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
    const response = await send(url, { method: "POST", headers, signal }, body);
    const text = await readBounded(response);
    const status = response.statusCode ?? 0;
    if (status === 200) return { text };
    const error = { status, message: `HTTP ${status} ${text.slice(0, 1000)}`, retryAfterMs: retryAfterMs(response) };
    const login = `Put a valid key in ${apiKeyEnv} (in VS Code: "Loreley: Set API Key"), then run again.`;
    const fault = classifyFault(who, error, login, "missing-key");
    return { fault, isPassing: status >= 500 || (fault.kind === "rate-limit" && fault.retryAfterMs === null) };
  } catch (error) {
    signal.throwIfAborted();
    const problem = `${who} got no answer from ${url.origin}: ${messageOf(error) || codeOf(error)}`;
    const fault: Fault = UNREACHABLE.has(codeOf(error) ?? "")
      ? {
          kind: "fatal",
          code: "agent-unavailable",
          problem,
          remedy: 'Start the server or correct "baseUrl", then run again.',
        }
      : { kind: "failed", detail: problem };
    return { fault, isPassing: true };
  }
}

/** Not `fetch`, which gives up after five minutes: a local model can take longer. No redirect is followed. */
function send(url: URL, options: RequestOptions, body: string): Promise<IncomingMessage> {
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  return new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end(body));
}

async function readBounded(response: IncomingMessage): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) throw new Error("the answer is longer than 8 MiB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}

/** The header holds seconds or a date. */
function retryAfterMs(response: IncomingMessage): number | undefined {
  const header = response.headers["retry-after"];
  if (!header) return undefined;
  const delayMs = Number.isFinite(Number(header)) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return delayMs >= 0 ? delayMs : undefined;
}
