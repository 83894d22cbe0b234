import type { Attempt, BriefedCommit, Briefing, Config } from "../contract";
import { clip } from "../present";
import { at, type Metrics, metricOf } from "../search";

/** What each part of a prompt may take, in characters. With the fixed words they stay below 64,000. */
const LIMITS = {
  goal: 20_000,
  hints: 4000,
  measuring: 4000,
  paths: 1500,
  metrics: 800,
  evaluatorSummary: 2000,
  changeSoFar: 4000,
  inspirations: 12_000,
  attempts: 5000,
  attempt: 500,
  checkOutput: 5000,
};

/** Jobs that start from the root would otherwise all try the most obvious thing. */
const IDEAS = [
  "the algorithm: find the step that matters most to the objectives, and replace its method by a better one",
  "needless work: what is computed twice, computed and not used, or could end early, be cached or be done once",
  "the data: choose structures, layouts or representations that suit how they are used",
  "the details of the most important code: its allocations, copies, conversions, calls and inner loops",
  "the common case: find what the real inputs look like, and serve those by a path of their own",
  "constants and heuristics: sizes, thresholds, orders, starting points and stopping rules",
  "doing less: remove or merge layers, passes and dependencies that the goal does not need",
  "a part that others would overlook: leave the most obvious place alone, and improve the next one",
];

const ANSWER =
  "Begin your final answer with one line of at most 72 characters that says what you changed, in the imperative: " +
  "it becomes the commit's subject. Then say in a few sentences why it should help.";

export interface Inspiration extends BriefedCommit {
  /** From the base to this commit. */
  readonly diff: string;
  readonly isMigrant: boolean;
}

export interface Situation {
  readonly config: Config;
  /** The evaluator's own files and folders. */
  readonly judges?: readonly string[];
  readonly briefing: Briefing;
  /** From the root to the base. */
  readonly changeSoFar: string;
  readonly inspirations: readonly Inspiration[];
  /** Numbers the jobs that start from the root. */
  readonly idea: number | null;
}

export function planPrompt(situation: Situation): string {
  return withTask(situation, [
    "Read the code and plan one focused change that improves the objectives. Do not edit anything yet.",
    "Answer with the plan alone, in under 400 words: the idea, the files and functions to change, and what must " +
      "not break. Another pass will carry it out.",
  ]);
}

export function editPrompt(situation: Situation, plan: string | null): string {
  const task = plan
    ? `Carry out this plan by editing the files in the working folder. Depart from it where it is wrong.\n${fenced(plan)}`
    : "Make one focused change that improves the objectives, by editing the files in the working folder. " +
      "Small steps that gain are combined later, so leave unrelated code as it is.";
  return withTask(situation, [task, ANSWER]);
}

export function repairPrompt(situation: Situation, failed: { summary: string; diff: string; output: string }): string {
  return withTask({ ...situation, inspirations: [], idea: null }, [
    `You made this change, which is in the working folder now:\n${fenced(failed.summary)}`,
    fenced(clip(failed.diff, LIMITS.changeSoFar), "diff"),
    `The check failed on it:\n${fenced(failed.output.slice(-LIMITS.checkOutput))}`,
    "Repair the change so that the check passes and the idea is kept. This is the only retry. Then say what was wrong.",
  ]);
}

function withTask(situation: Situation, task: readonly string[]): string {
  const { config, briefing, idea } = situation;
  const sections: [title: string, paragraphs: readonly string[]][] = [
    ["Goal", [clip(config.goal?.trim() || "Improve the objectives below.", LIMITS.goal)]],
    ["Hints from the user", [bullets(briefing.hints.toReversed(), LIMITS.hints)]],
    ["How a change is measured", [clip(measuring(config), LIMITS.measuring)]],
    ["Rules", rules(config, situation.judges ?? [])],
    ["Where you start", start(situation)],
    ["Other candidates to learn from", inspirations(situation)],
    [
      "Already tried from this start: do not repeat these",
      [
        bullets(
          briefing.attempts.map((one) => attempt(one, situation)),
          LIMITS.attempts,
        ),
      ],
    ],
    ["Your direction", idea === null ? [] : [direction(idea)]],
    ["Your task", task],
  ];
  return [
    "You are one step of a search that improves this repository. Nobody can answer questions: decide for yourself.",
    ...sections.flatMap(([title, all]) => {
      const paragraphs = all.filter(Boolean);
      return paragraphs.length > 0 ? [`## ${title}`, ...paragraphs] : [];
    }),
  ].join("\n\n");
}

function measuring({ search, evaluator }: Config): string {
  return [
    ...search.objectives.map(({ name, direction }) => `- Objective: ${direction}imise ${name}`),
    ...search.constraints.flatMap(({ name, min, max }) => [
      ...(min === undefined ? [] : [`- Constraint: ${name} must be at least ${min}`]),
      ...(max === undefined ? [] : [`- Constraint: ${name} must be at most ${max}`]),
    ]),
    ...(evaluator.check ? [`- This check must pass: ${evaluator.check}`] : []),
    `- The metrics come from: ${evaluator.command ?? "the records of a live system, by the tuned values alone"}`,
  ].join("\n");
}

function rules(config: Config, judges: readonly string[]): string[] {
  const paths = (globs: readonly string[]): string => clip(globs.join(", "), LIMITS.paths);
  const genes = config.search.genes.map(({ file, key }) => `${key} in ${file}`);
  const lines = [
    `You may change only: ${paths(config.editable)}`,
    `You may never change: ${paths(["loreley.json", ".gitattributes", ".gitmodules", ...config.protected, ...judges])}`,
    "A change to any other path is thrown away whole. Files that git ignores are not kept.",
    ...(genes.length > 0 ? [`These values are tuned separately, so keep each a plain literal: ${paths(genes)}`] : []),
    "Make the code really better. Do not special-case the benchmark's inputs, or tamper with checks or measuring.",
    "Your change is checked, measured and committed for you. You need not run anything.",
  ];
  return [lines.map((line) => `- ${line}`).join("\n")];
}

function start({ config, briefing: { base, baseline }, changeSoFar }: Situation): string[] {
  return [
    changeSoFar
      ? `Metrics, against the original code: ${describeMetrics(base.metrics, baseline, config)}`
      : `The original code. Metrics: ${describeMetrics(base.metrics, {}, config)}`,
    base.evaluatorSummary ? `The evaluator said:\n${fenced(clip(base.evaluatorSummary, LIMITS.evaluatorSummary))}` : "",
    changeSoFar && `Changed so far:\n${fenced(clip(changeSoFar, LIMITS.changeSoFar), "diff")}`,
  ];
}

function inspirations({ config, briefing, inspirations: all }: Situation): string[] {
  const share = Math.floor(LIMITS.inspirations / all.length);
  return all.map(({ subject, metrics, diff, isMigrant }) => {
    const title = `### ${clip(subject, 100)}${isMigrant ? " (a migrant from another island)" : ""}`;
    const scores = clip(describeMetrics(metrics, briefing.base.metrics, config), Math.floor(share / 3));
    const head = `${title}\nMetrics, against your start: ${scores}\nHow it differs from your start:\n`;
    return head + fenced(clip(diff, share - head.length), "diff");
  });
}

function attempt({ subject, metrics, failure }: Attempt, { config, briefing }: Situation): string {
  const parts = [
    failure && `failed (${failure.reason}): ${headAndTail(failure.detail.replace(/\s+/g, " "))}`,
    metrics && describeMetrics(metrics, briefing.base.metrics, config),
  ];
  return clip(`${subject}: ${parts.filter(Boolean).join("; ")}`, LIMITS.attempt);
}

/** A command's output says what failed at its start, and often why at its end. */
function headAndTail(detail: string): string {
  return detail.length <= 360 ? detail : `${clip(detail, 160)} ${detail.slice(-200)}`;
}

function direction(idea: number): string {
  const round = Math.floor(idea / IDEAS.length);
  const again = round === 0 ? "" : ` Others had this direction too: rank your ideas and take number ${round + 1}.`;
  return `Other agents start from the same code, each in another direction. Yours is ${at(IDEAS, idea % IDEAS.length)}.${again}`;
}

/** The objectives come first, so that the limit cuts the others. */
function describeMetrics(metrics: Metrics, reference: Metrics, { search }: Config): string {
  const names = new Set([
    ...[...search.objectives, ...search.constraints].map(({ name }) => name),
    ...Object.keys(metrics),
  ]);
  const parts = [...names].flatMap((name) => {
    const [value, before] = [metricOf(metrics, name), metricOf(reference, name)];
    if (value === undefined) return [];
    const percent = before ? Number(((100 * (value - before)) / Math.abs(before)).toPrecision(3)) : null;
    const change = percent === null ? "" : ` (${percent > 0 ? "+" : ""}${percent}%)`;
    return [`${name} = ${Number.isInteger(value) ? value : Number(value.toPrecision(7))}${change}`];
  });
  return clip(parts.join(", "), LIMITS.metrics);
}

function bullets(items: readonly string[], maxChars: number): string {
  return clip(items.map((item) => `- ${item}`).join("\n"), maxChars);
}

/** The fence is longer than any in the text, so quoted text cannot close it and pass for part of our prompt. */
function fenced(text: string, language = ""): string {
  return `\`\`\`\`${language}\n${text.trimEnd().replace(/`{4,}/g, "```")}\n\`\`\`\``;
}
