import parsePath from "jsonpath-rfc9535/parser";
import * as z from "zod";
import { messageOf } from "../errors";
import { innerPath, seconds, text, variableName } from "./fields";
import { type RecordsConfig, recordsSchema } from "./records";

/** Where a metric stands in output that no reader knows. Exactly one of `pattern`, `path` and `size` is set. */
export interface MetricRule {
  readonly pattern?: string | undefined;
  readonly path?: string | undefined;
  readonly size?: string | undefined;
  readonly file?: string | undefined;
  readonly decimalMark?: "." | "," | undefined;
}

/** What candidates' code may do besides writing in its checkout. Paths start at the config's folder, or with "~". */
export interface SandboxSettings {
  readonly network: boolean;
  readonly write: readonly string[];
  readonly read: readonly string[];
}

export interface EvaluatorSection {
  readonly setup?: string | undefined;
  readonly copy: readonly string[];
  readonly keep: readonly string[];
  readonly passEnv: readonly string[];
  readonly check?: string | undefined;
  /** Exactly one of `command` and `records` is set. */
  readonly command?: string | undefined;
  readonly metrics?: Readonly<Record<string, MetricRule>> | undefined;
  readonly records?: RecordsConfig | undefined;
  readonly screen?: string | undefined;
  readonly holdout?: string | undefined;
  readonly profile?: string | false | undefined;
  readonly sameOutput?: string | undefined;
  readonly timeoutSeconds: number;
  readonly repeats: number;
  readonly exclusive?: boolean | undefined;
  readonly selfCheck?: boolean | undefined;
  readonly sandbox?: boolean | SandboxSettings | undefined;
}

/** Reports what `parse` throws as the mistake in a text. */
function parsable(kind: string, parse: (source: string) => string | undefined): z.ZodString {
  return text.superRefine((source, context) => {
    try {
      const problem = parse(source);
      if (problem) context.addIssue(problem);
    } catch (error) {
      context.addIssue(`is not ${kind}: ${messageOf(error)}`);
    }
  });
}

const pattern = parsable("a regular expression", (source) => {
  // With an empty alternative it matches any text, and so shows how many groups it has.
  const groups = new RegExp(`${new RegExp(source).source}|`).exec("") ?? [];
  return groups.length > 1 ? undefined : 'needs a group around the number, as in "took ([0-9.]+) ms"';
});

const metricRule = z
  .strictObject({
    pattern: pattern.optional().describe("A regular expression. The first group of its last match is the number."),
    path: parsable('a JSONPath such as "$.runs[0].p50"', (source) => void parsePath(source))
      .optional()
      .describe("A JSONPath (RFC 9535) that selects one number."),
    size: innerPath.optional().describe("A glob. The metric is the total of the matching files, in bytes."),
    file: innerPath.optional().describe('The file that "pattern" or "path" reads, in place of the output.'),
    decimalMark: z.enum([".", ","]).optional().describe("Needed where the number has thousands separators or a comma."),
  })
  .refine(({ pattern, path, size }) => [pattern, path, size].filter((given) => given !== undefined).length === 1, {
    message: 'needs exactly one of "pattern", "path" and "size"',
  })
  .refine(({ size, file }) => size === undefined || file === undefined, {
    path: ["file"],
    message: 'has no use beside "size", which names the files itself',
  });

const sandbox = z.strictObject({
  network: z.boolean().default(false).describe("Lets the commands reach the network, and this machine's servers."),
  write: z.array(text).default([]).describe('Further folders that they may write to, such as "~/.cache/pip".'),
  read: z.array(text).default([]).describe('Keys or logins that they may read, such as "~/.npmrc".'),
});

/** Null when the commands run with all the user's rights. */
export function sandboxOf(config: {
  evaluator: Pick<EvaluatorSection, "sandbox">;
  agents: readonly unknown[];
}): SandboxSettings | null {
  const chosen = config.evaluator.sandbox ?? config.agents.length > 0;
  return chosen === true ? sandbox.parse({}) : chosen || null;
}

export const evaluatorSchema: z.ZodType<EvaluatorSection> = z
  .strictObject({
    setup: text.optional().describe("Runs once in each worktree, and again when a lockfile changes."),
    copy: z.array(innerPath).default([]).describe("Globs of ignored files to bring over from the workspace."),
    keep: z.array(innerPath).default([]).describe("Globs of build caches that survive between jobs."),
    passEnv: z
      .array(variableName)
      .default([])
      .describe("Variables that the evaluator gets as they are, although they look like secrets or build folders."),
    check: text.optional().describe('Must exit 0 before "command" runs: usually the tests.'),
    command: text
      .optional()
      .describe("Measures a candidate: a benchmark tool, or a program that prints JSON or METRIC name=value lines."),
    metrics: z
      .record(text.max(200), metricRule)
      .optional()
      .describe("Takes metrics, by name, from output that Loreley does not read by itself."),
    records: recordsSchema.optional().describe('In place of "command": scores genes by the records of a live system.'),
    screen: text
      .optional()
      .describe('A cheap version of "command" that reports the same objectives. Clear losers stop here.'),
    profile: z
      .union([text, z.literal(false)])
      .optional()
      .describe('Shows agents where the time goes: "auto" (the default), a command that prints a profile, or false.'),
    holdout: text.optional().describe("Measures on other inputs. Only verify runs it."),
    sameOutput: text
      .optional()
      .describe("Prints results for inputs drawn from $LORELEY_INPUT_SEED. A candidate must print what the root does."),
    sandbox: z
      .union([z.boolean(), sandbox])
      .optional()
      .describe(
        "Confines these commands: no writes outside the checkout, no network, no logins. Default: true with agents.",
      ),
    timeoutSeconds: seconds.default(900).describe("The longest that each of these commands may take."),
    repeats: z.number().int().min(1).max(100).default(1).describe('Run "command" this often and take the medians.'),
    selfCheck: z
      .boolean()
      .optional()
      .describe(
        "Before the first job, breaks the code on purpose and stops unless the evaluator notices. Default: true.",
      ),
    exclusive: z
      .boolean()
      .optional()
      .describe(
        'Nothing else of the evaluator runs on the host during "command". Default: true unless the root measured the same each time.',
      ),
  })
  .refine(({ command, records }) => command !== undefined || records !== undefined, {
    path: ["command"],
    message: 'is missing; give it, or "records"',
  })
  .refine(({ command, records }) => command === undefined || records === undefined, {
    path: ["records"],
    message: 'takes the place of "command"; keep one of them',
  })
  .refine(({ screen, records }) => screen === undefined || records === undefined, {
    path: ["screen"],
    message: 'saves runs of "command", so it has no use beside "records"',
  })
  .refine(({ metrics, records }) => metrics === undefined || records === undefined, {
    path: ["metrics"],
    message: 'reads the output of "command", so it has no use beside "records"',
  });
