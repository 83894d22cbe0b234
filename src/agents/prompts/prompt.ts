import type { Config, Probe } from "../../contract";
import { clip, countOf, directionOf } from "../../present";
import { BEHAVIOUR } from "./behaviour";
import { cutAtHunks } from "./diffs";
import { fenced } from "./fenced";
import { type Findings, notebook, shownEdits, startingPoint, whereTimeGoes } from "./findings";
import { timeText } from "./time";

/** What each part may take, in characters. With the findings and the fixed words they stay below 64,000. */
const LIMITS = {
  goal: 20_000,
  hints: 4000,
  measuring: 4000,
  paths: 1500,
  shownEdits: 8000,
  mergedEdits: 24_000,
  faults: 2600,
  probes: 8000,
  faultyEdits: 16_000,
  failedChange: 4000,
  checkOutput: 5000,
};

const ANSWER =
  "Begin your final answer with one line of at most 72 characters that says what you changed or tried, in the imperative: " +
  "it becomes the commit's subject. Then say in a few sentences why it should help, for a maintainer who knows nothing " +
  "of this search: name no other edit's number, and leave out your measurements. If you tried something and undid " +
  'it, end with one line that begins "Dropped:" and says what and why. Later agents read that line.';

export interface Situation extends Findings {
  /** The evaluator's own files and folders. */
  readonly judges?: readonly string[];
  /** Numbers the agents' jobs. */
  readonly idea: number | null;
  /** The limit of one pass. */
  readonly timeoutSeconds: number;
  /** How often the agent may still measure its work, and whether it does so in a shell or by a tool. */
  readonly measuring?: { readonly left: number; readonly hasShell: boolean } | undefined;
}

export function planPrompt(situation: Situation): string {
  return withTask({ ...situation, measuring: undefined }, [
    "Read the code and plan the one change that you expect to gain most, however large. Do not edit anything yet.",
    "Answer with the plan alone, in under 400 words: the idea, the files and functions to change, and what must " +
      "not break. Another pass will carry it out.",
  ]);
}

export function editPrompt(situation: Situation, plan: string | null): string {
  const task = plan
    ? `Carry out this plan by editing the files in the working folder. Depart from it where it is wrong.\n${fenced(plan)}`
    : "Read the code, then gain as much as you can, by editing the files in the working folder. Do not stop at the " +
      "first gain: look again at where the time goes, and rewrite functions and replace data structures where that " +
      "pays. Every line must earn its place in a patch that people will review, so leave out what gains little.";
  return withTask(situation, [`${task} Go on while you find gains.`, ANSWER]);
}

/** The situation's `shown` are the edits to merge and those of the base that they conflict with. */
export function mergePrompt(situation: Situation, edits: readonly number[]): string {
  return withTask({ ...situation, briefing: { ...situation.briefing, notebook: [] }, idea: null }, [
    `These gains cannot be added to the working folder as they are: ${edits.map((edit) => `#${edit}`).join(", ")}. Any ` +
      "other edit below is in it already, and has changed the same lines. Bring the ideas in by hand, so that the code " +
      "keeps every one of these gains. Where two do the same, keep the better. If the code has all of it already, take " +
      "the largest gain that you still see there.",
    ...shownEdits(situation, LIMITS.mergedEdits),
    ANSWER,
  ]);
}

/** The situation's `shown` are the edits at fault. */
export function mendPrompt(situation: Situation, probes: readonly Probe[]): string {
  const files = probes.flatMap((probe) => Object.entries(probe.files));
  const used = files.filter(([path]) => probes.some(({ command, build }) => `${build} ${command}`.includes(path)));
  return withTask({ ...situation, briefing: { ...situation.briefing, notebook: [], profile: undefined }, idea: null }, [
    "The code in the working folder scores better than the original, but a challenger has found that it behaves " +
      "differently. Restore the original behaviour, for every input of that kind and not only the probe's, with the " +
      "smallest change that keeps the gain: rather narrow a fast path than remove it, and where one must go, get its " +
      "gain in a safe way. A new challenger will then read the whole patch, so read it first and mend every other " +
      "difference that you see. Look for no new gains.",
    fenced(clip(situation.briefing.faults.join("\n\n"), LIMITS.faults)),
    "Only the first difference is shown. Your measurements run the whole probe, which is not in the working folder:",
    fenced(clip(used.map(([path, text]) => `${path}:\n${text}`).join("\n\n"), LIMITS.probes)),
    ...shownEdits(situation, LIMITS.faultyEdits),
    "Begin your final answer with one line of at most 72 characters that says what you restored, in the imperative: " +
      "it becomes the commit's subject. Then say in a sentence or two what was wrong, without naming the challenger.",
  ]);
}

export function repairPrompt(situation: Situation, failed: { summary: string; diff: string; output: string }): string {
  return withTask({ ...situation, briefing: { ...situation.briefing, notebook: [] }, idea: null }, [
    `You made this change, which is in the working folder now:\n${fenced(failed.summary)}`,
    fenced(cutAtHunks(failed.diff, failed.summary, LIMITS.failedChange), "diff"),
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
    ["Where you start", startingPoint(situation)],
    ["Where the time goes", whereTimeGoes(situation)],
    ["The notebook: what has been tried, and each edit's own effect", notebook(situation)],
    ["Edits to learn from", shownEdits(situation, LIMITS.shownEdits)],
    ["Your direction", idea === null ? [] : [direction(idea, situation)]],
    ["Measure your work", [howToMeasure(situation)]],
    ["Your task", [timeText(situation.timeoutSeconds), ...task]],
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
    ...(evaluator.sameOutput
      ? [`- This must print what it did before, for any $LORELEY_INPUT_SEED: ${evaluator.sameOutput}`]
      : []),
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
    "Unless the goal says otherwise, keep the behaviour for every input, also where no test looks. If you know of a " +
      "case that differs, even a rare one, remove the difference: to mention it is not enough.",
    `${BEHAVIOUR} So you are free to inline, merge, skip and replace what is internal.`,
    "Your change is checked, measured and committed for you.",
  ];
  return [lines.map((line) => `- ${line}`).join("\n")];
}

function howToMeasure({ measuring, briefing }: Situation): string {
  if (!measuring?.left) return "";
  const how = measuring.hasShell
    ? "Run the command in the variable LORELEY_MEASURE, and allow it some minutes."
    : "Call the measure tool.";
  const advice =
    Object.keys(briefing.noise).length > 0
      ? "Mend or undo what fails or clearly loses. A result within chance says nothing either way: then keep what " +
        "surely does less work. The search measures it many more times, and drops it if it adds nothing."
      : "Mend or undo what fails or does not gain.";
  return (
    `${how} It checks and measures the files as they stand, undisturbed by other jobs, and gives the result beside ` +
    `that of your start. You have ${countOf(measuring.left, "measurement")}. ${advice}`
  );
}

function direction(idea: number, { briefing }: Situation): string {
  const { name, advice } = directionOf(idea);
  const peers = briefing.notebook.filter((entry) => entry.state === "running" && entry.idea.endsWith(name)).length;
  const rank = peers === 0 ? "" : ` Others have it too: rank your ideas and take number ${peers + 1}.`;
  const { spot, hasCompany } = briefing;
  const where = spot ? `Begin at ${spot.name} in ${spot.file}, with what it calls. ` : "";
  // The largest gains often cut across functions, so the first job has the whole program, as an agent alone would.
  if (idea === 0)
    return `${where}The whole program is yours, even where others work: take every large gain that you can find, of any kind.`;
  const bounds =
    spot && hasCompany
      ? "Other agents are sent to the other hot functions, and two edits of the same lines cannot be combined. So " +
        "change those functions only where your own change needs it. Code that is not listed there is free."
      : "If you see a larger gain that nobody is after, take that too.";
  return `${where}Look first at ${name}: ${advice}.${rank}\n\n${bounds}`;
}

function bullets(items: readonly string[], maxChars: number): string {
  return clip(items.map((item) => `- ${item}`).join("\n"), maxChars);
}
