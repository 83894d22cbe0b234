// What travels through Redis. Each side checks what it receives, above all what it hands to git.

import * as z from "zod";
import { STAGES } from "../job";
import { hashSchema, metricsSchema } from "../stored/search";
import { jobSchema, reportSchema } from "./job";

/** Raised when a message changes so that older workers would misread it. */
export const QUEUE_PROTOCOL = 2;

/** A git bundle in Base64. */
const bundle = z.string().nullable();

const schemas = {
  /** Tells workers that an experiment takes their help. */
  announcement: z.object({
    root: hashSchema,
    /** A hash for each key of the config, so that a difference can be named and no command lies in Redis. */
    digests: z.record(z.string(), z.string()),
    /** By Redis's clock. */
    seenAt: z.number(),
  }),
  /** What a `loreley worker` says of itself, twice a second. */
  presence: z.object({
    host: z.string(),
    processes: z.int().min(0),
    jobs: z.array(z.object({ token: z.string(), worker: z.int(), stage: z.enum(STAGES) })),
    /** Its own measurements of the root. */
    baseline: z.array(metricsSchema),
    /** Why it has given up. */
    problem: z.string().nullable(),
    seenAt: z.number(),
  }),
  /** `digest` is that of the announcement under which the job was queued. */
  job: z.object({ job: jobSchema, digest: z.string(), bundle }),
  report: z.object({ report: reportSchema, bundle }),
  question: z.object({ ordinal: z.int(), token: z.string(), tree: hashSchema, commit: hashSchema, asker: z.string() }),
  answer: z.object({ token: z.string(), granted: z.boolean() }),
};

type Messages = { [Kind in keyof typeof schemas]: z.infer<(typeof schemas)[Kind]> };

export type Announcement = Messages["announcement"];
export type Presence = Messages["presence"];
export type QueuedJob = Messages["job"];
export type QueuedReport = Messages["report"];
export type ClaimQuestion = Messages["question"];
export type ClaimAnswer = Messages["answer"];

/** Null for anything but a message of this kind. A string is read as JSON first. */
export function readMessage<Kind extends keyof Messages>(kind: Kind, received: unknown): Messages[Kind] | null {
  const byKind: { [Each in keyof Messages]: z.ZodType<Messages[Each]> } = schemas;
  try {
    return byKind[kind].safeParse(typeof received === "string" ? JSON.parse(received) : received).data ?? null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}
