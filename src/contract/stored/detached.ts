import * as z from "zod";
import type { ErrorReport } from "../errors";
import type { Optimized } from "../optimize";
import { verificationSchema } from "./facts";

/** "run" only searches; "optimize" goes on to prove the best candidate and make its branch. */
export type Work = "run" | "optimize";

/** What the latest process that works apart from any terminal or window says of itself. */
export interface DetachedRecord {
  /** Differs for every start. */
  readonly id: string;
  readonly work: Work;
  readonly pid: number;
  /** What the proof is doing. Null before and after it. */
  readonly step: string | null;
  /** Null while it works, and for good if it was killed. Only "optimize" has a `result`. */
  readonly end: { readonly result: Optimized | null; readonly error: ErrorReport | null } | null;
}

export interface Detached extends DetachedRecord {
  readonly isLive: boolean;
  /** The path of the file with its output. */
  readonly log: string;
}

const errorSchema: z.ZodType<ErrorReport> = z.object({
  code: z.custom<ErrorReport["code"]>((code) => typeof code === "string"),
  problem: z.string(),
  remedy: z.string(),
});

const optimizedSchema: z.ZodType<Optimized> = z.object({
  verdict: z.custom<Optimized["verdict"]>((verdict) => typeof verdict === "string"),
  commit: z.string().nullable(),
  branch: z.string().nullable(),
  report: z.string(),
  subjects: z.array(z.string()),
  verification: verificationSchema.nullable(),
  suspicion: z.string().nullable().default(null),
});

export const detachedSchema: z.ZodType<DetachedRecord> = z.object({
  id: z.string(),
  work: z.enum(["run", "optimize"]),
  pid: z.number(),
  step: z.string().nullable(),
  end: z.object({ result: optimizedSchema.nullable(), error: errorSchema.nullable() }).nullable(),
});
