import * as z from "zod";
import {
  type ExperimentFacts,
  eliteSchema,
  type Failure,
  factsSchema,
  type Header,
  headerChangeSchema,
  ingestionSchema,
  islandSchema,
  type JobResult,
  leaseSchema,
  planSchema,
  resultSchema,
  type StoredJob,
  type StoredLease,
  savedValueSchema,
  storedJobSchema,
} from "../contract";
import { at, type Elite, groupByCell, type IslandState, NO_FACTS, type StoredIsland } from "../search";

/** The journal stores these, so their shapes are part of the format. */
export const changeSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("header"), header: headerChangeSchema }),
  z.strictObject({ kind: z.literal("planned"), ordinal: z.number(), plan: planSchema }),
  z.strictObject({ kind: z.literal("leased"), lease: leaseSchema }),
  // Queues the job again, without its lease, and without a result that was not ingested.
  z.strictObject({ kind: z.literal("released"), ordinal: z.number(), expired: z.boolean() }),
  z.strictObject({ kind: z.literal("reported"), ordinal: z.number(), result: resultSchema }),
  // Appends the facts that the job's result has held since it was reported.
  z.strictObject({ kind: z.literal("ingested"), ordinal: z.number(), ingestion: ingestionSchema }),
  z.strictObject({ kind: z.literal("facts"), facts: factsSchema }),
  z.strictObject({
    kind: z.literal("cell"),
    island: z.string(),
    cell: z.number(),
    front: z.array(eliteSchema).readonly(),
  }),
  z.strictObject({ kind: z.literal("island"), state: islandSchema, elites: z.array(eliteSchema).readonly() }),
  z
    .strictObject({ kind: z.literal("strategy"), key: z.string(), value: z.unknown() })
    .refine(({ key, value }) => savedValueSchema(key).safeParse(value).success),
  // A rebuild stores all results anew, and forgets the islands and the strategy's state.
  z.strictObject({ kind: z.literal("replaced"), jobs: z.array(storedJobSchema).readonly(), facts: factsSchema }),
]);

export type Change = z.infer<typeof changeSchema>;

export interface IslandCells {
  readonly state: IslandState;
  readonly cells: Map<number, readonly Elite[]>;
}

/** An experiment in memory. Only `applyChange` and loading change it. */
export interface State {
  /** The number of the last journal entry that it holds. */
  sequence: number;
  header: Header;
  /** Indexed by ordinal. */
  jobs: StoredJob[];
  /** They only grow, until a rebuild replaces the whole object. */
  facts: { readonly [Kind in keyof ExperimentFacts]: ExperimentFacts[Kind][number][] };
  readonly leases: Map<number, StoredLease>;
  readonly islands: Map<string, IslandCells>;
  readonly strategy: Map<string, unknown>;
}

export function emptyState(): State {
  return {
    sequence: 0,
    header: { experiment: null, run: null, evolution: null, hints: [], additions: [], lastRequest: null },
    jobs: [],
    facts: { candidates: [], edits: [], measurements: [], checks: [] },
    leases: new Map(),
    islands: new Map(),
    strategy: new Map(),
  };
}

export function applyChange(state: State, change: Change): void {
  const update = (ordinal: number, fields: Partial<StoredJob>): void => {
    state.jobs[ordinal] = { ...at(state.jobs, ordinal), ...fields };
  };
  switch (change.kind) {
    case "header":
      state.header = { ...state.header, ...change.header };
      break;
    case "planned":
      state.jobs[change.ordinal] = {
        ordinal: change.ordinal,
        plan: change.plan,
        expiries: 0,
        result: null,
        ingestion: null,
      };
      break;
    case "leased":
      state.leases.set(change.lease.ordinal, change.lease);
      break;
    case "released": {
      state.leases.delete(change.ordinal);
      // The baseline has a lease, but is no job.
      const job = state.jobs[change.ordinal];
      if (job) update(job.ordinal, { expiries: job.expiries + Number(change.expired), result: null });
      break;
    }
    case "reported":
      state.leases.delete(change.ordinal);
      update(change.ordinal, { result: change.result });
      break;
    case "ingested": {
      const reported = at(state.jobs, change.ordinal).result;
      if (!reported) throw new RangeError(`Job ${change.ordinal} has no result`);
      const { facts, ...result } = reported;
      appendFacts(state, acceptedFacts(reported, change.ingestion.failure));
      update(change.ordinal, { result, ingestion: change.ingestion });
      break;
    }
    case "facts":
      appendFacts(state, change.facts);
      break;
    case "island":
      state.islands.set(change.state.id, { state: change.state, cells: groupByCell(change.elites) });
      break;
    case "cell": {
      const cells = state.islands.get(change.island)?.cells;
      if (!cells) throw new RangeError(`No island ${change.island}`);
      if (change.front.length > 0) cells.set(change.cell, change.front);
      else cells.delete(change.cell);
      break;
    }
    case "strategy":
      state.strategy.set(change.key, change.value);
      break;
    case "replaced":
      state.jobs = [...change.jobs];
      state.facts = emptyState().facts;
      appendFacts(state, change.facts);
      state.islands.clear();
      state.strategy.clear();
      break;
  }
}

/** Whether a duplicate was evaluated depends on timing, so only its commit and what git said of it count. */
export function acceptedFacts({ facts = NO_FACTS }: JobResult, failure: Failure | null): ExperimentFacts {
  if (failure?.reason !== "duplicate") return facts;
  return { ...NO_FACTS, candidates: facts.candidates, checks: facts.checks.filter(({ clash }) => clash) };
}

export function appendFacts({ facts }: Pick<State, "facts">, more: ExperimentFacts): void {
  for (const fact of more.candidates) facts.candidates.push(fact);
  for (const fact of more.edits) facts.edits.push(fact);
  for (const fact of more.measurements) facts.measurements.push(fact);
  for (const fact of more.checks) facts.checks.push(fact);
}

/** The job that a change is about, if any. */
export function ordinalOf(change: Change): number | null {
  if (change.kind === "leased") return change.lease.ordinal;
  return "ordinal" in change ? change.ordinal : null;
}

/** The elites come by cell, and within a cell in the order in which they were stored. */
export function toStoredIsland({ state, cells }: IslandCells): StoredIsland {
  return { state, elites: [...cells].sort(([a], [b]) => a - b).flatMap(([, front]) => front) };
}
