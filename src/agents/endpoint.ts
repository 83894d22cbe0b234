import type { Dispatcher } from "undici";
import * as z from "zod";
import { codeOf, messageOf } from "../contract";
import { classifyFault, type Fault, TRIES_FOR_A_NAME } from "./fault";
import { parseJson } from "./json";

/** A local model can take longer than any default allows, so only the caller's signal ends a request. */
const LIMITS = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: 8 * 1024 * 1024 };
const THIS_MACHINE = "localhost,127.0.0.1,[::1]";

/** OpenRouter has sent its status 200 before the model fails, so the error is in the body or in a choice. */
const providerError = z.object({ message: z.string().catch(""), code: z.unknown().optional() });
const errorInBody = z.union([
  z.object({ error: z.union([providerError, z.string().transform((message) => ({ message, code: null }))]) }),
  z.object({ choices: z.tuple([z.object({ error: providerError })]) }).transform(({ choices }) => choices[0]),
]);

/** An OpenAI-compatible server. */
export interface Endpoint {
  /** What messages call it. */
  readonly who: string;
  readonly baseUrl: string;
  readonly apiKeyEnv: string;
  readonly env: NodeJS.ProcessEnv;
}

export type Exchange<Answer> = { readonly kind: "answer"; readonly answer: Answer } | Fault;

/** Posts JSON once, through the proxy that the variables name. No redirect is followed. */
export async function postJson<Answer>(
  endpoint: Endpoint,
  request: { readonly path: string; readonly body: object; readonly answer: z.ZodType<Answer> },
  signal: AbortSignal,
): Promise<Exchange<Answer>> {
  const { who, apiKeyEnv } = endpoint;
  const url = new URL(endpoint.baseUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${request.path}`;
  const response = await send(endpoint, url, JSON.stringify(request.body), signal);
  if ("kind" in response) return response;

  const { statusCode, text, headers } = response;
  // OpenRouter sends blanks to keep a slow request open, and they are all that arrives if the model then fails.
  if (statusCode === 200 && text.trim() === "") {
    return { kind: "rate-limit", message: `${who} got an empty answer.`, retryAfterMs: null };
  }
  const inBody = statusCode === 200 ? parseJson(text, errorInBody)?.error : undefined;
  if (statusCode === 200 && !inBody) {
    const answer = parseJson(text, request.answer);
    if (answer !== null) return { kind: "answer", answer };
    return { kind: "failed", detail: `${who} got an answer that is not OpenAI-compatible: ${text.slice(0, 500)}` };
  }
  const status = inBody ? Number(inBody.code) || 502 : statusCode;
  const message = `HTTP ${status} ${(inBody ? `${inBody.message} (${inBody.code})` : text).slice(0, 1000)}`;
  const login = `Put a valid key in ${apiKeyEnv} (in VS Code: "Loreley: Set API Key"), then run again.`;
  return classifyFault(
    who,
    { status, message, retryAfterMs: retryAfterMs(headers["retry-after"]) },
    login,
    "missing-key",
  );
}

async function send(
  { who, apiKeyEnv, env }: Endpoint,
  url: URL,
  body: string,
  signal: AbortSignal,
): Promise<(Pick<Dispatcher.ResponseData, "statusCode" | "headers"> & { text: string }) | Fault> {
  const { EnvHttpProxyAgent, request } = await import("undici");
  const key = env[apiKeyEnv]?.trim();
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const variable = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? "";
  // Like curl, take a proxy without a scheme for an HTTP one.
  const proxy = (name: string): string => variable(name).replace(/^(?!\w+:\/\/|$)/, "http://");
  const noProxy = variable("no_proxy") === "*" ? "*" : `${variable("no_proxy")},${THIS_MACHINE}`;
  let dispatcher: Dispatcher | undefined;
  try {
    const proxies = { httpProxy: proxy("http_proxy"), httpsProxy: proxy("https_proxy"), noProxy, proxyTunnel: false };
    dispatcher = new EnvHttpProxyAgent({ ...proxies, ...LIMITS });
    const response = await request(url, { method: "POST", headers, body, signal, dispatcher });
    return { statusCode: response.statusCode, headers: response.headers, text: await response.body.text() };
  } catch (error) {
    signal.throwIfAborted();
    const code = codeOf(error) ?? "";
    const message = `${who} got no answer from ${url.origin}: ${messageOf(error) || code}`;
    if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") return { kind: "failed", detail: message };
    const remedy = /CERT|SELF_SIGNED|SIGNATURE/.test(code)
      ? "Name the file of your company's certificate in NODE_EXTRA_CA_CERTS, then run again."
      : 'Start the server, or correct "baseUrl" or HTTPS_PROXY, then run again.';
    const unreachable = { tries: code === "ECONNREFUSED" ? 0 : TRIES_FOR_A_NAME, remedy };
    return { kind: "rate-limit", message, retryAfterMs: null, unreachable };
  } finally {
    await dispatcher?.destroy();
  }
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string | string[] | undefined): number | undefined {
  if (!header) return undefined;
  const delayMs = Number.isFinite(Number(header)) ? Number(header) * 1000 : Date.parse(`${header}`) - Date.now();
  return delayMs >= 0 ? delayMs : undefined;
}
