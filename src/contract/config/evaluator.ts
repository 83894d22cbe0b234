import * as z from "zod";
import { innerPath, seconds, text, variableName } from "./fields";
import { type RecordsConfig, recordsSchema } from "./records";

export interface EvaluatorSection {
  readonly setup?: string | undefined;
  readonly copy: readonly string[];
  readonly keep: readonly string[];
  readonly passEnv: readonly string[];
  readonly check?: string | undefined;
  /** Exactly one of `command` and `records` is set. */
  readonly command?: string | undefined;
  readonly records?: RecordsConfig | undefined;
  readonly holdout?: string | undefined;
  readonly timeoutSeconds: number;
  readonly repeats: number;
  readonly exclusive?: boolean | undefined;
}

export const evaluatorSchema: z.ZodType<EvaluatorSection> = z
  .strictObject({
    setup: text.optional().describe("Runs once in each worktree, and again when a lockfile changes."),
    copy: z.array(innerPath).default([]).describe("Globs of ignored files to bring over from the workspace."),
    keep: z.array(innerPath).default([]).describe("Globs of build caches that survive between jobs."),
    passEnv: z.array(variableName).default([]).describe("Agents' keys that the evaluator may see all the same."),
    check: text.optional().describe('Must exit 0 before "command" runs: usually the tests.'),
    command: text
      .optional()
      .describe("Measures a candidate and prints its metrics as JSON or as METRIC name=value lines."),
    records: recordsSchema.optional().describe('In place of "command": scores genes by the records of a live system.'),
    holdout: text.optional().describe("Measures on other inputs. Only verify runs it."),
    timeoutSeconds: seconds.default(900).describe("The longest that each of these commands may take."),
    repeats: z.number().int().min(1).max(100).default(1).describe('Run "command" this often and take the medians.'),
    exclusive: z
      .boolean()
      .optional()
      .describe(
        'Nothing else of the evaluator runs on the host during "command". Default: true for a wall_ms objective.',
      ),
  })
  .refine(({ command, records }) => command !== undefined || records !== undefined, {
    path: ["command"],
    message: 'is missing; give it, or "records"',
  })
  .refine(({ command, records }) => command === undefined || records === undefined, {
    path: ["records"],
    message: 'takes the place of "command"; keep one of them',
  });
