import type { QueueOptions, WorkerOptions } from "bullmq";
import type { Connection } from "./connection";

/** Schedulers and workers tell each other that they are there at this interval... */
export const SYNC_MS = 500;
/** ...and count as gone when they have not for this long. */
export const SILENCE_MS = 10_000;
/** Keys that a killed process leaves behind expire. */
export const KEY_LIFE_SECONDS: number = 7 * 24 * 3600;

export const JOBS_QUEUE = "jobs";
export const REPORTS_QUEUE = "reports";

/** A hash from the id of each experiment of this name to its announcement. */
export function announcementsKey(name: string): string {
  return `loreley:${name}:announcements`;
}

export interface Layout {
  /** The prefix of BullMQ's keys. */
  readonly prefix: string;
  /** A hash from each worker's id to its presence. */
  readonly hosts: string;
  /** A set of the tokens that the scheduler has given up. */
  readonly cancelled: string;
  readonly claimChannel: string;
  answerChannel(asker: string): string;
}

/** The Redis keys of one experiment. The id keeps apart experiments that have the same name. */
export function layoutOf(name: string, id: string): Layout {
  const prefix = `loreley:${name}:${id}`;
  return {
    prefix,
    hosts: `${prefix}:hosts`,
    cancelled: `${prefix}:cancelled`,
    claimChannel: `${prefix}:claims`,
    answerChannel: (asker) => `${prefix}:answers:${asker}`,
  };
}

/** Options for BullMQ's `Queue` and `Worker` alike. */
export function bullOptions({ redis, hasInfo }: Connection, { prefix }: Layout): QueueOptions & WorkerOptions {
  return {
    connection: redis,
    skipVersionCheck: !hasInfo,
    prefix,
    streams: { events: { maxLen: 10 } },
    defaultJobOptions: { removeOnComplete: true },
    lockDuration: 15_000,
    stalledInterval: 3000,
    maxStalledCount: 3,
    runRetryDelay: 1000,
  };
}
