import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type EmbeddingConfig, messageOf, UserError } from "../contract";
import { withTimeLimit } from "../host";
import { at } from "../search";
import { postJson } from "./endpoint";
import { FaultError } from "./fault";
import { parseJson } from "./json";
import { maskKeys } from "./keys";

const TIMEOUT_MS = 120_000;

const NO_ANSWER = { remedy: "Run again once the embedding endpoint answers.", code: "agent-unavailable" } as const;

const vectorSchema = z.array(z.number()).min(1);
const answerSchema = z.object({ data: z.array(z.object({ embedding: vectorSchema })).min(1) });

export interface EmbeddingSource {
  readonly embedding: EmbeddingConfig;
  readonly stateDir: string;
  readonly env: NodeJS.ProcessEnv;
}

/** A text's embedding after `reduce`, which is what the cache keeps. Throws a `UserError` when the endpoint fails. */
export async function embedCached(
  text: string,
  source: EmbeddingSource,
  reduce: (embedding: readonly number[]) => number[],
): Promise<number[]> {
  const folder = join(source.stateDir, "embeddings");
  const key = JSON.stringify([source.embedding.baseUrl, source.embedding.model, text]);
  const path = join(folder, `${createHash("sha256").update(key).digest("hex")}.json`);
  const cached = existsSync(path) ? parseJson(await readFile(path, "utf8"), vectorSchema) : null;
  if (cached) return cached;

  const vector = reduce(await embed(text, source));
  const temporary = `${path}.${randomUUID()}`;
  await mkdir(folder, { recursive: true });
  await writeFile(temporary, JSON.stringify(vector));
  await rename(temporary, path);
  return vector;
}

function embed(input: string, source: EmbeddingSource): Promise<number[]> {
  return withTimeLimit(TIMEOUT_MS, (signal) => askEndpoint(input, source, signal));
}

async function askEndpoint(input: string, { embedding, env }: EmbeddingSource, signal: AbortSignal): Promise<number[]> {
  const endpoint = { who: '"behavior.embedding"', ...embedding, env };
  const request = { path: "embeddings", body: { model: embedding.model, input }, answer: answerSchema };
  try {
    return at((await postJson(endpoint, request, signal)).data, 0).embedding;
  } catch (error) {
    if (!(error instanceof FaultError) && !signal.aborted) throw error;
    // The run stops here. Falling back to hashed tokens would mix two kinds of vector on one grid.
    const problem = signal.aborted ? `${endpoint.who} got no answer within two minutes.` : messageOf(error);
    const { remedy, code } = error instanceof FaultError && error.fault.kind === "fatal" ? error.fault : NO_ANSWER;
    throw new UserError(maskKeys(problem, { agents: [], embedding }, env), remedy, code, {
      key: ["behavior", "embedding"],
    });
  }
}
