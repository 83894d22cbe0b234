import { lstatSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { BENCH_MS, type ConfigFile, codeOf, type MetricRule, UserError, WALL_MS } from "../contract";
import type { GeneSlot, Objective } from "../search";
import { inlineJson } from "./inline-json";

/** With the rule that `evaluator.metrics` needs for it, if any. */
export type ChosenObjective = Objective & { readonly rule?: MetricRule | undefined };

/** Most blank or missing answers become comments that show what could stand there. */
export interface Answers {
  readonly goal?: string | undefined;
  readonly objectives: readonly ChosenObjective[];
  readonly setup?: string | undefined;
  readonly copy?: readonly string[] | undefined;
  readonly keep?: readonly string[] | undefined;
  readonly check?: string | undefined;
  readonly command?: string | undefined;
  /** False where none can run, and the user has agreed to do without. */
  readonly sandbox?: false | undefined;
  /** As the config spells them, such as `{ type: "codex" }`. */
  readonly agents: readonly object[];
  readonly agentsAtOnce?: number | undefined;
  readonly genes?: readonly GeneSlot[] | undefined;
  readonly protected: readonly string[];
  readonly budget: ConfigFile["budget"];
  /** Further top-level keys, written without comments. */
  readonly more?: Readonly<Record<string, unknown>> | undefined;
}

interface Setting {
  readonly key: string;
  readonly comment?: string;
  /** JSON, or null to show `example` in a comment. */
  readonly value: string | null;
  readonly example?: unknown;
}

export function renderConfig(answers: Answers): string {
  const given = (key: string, value: unknown, example: unknown, comment: string): Setting => ({
    key,
    comment,
    example,
    value: isBlank(value) ? null : inlineJson(value),
  });
  const objectives = answers.objectives.map(({ name, direction }) => ({ name, direction }));
  const rules = answers.objectives.flatMap(({ name, rule }) => (rule ? [[name, rule]] : []));
  const evaluator = [
    given("setup", answers.setup, "npm ci", "Runs once in each worktree, which starts with committed files only."),
    ...(answers.copy?.length ? [given("copy", answers.copy, [], "Brought over from your checkout.")] : []),
    given("keep", answers.keep, ["build"], "Build caches that survive from one job to the next."),
    given("check", answers.check, "npm test", "Must exit 0, or the candidate is not measured."),
    {
      key: "command",
      value: inlineJson(answers.command ?? ""),
      comment: 'A benchmark tool, or a program that prints {"name": 1.5} or METRIC name=1.5.',
    },
    ...(rules.length > 0
      ? [given("metrics", Object.fromEntries(rules), {}, "Where the metrics stand in its output.")]
      : []),
    given("screen", undefined, "node bench.js --quick", "A cheap version of the command. Clear losers stop here."),
    given(
      "sameOutput",
      undefined,
      "node sample.js",
      "Prints results for inputs drawn from $LORELEY_INPUT_SEED; they must stay the same.",
    ),
    given(
      "holdout",
      undefined,
      "node bench.js --other-inputs",
      "Measures on inputs that the search never sees, in loreley verify.",
    ),
    ...(answers.sandbox === false
      ? [{ key: "sandbox", value: "false", comment: "Candidates' code runs with all your rights." }]
      : []),
    { key: "timeoutSeconds", value: "900" },
  ];
  const settings = [
    given("goal", answers.goal, "Make parse() faster without changing its output.", "What the agents should achieve."),
    given(
      "objectives",
      objectives,
      [{ name: WALL_MS, direction: "min" }],
      `Metrics to improve; "best" means the first. ${BENCH_MS} is a benchmark tool's time, ${WALL_MS} the whole command's.`,
    ),
    { key: "evaluator", value: renderObject(evaluator, "  ") },
    given(
      "agents",
      answers.agents,
      [{ type: "codex" }],
      "Who edits the code: codex, claude, gemini, opencode, openai, vscode or command.",
    ),
    ...(answers.agentsAtOnce
      ? [given("agentsAtOnce", answers.agentsAtOnce, 1, "More finish sooner, but repeat each other's ideas.")]
      : []),
    {
      key: "genes",
      comment: "Values to tune, with or without an agent: file, then key, then range.",
      value: answers.genes?.length ? renderGenes(answers.genes) : null,
      example: { "src/tune.h": { BLOCK_SIZE: { type: "int", min: 8, max: 512 } } },
    },
    given("protected", answers.protected, ["test/**"], "What agents may not change: all that judges their work."),
    ...Object.entries(answers.more ?? {})
      .filter(([, value]) => !isBlank(value))
      .map(([key, value]) => ({ key, value: inlineJson(value) })),
    {
      key: "budget",
      value: inlineJson(answers.budget),
      comment: "The first limit that is reached ends the run: jobs (200), agentCalls (48), minutes or usd.",
    },
  ];
  return `${renderObject(settings, "")}\n`;
}

/** One gene on each line. Of two for the same key, the later counts. */
function renderGenes(slots: readonly GeneSlot[]): string {
  const files = [...new Set(slots.map(({ file }) => file))].map((file) => {
    const genes = new Map(slots.filter((slot) => slot.file === file).map(({ key, gene }) => [key, gene]));
    const settings = [...genes].map(([key, gene]) => ({ key, value: inlineJson(gene) }));
    return { key: file, value: renderObject(settings, "    ") };
  });
  return renderObject(files, "  ");
}

function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return (
    value === undefined ||
    (typeof value === "object" && Object.values(value ?? {}).every((inner) => inner === undefined))
  );
}

/** The last setting is never a commented one, so that those need only their slashes removed. */
function renderObject(settings: readonly Setting[], indent: string): string {
  const lines = settings.flatMap(({ key, comment, value, example }) => [
    ...(comment ? [`// ${comment}`] : []),
    value === null ? `// "${key}": ${inlineJson(example)},` : `${JSON.stringify(key)}: ${value},`,
  ]);
  return `{\n${lines
    .map((line) => `${indent}  ${line}`)
    .join("\n")
    .slice(0, -1)}\n${indent}}`;
}

/** What the user must still write before the config can run, one sentence each. */
export function leftToFillIn(answers: Answers): string[] {
  const hasAgents = answers.agents.length > 0;
  return [
    isBlank(answers.command) && '"evaluator.command": the command that measures a candidate.',
    answers.objectives.length === 0 && '"objectives": the metrics to improve.',
    !hasAgents && !answers.genes?.length && '"agents" or "genes": a coding agent, or the values to tune.',
    hasAgents && isBlank(answers.goal) && '"goal": what the agent should achieve.',
    hasAgents && isBlank(answers.check) && '"evaluator.check": the tests, without which broken code can win.',
    hasAgents &&
      answers.protected.length === 0 &&
      '"protected": the tests and the benchmark, which an agent must not change.',
  ].filter((item) => item !== false);
}

export function refuseExistingConfig(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) throw configExists(path);
}

/** Never overwrites. */
export async function writeNewConfig(path: string, text: string): Promise<void> {
  await writeFile(path, text, { flag: "wx" }).catch((error) => {
    if (codeOf(error) === "EEXIST") throw configExists(path);
    throw new UserError(
      `${path} cannot be written (${codeOf(error)}).`,
      "Check that its folder exists and that you may write there.",
      "cannot-write",
    );
  });
}

function configExists(path: string): UserError {
  return new UserError(
    `${path} exists already, and is left as it is.`,
    "Edit it, or add an experiment with --config NAME.loreley.json.",
    "bad-call",
  );
}
