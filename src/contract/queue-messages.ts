// What travels through Redis. Each side checks what it receives, above all what it hands to git.
import * as z from "zod";
import type { Metrics } from "../search";
import { FAILURE_REASONS, type Job, type JobReport, type Lease, type Stage } from "./job";

/** Raised when a message changes so that older workers would misread it. */
export const QUEUE_PROTOCOL = 1;

/** Tells workers that an experiment takes their help. */
export interface Announcement {
  readonly root: string;
  /** A hash for each key of the config, so that a difference can be named and no command lies in Redis. */
  readonly digests: Readonly<Record<string, string>>;
  /** By Redis's clock. */
  readonly seenAt: number;
}

/** What a `loreley worker` says of itself, twice a second. */
export interface Presence {
  readonly host: string;
  readonly processes: number;
  readonly jobs: readonly { readonly token: string; readonly worker: number; readonly stage: Stage }[];
  /** Its own measurements of the root. */
  readonly baseline: readonly Metrics[];
  /** Why it has given up. */
  readonly problem: string | null;
  readonly seenAt: number;
}

export interface QueuedJob {
  readonly job: Job;
  /** Of the announcement under which the job was queued. */
  readonly digest: string;
  /** Base64. */
  readonly bundle: string | null;
}

export interface QueuedReport {
  readonly report: JobReport;
  readonly bundle: string | null;
}

export interface ClaimQuestion extends Lease {
  readonly tree: string;
  readonly commit: string;
  readonly asker: string;
}

export interface ClaimAnswer {
  readonly token: string;
  readonly granted: boolean;
}

const hash = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const lease = { ordinal: z.int().min(-1), token: z.string().max(100) };
const metrics = z.record(z.string(), z.number());
const bundle = z.string().nullable();

const plan = z.looseObject({
  base: hash,
  inspirations: z.array(hash),
  variation: z.discriminatedUnion("kind", [
    z.looseObject({ kind: z.literal("genes"), genome: z.array(z.unknown()) }),
    z.looseObject({ kind: z.literal("agent"), agent: z.string() }),
    z.looseObject({ kind: z.literal("graft"), from: hash, to: hash }),
    z.looseObject({ kind: z.literal("commit"), commit: hash }),
  ]),
});

const briefed = z.looseObject({ commit: hash });

const result = z.looseObject({
  host: z.string(),
  durationMs: z.number(),
  candidate: z
    .looseObject({
      commit: hash,
      tree: hash,
      subject: z.string(),
      files: z.array(z.string()),
      genome: z.array(z.unknown()),
    })
    .nullable(),
  measurement: z
    .looseObject({ metrics, nonFinite: z.array(z.string()), directions: z.record(z.string(), z.string()) })
    .nullable(),
  failure: z.looseObject({ reason: z.enum(FAILURE_REASONS), detail: z.string() }).nullable(),
});

const schemas = {
  announcement: z.looseObject({ root: hash, digests: z.record(z.string(), z.string()), seenAt: z.number() }),
  presence: z.looseObject({
    host: z.string(),
    processes: z.int().min(0),
    jobs: z.array(z.looseObject({ token: z.string(), worker: z.int(), stage: z.string() })),
    baseline: z.array(metrics),
    problem: z.string().nullable(),
    seenAt: z.number(),
  }),
  job: z.looseObject({
    job: z.looseObject({
      ...lease,
      root: hash,
      plan,
      briefing: z.looseObject({ base: briefed, inspirations: z.array(briefed) }).nullable(),
    }),
    digest: z.string(),
    bundle,
  }),
  report: z.looseObject({
    report: z.looseObject({ ...lease, result, log: z.string(), prompt: z.string().nullable() }),
    bundle,
  }),
  question: z.looseObject({ ...lease, tree: hash, commit: hash, asker: z.string() }),
  answer: z.looseObject({ token: z.string(), granted: z.boolean() }),
};

interface Messages {
  announcement: Announcement;
  presence: Presence;
  job: QueuedJob;
  report: QueuedReport;
  question: ClaimQuestion;
  answer: ClaimAnswer;
}

/** Null for anything but a message of this kind. A string is read as JSON first. */
export function readMessage<Kind extends keyof Messages>(kind: Kind, received: unknown): Messages[Kind] | null {
  try {
    const value: unknown = typeof received === "string" ? JSON.parse(received) : received;
    return schemas[kind].safeParse(value).success ? (value as Messages[Kind]) : null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}
