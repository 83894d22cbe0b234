import { at } from "../arrays";
import { covers, dominates, type Scores } from "../pareto";
import type { Random } from "../random";
import type { Candidate, Outcome, Plan } from "../trial";

/** How many of an island's latest steps are still grafted, and how often each at most. */
const MAX_STEPS = 32;
const MAX_GRAFTS_PER_STEP = 32;
/** Trade-offs are many and pay less surely, so each gets a few grafts, chosen on a sample of the front. */
const MAX_GRAFTS_PER_TRADE_OFF = 4;
const SAMPLED_MEMBERS = 24;

/** A valid candidate, and how it came about. */
interface Descent {
  readonly candidate: Candidate;
  readonly parent: Descent | undefined;
  /** The step that it added to its parent, its own or a grafted one. */
  readonly step: number | null;
}

/** An agent's edit that improved on its base in some objective. */
interface Step {
  readonly ordinal: number;
  readonly from: string;
  readonly to: string;
  /** What it added to each score, if it lost on one; null if it lost on none. */
  readonly tradeOff: readonly number[] | null;
  /** By the commit that it was grafted onto. */
  readonly attempts: Map<string, "running" | "gained" | "failed">;
  /** Remembers the commits that hold it or inherit its failure, so that their ancestry is walked once. */
  readonly settled: Set<string>;
}

/** A member that a step's own child pushed off the front, and onto which the step is still to be grafted. */
export interface DisplacedMember {
  readonly step: number;
  readonly commit: string;
}

export interface Graft {
  readonly base: string;
  readonly variation: Extract<Plan["variation"], { kind: "graft" }>;
}

/** Makes one island's gains meet: finds the members of its front that lack an improving step. */
export class Grafts {
  private readonly descents = new Map<string, Descent>();
  /** The latest first. */
  private steps: readonly Step[] = [];
  private displaced: readonly DisplacedMember[] = [];

  constructor(
    root: Candidate,
    private readonly epsilon: number,
  ) {
    this.descents.set(root.commit, { candidate: root, parent: undefined, step: null });
  }

  notePlanned({ base, variation }: Plan): void {
    if (variation.kind !== "graft") return;
    this.stepOf(variation.step)?.attempts.set(base, "running");
    this.displaced = this.displaced.filter(({ step, commit }) => step !== variation.step || commit !== base);
  }

  /** `formerFront` is the island's front as it stood before this outcome. */
  noteOutcome(ordinal: number, { base, variation }: Plan, outcome: Outcome, formerFront: readonly Candidate[]): void {
    const parent = this.descents.get(base);
    const child = outcome.valid ? outcome.candidate : null;
    const gained = child && parent && !covers(parent.candidate.scores, child.scores, this.epsilon);
    if (variation.kind === "graft") this.stepOf(variation.step)?.attempts.set(base, gained ? "gained" : "failed");
    if (!child) return;
    const step = variation.kind === "graft" ? variation.step : variation.kind === "agent" ? ordinal : null;
    if (!this.descents.has(child.commit)) this.descents.set(child.commit, { candidate: child, parent, step });
    if (variation.kind !== "agent" || !gained) return;
    const before = parent.candidate.scores;
    const tradeOff = covers(child.scores, before, this.epsilon)
      ? null
      : child.scores.map((score, axis) => score - at(before, axis));
    const added: Step = { ordinal, from: base, to: child.commit, tradeOff, attempts: new Map(), settled: new Set() };
    this.steps = this.steps
      .toSpliced(this.steps.findLastIndex((other) => other.ordinal > ordinal) + 1, 0, added)
      .slice(0, MAX_STEPS);
    if (tradeOff) return;
    const pushedOff = formerFront
      .filter(({ commit, scores }) => commit !== base && dominates(child.scores, scores, 0))
      .filter((member) => !descendsFrom(parent, member))
      .map(({ commit }) => ({ step: ordinal, commit }));
    if (pushedOff.length > 0) this.restore([...this.displaced, ...pushedOff]);
  }

  /** The next graft that is due, if any. */
  next(front: readonly Candidate[], random: Random): Graft | null {
    if (this.steps.length === 0) return null;
    const sample =
      front.length > SAMPLED_MEMBERS ? Array.from({ length: SAMPLED_MEMBERS }, () => random.pick(front)) : front;
    for (const step of this.steps) {
      const base = step.tradeOff ? this.bestTarget(step, step.tradeOff, sample) : this.anyTarget(step, front, random);
      if (base) return { base, variation: { kind: "graft", step: step.ordinal, from: step.from, to: step.to } };
      // A graft onto a former member may bring all of that member's steps to the front at once, so they wait for it.
      const running = [...step.attempts].filter(([, attempt]) => attempt === "running");
      if (running.some(([target]) => !front.some(({ commit }) => commit === target))) break;
    }
    return null;
  }

  /** All else follows from the trials; this depends on the order in which they were told. */
  save(): readonly DisplacedMember[] {
    return this.displaced;
  }

  restore(displaced: readonly DisplacedMember[]): void {
    this.displaced = displaced
      .filter(({ step, commit }) => this.stepOf(step) && this.descents.has(commit))
      .slice(-MAX_GRAFTS_PER_STEP);
  }

  private anyTarget(step: Step, front: readonly Candidate[], random: Random): string | null {
    if (step.attempts.size >= MAX_GRAFTS_PER_STEP) return null;
    const displaced = this.displaced.filter((member) => member.step === step.ordinal);
    // Starting anywhere spreads the grafts over a front that is larger than their limit.
    const start = random.int(0, Math.max(0, front.length - 1));
    const targets = [...displaced, ...front.slice(start), ...front.slice(0, start)];
    return targets.find(({ commit }) => this.lacks(commit, step))?.commit ?? null;
  }

  /** The member on which the trade-off, if it has the same effect there, beats the most members outright. */
  private bestTarget(step: Step, effect: Scores, front: readonly Candidate[]): string | null {
    if (step.attempts.size >= MAX_GRAFTS_PER_TRADE_OFF) return null;
    let best = { commit: null as string | null, beaten: 0 };
    for (const { commit, scores } of front) {
      const expected = scores.map((score, axis) => score + at(effect, axis));
      const beaten = front.filter((member) => dominates(expected, member.scores, this.epsilon)).length;
      if (beaten > best.beaten && this.lacks(commit, step)) best = { commit, beaten };
    }
    return best.commit;
  }

  private stepOf(ordinal: number): Step | undefined {
    return this.steps.find((step) => step.ordinal === ordinal);
  }

  /** A step that has failed on a commit would fail on its descendants too, and one that is running there may. */
  private lacks(commit: string, step: Step): boolean {
    if (commit === step.from || step.attempts.has(commit) || step.settled.has(commit)) return false;
    // No ancestor that is older than the step and all of its targets can tell anything.
    const targets = [...step.attempts.keys()].map((target) => this.descents.get(target)?.candidate.ordinal ?? Infinity);
    const oldest = Math.min(step.ordinal, ...targets);
    for (
      let descent = this.descents.get(commit);
      descent && descent.candidate.ordinal >= oldest;
      descent = descent.parent
    ) {
      const ancestor = descent.candidate.commit;
      const attempt = step.attempts.get(ancestor);
      if (descent.step === step.ordinal || attempt === "failed" || step.settled.has(ancestor)) {
        step.settled.add(commit);
        return false;
      }
      if (attempt === "running") return false;
    }
    return true;
  }
}

function descendsFrom(start: Descent, { ordinal }: Candidate): boolean {
  let descent: Descent | undefined = start;
  while (descent && descent.candidate.ordinal > ordinal) descent = descent.parent;
  return descent?.candidate.ordinal === ordinal;
}
