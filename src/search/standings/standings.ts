import { at } from "../arrays";
import { Front, type FrontRules } from "../front";
import type { GenomeJudge } from "../genes/limits";
import { genomeJudge } from "../genes/limits";
import { type Metrics, toScores } from "../objectives";
import { compareCommits } from "../pareto";
import type { SearchSettings } from "../settings";
import { type Candidate, ROOT_ORDINAL } from "../trial";
import { combineMeasurements } from "./combine";
import {
  type CandidateFact,
  type Check,
  type Clash,
  type EditFact,
  type Facts,
  type MeasurementFact,
  type Mend,
  PROBE,
  type Terms,
  termsHold,
} from "./facts";
import { assuredScore, judgeMeasurement, type Measurement, type Rejection, varies } from "./judge";
import { Model } from "./model";

/** A commit, and what the search has measured of it. */
export interface Standing {
  readonly fact: CandidateFact;
  readonly measurements: MeasurementFact[];
  /** Their medians. */
  measured: Measurement | null;
  rejection: Rejection | null;
}

/** A candidate that would be best, had a check not refuted it. */
export interface PassedOver<CheckFact> {
  readonly commit: string;
  readonly check: CheckFact;
}

/**
 * How each candidate stands: its estimate, how sure that is, and whether it may breed or be handed over. All of it is
 * a function of the facts alone, however they were cut into calls of `add`.
 */
export class Standings<CheckFact extends Check = Check> {
  readonly edits: EditFact[] = [];
  /** The search's own, in the order in which they were ingested. */
  readonly measurements: MeasurementFact[] = [];
  readonly clashes: Clash[] = [];
  /** Grows whenever a fact may have changed the standing of an earlier candidate. */
  revision = 0;

  private readonly counts = { candidates: 0, edits: 0, measurements: 0, checks: 0 };
  private readonly byCommit = new Map<string, Standing>();
  private readonly byTree = new Map<string, Standing>();
  /** The latest check that can refute, by commit and name. */
  private readonly verdicts = new Map<string, CheckFact>();
  /** The same by tree and name: where `shrink` removes nothing, two commits hold the same files. */
  private readonly latestOfFiles = new Map<string, CheckFact>();
  /** They have no standing, but can be refuted. */
  private readonly shrunk = new Map<string, CandidateFact>();
  private refutations: readonly CheckFact[] = [];
  private rootStanding: Standing | null = null;
  private noisy = false;

  private estimates = new Map<Standing, Candidate>();
  private knownModel: Model | null = null;
  private knownFront: Front<Candidate> | null = null;
  private newcomers: Standing[] = [];
  private rankedFront: readonly Candidate[] | null = null;

  private readonly judgeGenome: GenomeJudge;
  private readonly byJob = new Map<number, CandidateFact>();

  /** `limits` are the ranges and rules of the config as it is now, which may be newer than `settings`. */
  constructor(
    readonly settings: SearchSettings,
    private readonly terms: Terms,
    limits: Pick<SearchSettings, "genes" | "rules"> = settings,
  ) {
    this.judgeGenome = genomeJudge(settings.genes, limits);
  }

  /** Adds those of all the experiment's facts that are new. */
  catchUp(all: Facts<CheckFact>): void {
    const { counts } = this;
    this.add({
      candidates: all.candidates.slice(counts.candidates),
      edits: all.edits.slice(counts.edits),
      measurements: all.measurements.slice(counts.measurements),
      checks: all.checks.slice(counts.checks),
    });
  }

  add({ candidates, edits, measurements, checks }: Facts<CheckFact>): void {
    if (candidates.length + measurements.length + checks.length === 0) return;
    this.counts.candidates += candidates.length;
    this.counts.edits += edits.length;
    this.counts.measurements += measurements.length;
    this.counts.checks += checks.length;
    this.knownModel = null;
    this.rankedFront = null;

    for (const fact of candidates) {
      if (fact.origin === "shrink") this.shrunk.set(fact.commit, fact);
      else this.addCandidate(fact);
    }
    for (const edit of edits) this.edits.push(edit);
    const isRevised = [this.addMeasurements(measurements), this.addChecks(checks)].includes(true);
    if (!isRevised) return;
    this.revision++;
    this.estimates = new Map();
    this.knownFront = null;
  }

  /** Whether repeated measurements of the root differed in an objective. */
  get isNoisy(): boolean {
    return this.noisy;
  }

  /** It may break a constraint. */
  get root(): Candidate {
    if (!this.rootStanding) throw new RangeError("The root has not been measured");
    return this.estimateOf(this.rootStanding);
  }

  all(): Iterable<Standing> {
    return this.byCommit.values();
  }

  of(commit: string): Standing | undefined {
    return this.byCommit.get(commit);
  }

  factOf(commit: string): CandidateFact {
    const standing = this.of(commit);
    if (!standing) throw new RangeError(`${commit} is no candidate`);
    return standing.fact;
  }

  /** The commit of which this one is the shrunk form. */
  wholeOf(commit: string): string | null {
    return this.shrunk.get(commit)?.parent ?? null;
  }

  /** The first candidate with these files. */
  withTree(tree: string): Standing | undefined {
    return this.byTree.get(tree);
  }

  /** With its estimates. Null unless it may breed and be handed over. */
  candidate(commit: string): Candidate | null {
    const standing = this.of(commit);
    return standing && isValid(standing) && !this.refutationOf(commit) ? this.estimateOf(standing) : null;
  }

  /** The same for a valid candidate, refuted or not. */
  estimate(commit: string): Candidate | null {
    const standing = this.of(commit);
    return standing && isValid(standing) ? this.estimateOf(standing) : null;
  }

  /** The latest check of this name whose terms still hold. */
  checkOf(commit: string, name: string): CheckFact | null {
    return this.verdicts.size > 0 ? (this.verdicts.get(`${commit} ${name}`) ?? null) : null;
  }

  /** The same for all commits. */
  checksNamed(name: string): CheckFact[] {
    return [...this.verdicts.values()].filter((check) => check.name === name);
  }

  /** A failed check of these very files, under whichever commit, or of an edit that they hold unmended. */
  refutationOf(commit: string): CheckFact | null {
    return this.refutations.find((check) => this.refutes(check, commit)) ?? null;
  }

  refutationsOf(commit: string): CheckFact[] {
    return this.refutations.filter((check) => this.refutes(check, commit));
  }

  /** A failed check that blames this edit, and that no other edit has mended. */
  faultOf(edit: number): CheckFact | null {
    return this.refutations.find((check) => check.edit === edit && !this.mendOf(check)) ?? null;
  }

  /** Each faulty edit that may be used after all, with an edit that must then go along. */
  mends(): Mend[] {
    return this.refutations.flatMap((check) => this.mendOf(check) ?? []);
  }

  /** Set when the search chose gene values that are no longer allowed. What an agent or the user wrote may lie anywhere. */
  exclusionOf(fact: CandidateFact | undefined): Rejection | null {
    if (!fact || fact.tuning === null || !this.rootStanding) return null;
    const { genome } = fact;
    const { genome: chosen, origin } = this.byJob.get(fact.tuning) ?? fact;
    if (origin === "add") return null;
    const isEdited = (slot: number): boolean =>
      chosen !== genome && JSON.stringify(chosen[slot]) !== JSON.stringify(genome[slot]);
    const detail = this.judgeGenome(genome, this.rootStanding.fact.genome, isEdited);
    return detail === null ? null : { reason: "constraint", detail };
  }

  model(): Model {
    this.knownModel ??= new Model(this);
    return this.knownModel;
  }

  /** Over all candidates that may be handed over, whatever the cells have dropped. The first is the best. */
  front(): readonly Candidate[] {
    if (this.rankedFront) return this.rankedFront;
    const standing = (some: Iterable<Standing>): Candidate[] =>
      [...some].flatMap(({ fact }) => this.candidate(fact.commit) ?? []);
    if (this.knownFront) for (const candidate of standing(this.newcomers)) this.knownFront.offer(candidate);
    else this.knownFront = Front.of(this.frontRules(), standing(this.all()));
    this.newcomers = [];

    const { members } = this.knownFront;
    const best = this.rootStanding?.measured?.evidence ? this.bestThatHasRun() : this.bestOf(members);
    if (!best) this.rankedFront = [];
    else this.rankedFront = best === members[0] ? members : [best, ...members.filter((other) => other !== best)];
    return this.rankedFront;
  }

  /** The refuted candidates that measured better than the best, best first. */
  passedOver(): PassedOver<CheckFact>[] {
    if (this.refutations.length === 0) return [];
    const [best] = this.front();
    const refuted = [...this.all()].flatMap(({ fact: { commit } }) => {
      const [check, estimate] = [this.refutationOf(commit), this.estimate(commit)];
      return check && estimate && (!best || byScores(estimate, best) < 0) ? [{ estimate, check }] : [];
    });
    return refuted
      .sort((a, b) => byScores(a.estimate, b.estimate))
      .map(({ estimate, check }) => ({ commit: estimate.commit, check }));
  }

  /**
   * The one rule for "best": the best on the first objective. Of those that noise does not tell apart from that one,
   * it is the one that gains most over all objectives.
   */
  private bestOf(members: readonly Candidate[]): Candidate | undefined {
    const [first] = members;
    if (!first || members.length === 1 || !this.noisy) return first;
    return at(this.model().aims(), 0).leaderOf(members);
  }

  /** With scores from records, the best is the one that has run and is most surely good. Failing that, the root stays. */
  private bestThatHasRun(): Candidate | undefined {
    const assured = [...this.all()].flatMap(({ fact: { commit }, measured }) => {
      const candidate = this.candidate(commit);
      if (!candidate || !measured?.evidence?.hasRun) return [];
      const { scores, ordinal } = candidate;
      const first = assuredScore(at(scores, 0), measured.evidence);
      return [{ commit, scores: [first, ...scores.slice(1), Number(ordinal === ROOT_ORDINAL)] }];
    });
    return this.candidate((assured.sort(byScores)[0] ?? this.root).commit) ?? undefined;
  }

  /** Of equal candidates the root stays, and else the one with the fewest edits: the others add nothing. */
  private frontRules(): FrontRules<Candidate> {
    const tieKey = ({ commit }: Candidate): string => {
      const { origin, edits } = this.factOf(commit);
      return origin === "root" ? "" : `${String(edits.length).padStart(6, "0")}${commit}`;
    };
    return { epsilon: this.settings.archive.epsilon, tieKey, order: byScores };
  }

  private estimateOf(standing: Standing): Candidate {
    const known = this.estimates.get(standing);
    if (known) return known;
    const { fact, measured } = standing;
    const metrics = this.noisy ? { ...measured?.metrics, ...this.model().valuesOf(fact.commit) } : measured?.metrics;
    const candidate = toCandidate(this.settings, fact, metrics ?? {});
    this.estimates.set(standing, candidate);
    return candidate;
  }

  private refutes({ commit: checked, edit, probe }: Check, commit: string): boolean {
    const fact = this.anyFactOf(commit);
    if (!fact || fact.origin === "root") return false;
    if (this.anyFactOf(checked)?.tree === fact.tree) return true;
    return edit !== undefined && fact.edits.includes(edit) && !(probe && fact.probes?.includes(probe.seed));
  }

  private mendOf(check: Check): Mend | null {
    const { edit, probe } = check;
    if (edit === undefined || !probe) return null;
    const isMend = ({ base, commit }: EditFact): boolean => {
      const standing = this.of(commit);
      return this.refutes(check, base) && standing !== undefined && isValid(standing) && !this.refutes(check, commit);
    };
    const mend = this.edits.find(isMend);
    return mend ? { edit, by: mend.job } : null;
  }

  private anyFactOf(commit: string): CandidateFact | undefined {
    return this.of(commit)?.fact ?? this.shrunk.get(commit);
  }

  private addCandidate(fact: CandidateFact): void {
    if (this.byCommit.has(fact.commit)) return;
    const standing = { fact, measurements: [], measured: null, rejection: null };
    this.byCommit.set(fact.commit, standing);
    if (!this.byTree.has(fact.tree)) this.byTree.set(fact.tree, standing);
    if (fact.origin === "root") this.rootStanding = standing;
    if (fact.job !== null) this.byJob.set(fact.job, fact);
    if (this.knownFront) this.newcomers.push(standing);
  }

  /** Whether they may move other estimates, as any measurement does under noise. */
  private addMeasurements(measurements: readonly MeasurementFact[]): boolean {
    const touched = new Set<Standing>();
    for (const measurement of measurements) {
      const standing = measurement.purpose === "search" && this.of(measurement.commit);
      if (!standing) continue;
      this.measurements.push(measurement);
      standing.measurements.push(measurement);
      touched.add(standing);
    }
    for (const standing of touched) {
      standing.measured = combineMeasurements(standing.measurements);
      standing.rejection = judgeMeasurement(this.settings, standing.measured) ?? this.exclusionOf(standing.fact);
      if (standing === this.rootStanding) {
        this.noisy = this.settings.objectives.some(({ name }) => varies(this.settings, standing.measurements, name));
      }
    }
    return this.noisy && touched.size > 0;
  }

  /** Whether one of them refutes a candidate, or takes a refutation back. */
  private addChecks(checks: readonly CheckFact[]): boolean {
    for (const { clash } of checks) if (clash) this.clashes.push(clash);
    const counting = checks.filter((check) => termsHold(check, this.terms));
    if (counting.length === 0) return false;
    for (const check of counting) {
      // A second probe finds another fault, and the first still stands.
      const name = check.name === PROBE ? `${PROBE} ${check.probe?.seed}` : check.name;
      this.verdicts.set(`${check.commit} ${name}`, check);
      this.latestOfFiles.set(`${this.anyFactOf(check.commit)?.tree ?? check.commit} ${name}`, check);
    }
    this.refutations = [...this.latestOfFiles.values()].filter(({ result }) => result === "failed");
    return true;
  }
}

export function isValid({ measured, rejection }: Standing): boolean {
  return measured !== null && rejection === null;
}

/** `metrics` must hold every objective. */
export function toCandidate({ objectives }: SearchSettings, fact: CandidateFact, metrics: Metrics): Candidate {
  const { job, commit, genome, change } = fact;
  return { ordinal: job ?? ROOT_ORDINAL, commit, scores: toScores(objectives, metrics), metrics, genome, change };
}

/** Best on the first objective first, then on the second, and so on. */
export function byScores(a: Pick<Candidate, "scores" | "commit">, b: Pick<Candidate, "scores" | "commit">): number {
  const axis = a.scores.findIndex((score, index) => score !== b.scores[index]);
  return axis === -1 ? compareCommits(a.commit, b.commit) : at(b.scores, axis) - at(a.scores, axis);
}
