// Tries to refute a candidate: with the probes that are stored, then with a new one, then on a second workload.

import { challengePrompt } from "../../agents";
import { type CheckFact, type CheckResult, challengeTerms, type Probe, WORKLOAD } from "../../contract";
import { briefPatch } from "../../git";
import { countOf, namePaths, sameOutputText } from "../../present";
import { at, CHALLENGE, PROBE, sum } from "../../search";
import { readSigns, signsText } from "../signs/read-signs";
import type { Arena } from "./arena";
import { type EditSpan, findCulprits } from "./blame";
import type { Challenger } from "./challenger";
import { type ProbeOutcome, tryProbe } from "./try-probe";
import { type Claim, tryWorkload, workloadMetric } from "./workload";

const SEEDS_PER_PROBE = 3;
/** An agent without a shell cannot try its probe, so it may mend it once. */
const MAX_ATTEMPTS = 2;

export interface Challenge {
  readonly arena: Arena;
  /** The edits that the candidate holds. */
  readonly edits: readonly EditSpan[];
  readonly stored: readonly Probe[];
  /** Null when no agent is to be called. */
  readonly challenger: Challenger | null;
  /** Null when the workload is not to be run. */
  readonly claim: Claim | null;
  readonly job: number | null;
  seedOf(...purpose: (string | number)[]): number;
}

export interface Challenged {
  readonly results: readonly CheckResult[];
  /** To be stored: a new probe, what it found, and a ban for each edit at fault. */
  readonly checks: readonly CheckFact[];
}

interface Tried {
  readonly probe: Probe;
  readonly outcome: ProbeOutcome;
}

export async function runChallenge(challenge: Challenge): Promise<Challenged> {
  const { arena, stored, challenger, claim, seedOf } = challenge;
  const seeds = Array.from({ length: SEEDS_PER_PROBE }, (_, index) => seedOf("probe", index));
  const tried: Tried[] = [];
  const refuting = (): Tried | undefined => tried.find(({ outcome }) => outcome.kind === "differs");
  for (const probe of stored) {
    if (!refuting())
      tried.push({ probe, outcome: await tryProbe(arena, probe, probe.seed ? [probe.seed, ...seeds] : seeds) });
  }
  const written = challenger && !refuting() ? await writeAndTry(challenge, challenger, seeds, tried) : null;
  if (written && "probe" in written && !tried.includes(written)) tried.push(written);
  const checks =
    written && "probe" in written
      ? [toFact(challenge, { name: CHALLENGE, result: "passed", detail: "The probe counts." }, written.probe)]
      : [];

  const refuted = refuting();
  if (refuted?.outcome.kind === "differs") {
    const refutation = await refute(challenge, refuted.probe, refuted.outcome);
    return { results: refutation.results, checks: [...checks, ...refutation.checks] };
  }
  const counting = tried.filter(({ outcome }) => outcome.kind === "same");
  const results = [summarize(tried, written && "problem" in written ? written.problem : null)];
  const probe = counting.findLast(({ probe }) => probe.workload !== undefined)?.probe ?? counting[0]?.probe;
  if (claim && probe)
    results.push({ name: WORKLOAD, ...(await tryWorkload(arena, probe, claim, (pair) => seedOf("workload", pair))) });
  // Without terms, a result that is no refutation cannot take the place of one.
  const notes = results.map((result) => toFact(challenge, result)).map(({ terms: _, ...fact }) => fact);
  return { results, checks: [...checks, ...notes] };
}

async function writeAndTry(
  { arena, edits }: Challenge,
  challenger: Challenger,
  seeds: readonly number[],
  tried: readonly Tried[],
): Promise<Tried | { problem: string }> {
  const { checkout, step, root, commit } = arena;
  const { experiment } = checkout;
  const { config, workspace } = experiment;
  const brief = {
    config,
    diff: await briefPatch(root, commit, workspace.prefix, { cwd: workspace.top }),
    signs: signsText(await readSigns(experiment, root, commit)),
    accounts: edits.flatMap(({ reasons }) => reasons ?? []),
    workloadMetric: workloadMetric(at(config.search.objectives, 0)),
  };
  let [files, problem]: [Probe["files"], string | null] = [{}, null];
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const failure = await checkout.moveTo(commit, step);
    if (failure) return { problem: failure.detail };
    const written = await challenger.write(checkout, step, challengePrompt({ ...brief, problem }), files);
    if (!written) return { problem: `The challenger failed: ${faultText(challenger.fault)}` };
    files = written.files;
    if ("probe" in written) {
      // A probe that is stored already has met these seeds, and its lines must count once.
      const twin = tried.find(({ probe }) => JSON.stringify(probe.files) === JSON.stringify(written.files));
      const outcome = twin?.outcome ?? (await tryProbe(arena, written.probe, seeds));
      if (outcome.kind !== "void") return twin ?? { probe: written.probe, outcome };
      problem = outcome.problem;
    } else problem = written.problem;
    step.log?.(problem);
  }
  return { problem: `The challenger's probe does not count. ${problem}` };
}

async function refute(
  challenge: Challenge,
  written: Probe,
  { seed, expected, difference }: Extract<ProbeOutcome, { kind: "differs" }>,
): Promise<Challenged> {
  const { arena, edits } = challenge;
  const probe = { ...written, seed };
  const calls = [{ command: probe.command, seed }];
  const culprits = await findCulprits(edits, expected, async (commit) => at(await arena.run(commit, probe, calls), 0));
  const detail = `The challenger's probe refutes it (LORELEY_INPUT_SEED=${seed}). ${difference}${blameText(culprits)}`;
  const result = { name: PROBE, result: "failed", detail } as const;
  const fact = toFact(challenge, result, probe);
  return { results: [result], checks: [fact, ...culprits.map(({ job, commit }) => ({ ...fact, commit, edit: job }))] };
}

function blameText(culprits: readonly EditSpan[]): string {
  return culprits.length === 0 ? "" : `\nAt fault: ${culprits.map(({ job }) => `the edit of job ${job}`).join(", ")}.`;
}

function summarize(tried: readonly Tried[], problem: string | null): CheckResult {
  const same = tried.flatMap(({ outcome }) => (outcome.kind === "same" ? [outcome] : []));
  if (same.length === 0)
    return { name: PROBE, result: "not-run", detail: problem ?? "No stored probe runs the changed code." };
  const lines = sum(same.map((outcome) => outcome.lines));
  const unreached = at(same, 0).unreached.filter((path) => same.every((outcome) => outcome.unreached.includes(path)));
  const detail = [
    `${sameOutputText(lines)}, from ${same.length === 1 ? "a challenger's probe" : `${countOf(same.length, "probe")} by a challenger`}.`,
    unreached.length > 0 && `No probe runs ${namePaths(unreached)}.`,
    problem,
  ];
  return { name: PROBE, result: "passed", detail: detail.filter(Boolean).join(" ") };
}

function faultText(fault: Challenger["fault"]): string {
  if (fault?.kind === "fatal") return `${fault.problem} ${fault.remedy}`;
  return (fault?.kind === "failed" ? fault.detail : fault?.message) ?? "";
}

function toFact({ arena, job }: Challenge, result: CheckResult, probe?: Probe): CheckFact {
  const terms = challengeTerms(arena.checkout.experiment.config);
  return { ...result, commit: arena.commit, ran: probe?.command ?? null, job, timeMs: Date.now(), terms, probe };
}
