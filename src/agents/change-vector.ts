import type { EmbeddingConfig } from "../contract";
import { at, hashText } from "../search";
import { embedCached } from "./embedding";
import type { Waiting } from "./wait-out";

const DIMENSIONS = 64;
const HASH_BITS = 32;
/** Bounds the work for one file, so that a generated one costs little and cannot drown the others. */
const MAX_CHARS_PER_FILE = 50_000;
const MIN_EMBEDDED_CHARS_PER_FILE = 200;

const TOKEN = /[\p{L}_][\p{L}\p{N}_]*|\p{N}+|[-+*/%<>=!&|^~]+/gu;

export interface ChangeOptions {
  readonly embedding: EmbeddingConfig | null;
  /** Embeddings are cached below it. */
  readonly stateDir: string;
  readonly env: NodeJS.ProcessEnv;
  readonly waiting?: Waiting | undefined;
}

interface FileChange {
  readonly path: string;
  /** The added and removed lines, each with its sign. */
  readonly lines: string;
}

/**
 * Turns a unified diff from the root into a vector of fixed length, at a cost that follows the diff alone.
 * Throws a `UserError` when the embedding endpoint fails.
 */
export async function describeChange(diff: string, { embedding, ...place }: ChangeOptions): Promise<number[]> {
  const changes = splitDiff(diff);
  if (changes.length === 0) return project([]);
  if (embedding) {
    return embedCached(
      (maxChars) => excerpt(changes, maxChars),
      { embedding, ...place },
      (values) => normalise(project(values.map((value, index) => [String(index), value]))),
    );
  }
  // The changed paths and the changed text get equal weight, however many tokens each has.
  const where = normalise(project(weigh(changes.flatMap(pathFeatures))));
  const what = normalise(project(weigh(changes.flatMap(tokenFeatures))));
  return normalise(where.map((value, index) => value + at(what, index)));
}

function splitDiff(diff: string): FileChange[] {
  return diff
    .split(/^diff --git /m)
    .slice(1)
    .map((whole) => {
      const section = whole.slice(0, MAX_CHARS_PER_FILE);
      const [header = "", ...rest] = section.split("\n");
      const firstHunk = rest.findIndex((line) => line.startsWith("@@"));
      const lines = firstHunk < 0 ? [] : rest.slice(firstHunk).filter((line) => /^[+-]/.test(line));
      return { path: / "?b\/(.*?)"?$/.exec(header)?.[1] ?? header, lines: lines.join("\n") };
    });
}

/** The file and each folder above it, so that edits to neighbours lie close together. */
function pathFeatures({ path }: FileChange): string[] {
  const parts = path.split("/");
  return parts.map((_, index) => `/${parts.slice(0, index + 1).join("/")}`);
}

function tokenFeatures({ lines }: FileChange): string[] {
  return lines.split("\n").flatMap((line) => (line.slice(1).match(TOKEN) ?? []).map((token) => line.charAt(0) + token));
}

function weigh(features: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const feature of features) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return [...counts].map(([feature, count]) => [feature, 1 + Math.log(count)]);
}

/** A random projection whose signs are the bits of each feature's hashes: unlike buckets, no two features coincide. */
function project(weights: readonly (readonly [string, number])[]): number[] {
  const vector = new Array<number>(DIMENSIONS).fill(0);
  for (const [feature, weight] of weights) {
    let bits = 0;
    for (let index = 0; index < DIMENSIONS; index++, bits >>>= 1) {
      if (index % HASH_BITS === 0) bits = hashText(feature, index);
      vector[index] = at(vector, index) + (bits & 1 ? weight : -weight);
    }
  }
  return vector;
}

/**
 * Scales to length 1, and rounds to three decimals because every job stores its vector. Adding 0 turns -0, which JSON
 * loses, into 0.
 */
function normalise(vector: readonly number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => Math.round((1000 * value) / length) / 1000 + 0);
}

/** Each file gets an equal share, so that the first cannot crowd out the rest. */
function excerpt(changes: readonly FileChange[], maxChars: number): string {
  const share = Math.max(MIN_EMBEDDED_CHARS_PER_FILE, Math.floor(maxChars / changes.length));
  const text = changes.map(({ path, lines }) => `${path}\n${lines}`.slice(0, share)).join("\n");
  // The round trip mends a surrogate pair that was cut in two.
  return Buffer.from(text.slice(0, maxChars)).toString();
}
