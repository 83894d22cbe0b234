// Is it better yet, by how much, and what should be done next?
import { greatest, rollups } from "d3";
import type { CommitAction, Comparison, Leader, PageMessage, VerifyVerdict } from "../src/contract";
import {
  formatDifference,
  formatMagnitude,
  intervalText,
  shortHash,
  shownText,
  slowerCasesText,
  verdictLabel,
  verdictTitle,
  warningsOf,
} from "../src/present";
import {
  allScored,
  asScore,
  bestFirst,
  type Model,
  marginFor,
  own,
  type PageObjective,
  ROOT,
  type Scored,
  scoredAt,
  valueFor,
} from "./model";
import { count, nameOf, plural } from "./wording";

export interface Step {
  readonly label: string;
  readonly message: PageMessage;
}

export interface Answer {
  readonly tone: "good" | "hopeful" | "neutral" | "bad";
  readonly title: string;
  readonly advice: string;
  /** What the title's mean hides. */
  readonly caution?: string;
  /** The first is the one to take. */
  readonly steps: readonly Step[];
}

/** `prompt` is the end of the advice, for those who can act on it. */
type Finding = Answer & { readonly prompt?: string };

const LABELS: Readonly<Record<CommitAction, string>> = {
  diff: "Open Diff",
  verify: "Verify",
  shrink: "Shrink",
  branch: "Create Branch",
  apply: "Apply",
  "copy-hash": "Copy Hash",
};

export function stepsFor(ordinal: number, actions: readonly CommitAction[]): Step[] {
  return actions.map((action) => ({ label: LABELS[action], message: { type: "act", action, ordinal } }));
}

export function stepsForShrunk(commit: string, actions: readonly CommitAction[]): Step[] {
  return actions.map((action) => ({ label: LABELS[action], message: { type: "act-on-shrunk", action, commit } }));
}

export function answer(model: Model): Answer {
  const { prompt, ...result } = ofBestPatch(model);
  if (model.canAct) return { ...result, advice: prompt ? `${result.advice} ${prompt}` : result.advice };
  return { ...result, steps: result.steps.filter(({ message }) => message.type === "select") };
}

function ofBestPatch(model: Model): Finding {
  const result = { ...ofLeader(model), caution: slowerCasesText(model.leader?.verification?.cases) };
  const shrunk = model.status.shrunk.find(({ original }) => original === model.status.best?.commit);
  if (!shrunk || result.tone === "bad" || shrunk.refutation) return result;
  // Once the best has been shrunk, the small patch is the one to prove and to take.
  const made = `${nameOf(shrunk.originalOrdinal ?? ROOT)} was shrunk to ${shortHash(shrunk.commit)}`;
  return shrunk.verdict
    ? {
        ...result,
        advice: `${made}, which is a ${verdictLabel(shrunk.verdict, shrunk.warnings)}.`,
        prompt: "The buttons take that patch.",
        caution: slowerCasesText(shrunk.cases),
        steps: stepsForShrunk(shrunk.commit, ["branch", "apply", "diff"]),
      }
    : {
        ...result,
        advice: `${made}.`,
        prompt: "Verify that patch before you take it.",
        steps: stepsForShrunk(shrunk.commit, ["verify", "diff"]),
      };
}

function ofLeader(model: Model): Finding {
  const [first] = model.objectives;
  if (!first || first.baseline === undefined) return withoutBaseline(model);
  if (model.candidates.length === 0) return withoutCandidates(model);
  const best = scoredAt(model, model.leader?.ordinal ?? null);
  if (!model.leader || !best || best.ordinal === ROOT) return withoutGain(model, first);
  const change = valueFor(best, first) - first.baseline;
  const { verification } = model.leader;
  const comparison = verification && own(verification.objectives, first.name);
  if (comparison) return verified(model.leader, verification.verdict, comparison, first);
  if (asScore(change, first) <= 0) return withoutGain(model, first);

  const margin = marginFor(best, first);
  const title = gain(first, change, first.baseline, margin);
  if (model.leader.suspicion !== null) {
    const advice = `${nameOf(best.ordinal)} is flagged. ${model.leader.suspicion}`;
    return {
      tone: "bad",
      title: `${title}, which looks too good`,
      advice,
      steps: stepsFor(best.ordinal, ["diff", "verify"]),
    };
  }
  const [ifNoisy, ifExact] = model.canAct
    ? ["so verify it before you rely on it.", "Verify it to repeat the measurement in a fresh checkout."]
    : ["and this one is not verified.", "It is not verified."];
  const doubt = model.status.noisy
    ? `${Math.abs(change) <= margin ? "That gain is within the noise" : "The benchmark is noisy"} and a search keeps its luckiest results, ${ifNoisy}`
    : ifExact;
  const advice = `${nameOf(best.ordinal)} is the best of ${plural(model.candidates.length, "valid candidate")}. ${doubt}`;
  const steps = stepsFor(best.ordinal, ["verify", "diff"]);
  const free = bestWithoutLoss(model, first);
  if (!free || free.ordinal === best.ordinal) return { tone: "hopeful", title, advice, steps };
  const amount = amountOf(valueFor(free, first) - first.baseline, first.baseline, marginFor(free, first));
  return {
    tone: "hopeful",
    title,
    advice: `${advice} ${nameOf(free.ordinal)} gains ${amount} and gives up nothing.`,
    steps: [...steps, { label: `Show ${nameOf(free.ordinal)}`, message: { type: "select", ordinal: free.ordinal } }],
  };
}

/** The largest gain in the first objective that is no worse than the baseline in any other. */
function bestWithoutLoss(model: Model, first: PageObjective): Scored | undefined {
  const lossless = (member: Scored) => model.objectives.every((objective) => advantage(member, objective) >= 0);
  return bestFirst(allScored(model, model.front), first).find(
    (member) => advantage(member, first) > 0 && lossless(member),
  );
}

function advantage(scored: Scored, objective: PageObjective): number {
  return asScore(valueFor(scored, objective) - (objective.baseline ?? Number.NaN), objective);
}

function amountOf(change: number, baseline: number, margin: number): string {
  return formatMagnitude(change, baseline) + (margin > 0 ? ` ± ${formatMagnitude(margin, baseline)}` : "");
}

function gain(objective: PageObjective, change: number, baseline: number, margin = 0): string {
  return `${objective.name} is ${amountOf(change, baseline, margin)} ${change > 0 ? "higher" : "lower"} than the baseline`;
}

/** A refuted candidate is never the leader, so the verdict is a gain. */
function verified(
  { ordinal, verification }: Leader,
  verdict: VerifyVerdict,
  comparison: Comparison,
  first: PageObjective,
): Finding {
  const job = nameOf(ordinal);
  const hasWarnings = verification !== null && warningsOf(verification).length > 0;
  const heading = verdictTitle({ ...verification, verdict });
  const shown = verification ? shownText(verification) : "";
  const { baseline, change, low, high } = comparison;
  const range = low === high ? formatDifference(change, baseline) : intervalText(comparison);
  const interval = `${job} was measured again: ${first.name} changed by ${range}${shown && `; ${shown}`}.`;
  // The verdict may rest on another objective, while this one's interval includes zero.
  const proven = asScore(low, first) > 0 && asScore(high, first) > 0;
  const claim = proven ? gain(first, change, baseline) : "another objective is better";
  if (hasWarnings) {
    return {
      tone: "hopeful",
      title: `${heading}: ${claim}`,
      advice: interval,
      prompt: "Read the warnings and the patch before you take it.",
      steps: stepsFor(ordinal, ["diff", "shrink", "branch"]),
    };
  }
  return verdict === "improved"
    ? {
        tone: "good",
        title: `${heading}: ${claim}`,
        advice: interval,
        prompt: "Shrink the patch to the part that matters, or take it as it is.",
        steps: stepsFor(ordinal, ["branch", "shrink", "apply", "diff"]),
      }
    : {
        tone: "hopeful",
        title: `${heading}: ${claim}`,
        advice: interval,
        prompt: "It gives up something in return: take it if that is worth it, or pick another point of the front.",
        steps: stepsFor(ordinal, ["diff", "branch", "shrink"]),
      };
}

function withoutBaseline({ status }: Model): Answer {
  if (status.state === "running") {
    const advice = "Every candidate will be compared with the root commit, so that is measured first.";
    return { tone: "neutral", title: "Measuring the baseline", advice, steps: [] };
  }
  const advice = "The search starts once the root commit has been evaluated.";
  return {
    tone: status.state === "failed" ? "bad" : "neutral",
    title: "The baseline has not been measured",
    advice,
    steps: [],
  };
}

function withoutCandidates(model: Model): Answer {
  const lost = [...model.rows.values()].filter((row) => row.reason !== null);
  const commonest = greatest(
    rollups(
      lost,
      (rows) => rows,
      (row) => row.reason,
    ),
    ([, rows]) => rows.length,
  );
  const latest = commonest?.[1].at(-1);
  if (!commonest || !latest) {
    const running = model.status.state === "running";
    const advice = `The baseline is measured. ${running ? "Results appear here as jobs finish." : "Resume the run to search."}`;
    return { tone: "neutral", title: "No candidates yet", advice, steps: [] };
  }
  return {
    tone: "bad",
    title: "No valid candidate yet",
    advice: `${count(commonest[1].length)} of ${plural(lost.length, "finished job")} ended in ${commonest[0]}.`,
    steps: [{ label: "Show Log", message: { type: "log", ordinal: latest.ordinal } }],
  };
}

function withoutGain(model: Model, first: PageObjective): Finding {
  const front = allScored(model, model.front);
  const gained = model.objectives.filter((objective) => front.some((member) => advantage(member, objective) > 0));
  const elsewhere =
    gained.length > 0 ? ` The front does hold gains in ${gained.map(({ name }) => name).join(", ")}.` : "";
  const finished = model.status.state === "finished";
  return {
    tone: "neutral",
    title:
      model.status.passedOver.length > 0
        ? `No gain in ${first.name} has held up`
        : `Nothing beats the baseline on ${first.name}${finished ? "" : " yet"}`,
    advice: `${plural(model.candidates.length, "valid candidate")} so far.${elsewhere}`,
    prompt: finished ? "Search for longer, or give the search more to change." : "",
    steps: finished ? [{ label: "Extend Budget", message: { type: "run", action: "extend-budget" } }] : [],
  };
}
