// The experiment's notebook: every idea that an agent or the user has tried, on any base and island.

import * as z from "zod";
import { hashSchema } from "./stored/search";

/** What the user can ask for a candidate. */
export type Mark = "pin" | "ban" | "continue";

const effect = z.object({ change: z.number(), low: z.number(), high: z.number() });

export const notebookEntrySchema = z.object({
  job: z.number(),
  island: z.string(),
  state: z.enum(["running", "measured", "failed", "refuted", "struck-out"]),
  /** The agent's own line. Until the job has a result, the direction that it was given. */
  idea: z.string(),
  /** Such as "src/parse.js:42". */
  places: z.array(z.string()).readonly(),
  base: hashSchema,
  /** Null when the job made no edit. */
  commit: hashSchema.nullable(),
  /** By objective, as in `edits --json`. Null when it was not measured. */
  effects: z.record(z.string(), effect).nullable(),
  /** Whether it surely improves an objective. */
  gains: z.boolean(),
  /** Why it failed or was refuted. */
  why: z.string().nullable(),
  /** What the agent says that it tried and undid on the way. */
  dropped: z.string().nullable(),
});

/** What `notebook --json` lists. */
export type NotebookEntry = z.infer<typeof notebookEntrySchema>;
