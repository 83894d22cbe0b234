// Format 1 as it was stored. Its snapshot is read as a list of changes, so that one function takes it and its journal.
import type { Database } from "sql.js";
import * as z from "zod";
import {
  failureSchema,
  genomeSchema,
  ingestionSchema,
  metricsSchema,
  numbersSchema,
  usageSchema,
} from "../../contract";
import { at } from "../../search";
import { eachRow, jsonOf, readIslands, sequenceOf } from "../database/sqlite";

const [number, text] = [z.number(), z.string()];

const variation = z.union([
  z.object({ kind: z.literal("graft"), step: number }),
  z.looseObject({ kind: z.enum(["genes", "agent", "commit"]) }),
]);
const plan = z.looseObject({ base: text, variation });

const result = z.object({
  host: text,
  durationMs: number,
  candidate: z
    .object({
      commit: text,
      tree: text,
      subject: text,
      files: z.array(text),
      genome: genomeSchema,
      change: numbersSchema.nullable(),
    })
    .nullable(),
  measurement: z
    .object({
      metrics: metricsSchema,
      nonFinite: z.array(text),
      directions: z.record(text, z.enum(["max", "min"])),
      units: z.record(text, text),
      summary: text.nullable(),
      rounds: z.array(metricsSchema).optional(),
      discarded: metricsSchema.optional(),
    })
    .nullable(),
  failure: failureSchema.nullable(),
  summary: text.nullable(),
  usage: usageSchema.nullable(),
});

const experiment = z.object({
  root: text,
  baseline: result,
  config: z.object({
    root: text,
    search: z.looseObject({ archive: z.looseObject({ epsilon: number }) }),
    evaluator: z.record(text, z.unknown()),
    embedding: z.object({ model: text }).nullable(),
  }),
});

const job = z.object({
  ordinal: number,
  plan,
  expiries: number,
  result: result.nullable(),
  verdict: ingestionSchema.nullable(),
});

const header = z.looseObject({
  experiment: experiment.nullable().optional(),
  evolution: z.looseObject({ fingerprint: text }).nullable().optional(),
});

const verification = z.looseObject({ commit: text });

const change = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("facts"), facts: header }),
  z.object({ kind: z.literal("planned"), ordinal: number, plan }),
  z.object({ kind: z.literal("leased"), lease: z.looseObject({ ordinal: number }) }),
  z.object({ kind: z.literal("released"), ordinal: number, expired: z.boolean() }),
  z.object({ kind: z.literal("reported"), ordinal: number, result }),
  z.object({ kind: z.literal("judged"), ordinal: number, verdict: ingestionSchema }),
  z.object({ kind: z.literal("rewritten"), job }),
  z.looseObject({ kind: z.enum(["island", "cell"]) }),
  z.object({ kind: z.literal("strategy"), key: text, value: z.unknown() }),
  z.object({ kind: z.literal("verified"), verification }),
  z.object({ kind: z.enum(["search-cleared", "verifications-cleared"]) }),
]);

export type OldResult = z.infer<typeof result>;
export type OldJob = z.infer<typeof job>;
export type OldExperiment = z.infer<typeof experiment>;

/** An experiment of format 1. What the present format stores alike is kept unread, for the present schemas. */
export class OldState {
  sequence = 0;
  header: z.infer<typeof header> = {};
  readonly jobs: OldJob[] = [];
  readonly leases = new Map<number, unknown>();
  /** The changes to the islands, in order. */
  archive: unknown[] = [];
  readonly strategy = new Map<string, unknown>();
  readonly verifications = new Map<string, unknown>();

  static async read(database: Database): Promise<OldState> {
    const old = new OldState();
    old.sequence = sequenceOf(database);
    await eachRow(database, "SELECT key, value FROM facts", ([key, value]) =>
      old.apply({ kind: "facts", facts: { [String(key)]: jsonOf(value) } }),
    );
    await eachRow(database, "SELECT ordinal, plan, expiries, result, verdict FROM jobs ORDER BY ordinal", (row) => {
      const [ordinal, plan, expiries, result, verdict] = row;
      if (ordinal !== old.jobs.length) throw new Error(`job ${old.jobs.length} is missing`);
      const job = { ordinal, plan: jsonOf(plan), expiries, result: jsonOf(result), verdict: jsonOf(verdict) };
      old.apply({ kind: "rewritten", job });
    });
    await eachRow(database, "SELECT lease FROM leases", ([lease]) =>
      old.apply({ kind: "leased", lease: jsonOf(lease) }),
    );
    for (const island of await readIslands(database)) old.apply(island);
    await eachRow(database, "SELECT key, value FROM strategy", ([key, value]) =>
      old.apply({ kind: "strategy", key, value: jsonOf(value) }),
    );
    await eachRow(database, "SELECT verification FROM verifications", ([verification]) =>
      old.apply({ kind: "verified", verification: jsonOf(verification) }),
    );
    return old;
  }

  apply(stored: unknown): void {
    const read = change.parse(stored);
    const update = (ordinal: number, fields: Partial<OldJob>): void => {
      this.jobs[ordinal] = { ...at(this.jobs, ordinal), ...fields };
    };
    switch (read.kind) {
      case "facts":
        this.header = { ...this.header, ...read.facts };
        break;
      case "planned":
        this.jobs[read.ordinal] = { ordinal: read.ordinal, plan: read.plan, expiries: 0, result: null, verdict: null };
        break;
      case "leased":
        this.leases.set(read.lease.ordinal, read.lease);
        break;
      case "released": {
        this.leases.delete(read.ordinal);
        const released = this.jobs[read.ordinal];
        if (released) update(read.ordinal, { result: null, expiries: released.expiries + Number(read.expired) });
        break;
      }
      case "reported":
        this.leases.delete(read.ordinal);
        update(read.ordinal, { result: read.result });
        break;
      case "judged":
        update(read.ordinal, { verdict: read.verdict });
        break;
      case "rewritten":
        this.jobs[read.job.ordinal] = read.job;
        break;
      case "island":
      case "cell":
        this.archive.push(read);
        break;
      case "strategy":
        this.strategy.set(read.key, read.value);
        break;
      case "verified":
        this.verifications.set(read.verification.commit, read.verification);
        break;
      case "search-cleared":
        this.archive = [];
        this.strategy.clear();
        break;
      case "verifications-cleared":
        this.verifications.clear();
        break;
    }
  }
}
