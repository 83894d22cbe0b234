import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type EmbeddingConfig, UserError } from "../contract";
import { withTimeLimit } from "../host";
import { at } from "../search";
import { type Exchange, postJson } from "./endpoint";
import { parseJson } from "./json";
import { maskKeys } from "./keys";
import { type Waiting, waitOut } from "./wait-out";

const WHO = '"behavior.embedding"';
const TIMEOUT_MS = 120_000;
/** About 2,000 tokens of code. A server that refuses a text, as many do beyond 512 tokens, gets the next shorter one. */
const LENGTHS = [6000, 3000, 1500, 750, 375];

const NO_ANSWER = { remedy: "Run again once the embedding endpoint answers.", code: "agent-unavailable" } as const;

const vectorSchema = z.array(z.number()).min(1);
const answerSchema = z.object({ data: z.array(z.object({ embedding: vectorSchema })).min(1) });

export interface EmbeddingSource {
  readonly embedding: EmbeddingConfig;
  readonly stateDir: string;
  readonly env: NodeJS.ProcessEnv;
  readonly waiting?: Waiting | undefined;
}

/** Gives the text in at most so many characters. */
type Excerpt = (maxChars: number) => string;

/** A text's embedding after `reduce`, which is what the cache keeps. Throws a `UserError` when the endpoint fails. */
export async function embedCached(
  excerpt: Excerpt,
  source: EmbeddingSource,
  reduce: (embedding: readonly number[]) => number[],
): Promise<number[]> {
  const folder = join(source.stateDir, "embeddings");
  const key = JSON.stringify([source.embedding.baseUrl, source.embedding.model, excerpt(at(LENGTHS, 0))]);
  const path = join(folder, `${createHash("sha256").update(key).digest("hex")}.json`);
  const cached = existsSync(path) ? parseJson(await readFile(path, "utf8"), vectorSchema) : null;
  if (cached) return cached;

  const vector = reduce(await embed(excerpt, source));
  const temporary = `${path}.${randomUUID()}`;
  await mkdir(folder, { recursive: true });
  await writeFile(temporary, JSON.stringify(vector));
  await rename(temporary, path);
  return vector;
}

async function embed(excerpt: Excerpt, source: EmbeddingSource): Promise<number[]> {
  const { embedding, env, waiting = { isPaid: false, signal: new AbortController().signal } } = source;
  const inputs = [...new Set(LENGTHS.map(excerpt))];
  for (let index = 0; ; index++) {
    const last = await waitOut(
      () => askEndpoint(at(inputs, index), source),
      (exchange) => (exchange.kind === "answer" ? null : exchange),
      waiting,
    );
    if (last.kind === "answer") return at(last.answer.data, 0).embedding;
    if (last.kind === "failed" && index + 1 < inputs.length) continue;
    // The run stops here. Falling back to hashed tokens would mix two kinds of vector on one grid.
    const { problem, remedy, code } =
      last.kind === "fatal" ? last : { ...NO_ANSWER, problem: last.kind === "failed" ? last.detail : last.message };
    const place = { key: ["behavior", "embedding"] };
    throw new UserError(maskKeys(problem, { agents: [], embedding }, env), remedy, code, place);
  }
}

function askEndpoint(input: string, source: EmbeddingSource): Promise<Exchange<z.infer<typeof answerSchema>>> {
  const { embedding, env } = source;
  const request = { path: "embeddings", body: { model: embedding.model, input }, answer: answerSchema };
  return withTimeLimit(TIMEOUT_MS, (signal) =>
    postJson({ who: WHO, ...embedding, env }, request, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      const message = `${WHO} got no answer within two minutes.`;
      return { kind: "rate-limit", message, retryAfterMs: TIMEOUT_MS } as const;
    }),
  );
}
