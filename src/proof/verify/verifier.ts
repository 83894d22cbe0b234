import {
  type Experiment,
  type ProofOptions,
  termsOf,
  toVerdictCheck,
  VERDICT,
  type Verification,
} from "../../contract";
import {
  CommitFailed,
  type TrialCheckout,
  type TrialMeasuring,
  withSameCopies,
  withTrialCheckout,
  type Yardstick,
} from "../../evaluation";
import { countOf, shortHash } from "../../present";
import { at, type ComparisonRules, type Design, freshInputSeed, type Measurement, Random, sum } from "../../search";
import type { ExperimentStandings } from "../../store";
import type { ReadExperiment } from "../comparable";
import { KnownNoise } from "../known-noise";
import { Notebook } from "../notebook";
import { Pace } from "../pace";
import { assertApart } from "./apart";
import type { Evidence, PreparedSide } from "./checks/check";
import { type Contender, measureInRounds, type Round } from "./rounds";
import { concludeFrom, concludeFromFailure } from "./verdict";

/** Each has a checkout of its own meanwhile, with all that the set-up installs. */
export const CANDIDATES_AT_ONCE = 5;
/** The search has seen `command` repeat itself on the root, but it has never run the holdout. */
const EXACT_ROUNDS = { command: 3, holdout: 5 };

type Entry = Contender & PreparedSide;

/** One call of `verify`: its checkouts, its rounds and the verdicts so far. */
export class Verifier {
  readonly verdicts = new Map<string, Verification>();
  /** By commit, in the order of the call. */
  readonly rounds: ReadonlyMap<string, Round[]>;
  private readonly notebook: Notebook;
  private readonly noise: KnownNoise;
  private readonly pace: Pace;
  private readonly rules: ComparisonRules;
  private measured = 0;
  private yardstick: Yardstick | undefined;
  /** For the checkouts, which must all get the same copied files. */
  private pinned: Experiment;
  private ofRoot: Measurement | null = null;
  /** The same for every side of a round. */
  private measuring: TrialMeasuring = {};

  constructor(
    private readonly source: ReadExperiment,
    private readonly standings: ExperimentStandings,
    commits: readonly string[],
    design: Design,
    private readonly options: ProofOptions,
  ) {
    const { search, evaluator } = source.experiment.config;
    this.pinned = source.experiment;
    this.notebook = new Notebook(source.experiment, "verify", evaluator.holdout);
    this.noise = new KnownNoise(search, source.state.facts.measurements);
    this.pace = new Pace(standings);
    this.rounds = new Map(commits.map((commit) => [commit, this.roundsSinceVerdict(commit)]));
    this.rules = {
      objectives: search.objectives,
      epsilon: search.archive.epsilon,
      design,
      exactRounds: EXACT_ROUNDS[evaluator.holdout === undefined ? "command" : "holdout"],
      isKnownToVary: ({ name }) => this.noise.varies(name),
    };
  }

  async run(): Promise<void> {
    const { commit } = this.standings.root;
    const commits = [...this.rounds.keys()];
    this.say(`Preparing the root ${shortHash(commit)}`);
    this.pinned = await withSameCopies(this.source.experiment, commit);
    try {
      await withTrialCheckout(this.pinned, this.options, 0, async (checkout) => {
        const root = { commit, checkout, stages: await checkout.prepare(commit) };
        // The search has never run the holdout, so its units and cases take a run of their own.
        const { holdout } = this.source.experiment.config.evaluator;
        const known = this.standings.of(commit)?.measured;
        this.yardstick = holdout === undefined && known ? known : await checkout.measure(holdout);
        for (let start = 0; start < commits.length; start += CANDIDATES_AT_ONCE) {
          await this.prepareThenMeasure(root, commits.slice(start, start + CANDIDATES_AT_ONCE), []);
        }
      });
    } finally {
      await this.notebook.save();
    }
  }

  /** A verdict has used up the rounds before it. Later ones are from a call that was stopped. */
  private roundsSinceVerdict(commit: string): Round[] {
    const { checks, measurements } = this.source.state.facts;
    const sinceMs = checks.findLast((check) => check.commit === commit && check.name === VERDICT)?.timeMs ?? 0;
    return this.notebook.ownAmong(measurements).flatMap((fact) => {
      const isFresh = fact.commit === commit && (fact.timeMs ?? 0) > sinceMs;
      return isFresh && fact.reference?.commit === this.standings.root.commit
        ? [{ root: fact.reference.metrics, candidate: fact }]
        : [];
    });
  }

  private async prepareThenMeasure(root: PreparedSide, waiting: readonly string[], ready: Entry[]): Promise<void> {
    const [commit, ...rest] = waiting;
    const { experiment } = this.source;
    if (commit === undefined) {
      await assertApart(experiment, this.standings.of(root.commit)?.measurements ?? [], root, ready.at(-1));
      return this.measureAll(root, ready);
    }
    this.say(`Setting up and checking ${shortHash(commit)}`);
    await withTrialCheckout(this.pinned, this.options, ready.length + 1, async (checkout) => {
      try {
        const stages = await checkout.prepare(commit);
        const rounds = this.rounds.get(commit) ?? [];
        ready.push({ commit, checkout, stages, rounds, measure: () => this.measure(checkout) });
      } catch (error) {
        if (!(error instanceof CommitFailed)) throw error;
        await this.store(concludeFromFailure(experiment, error, 0));
      }
      await this.prepareThenMeasure(root, rest, ready);
    });
  }

  private measureAll(root: PreparedSide, entries: readonly Entry[]): Promise<void> {
    const { source, standings, options, notebook, rules } = this;
    const { experiment } = source;
    // The count of stored facts keeps a second call from repeating the first one's seeds.
    const call = sum(Object.values(source.state.facts).map(({ length }) => length));
    const freshSeed: Evidence["freshSeed"] = (...purpose) =>
      freshInputSeed(experiment.config.search.seed, call, ...purpose);
    this.pace.restart();
    return measureInRounds(entries, {
      rules,
      // The count of stored measurements keeps a second call from repeating the first one's order.
      random: new Random(experiment.config.search.seed, "verify", source.state.facts.measurements.length),
      measureRoot: async () => {
        this.ofRoot = await this.measure(root.checkout);
        return this.ofRoot;
      },
      beforeRound: async (open) => {
        await notebook.saveIfDue();
        const round = Math.min(...open.map(({ rounds }) => rounds.length)) + 1;
        this.measuring = { inputSeed: freshSeed("round", this.measured), withMemory: round === 1 };
        const who = open.length === 1 ? shortHash(at(open, 0).commit) : countOf(open.length, "candidate");
        this.say(`Round ${round} for ${who}`);
      },
      onRound: ({ commit }, round) =>
        this.noise.add(
          notebook.note(
            commit,
            { ...round.candidate, inputSeed: this.measuring.inputSeed ?? null },
            { commit: root.commit, metrics: round.root },
          ),
        ),
      onEnd: async (candidate, outcome) => {
        const { rounds } = candidate;
        await this.store(
          outcome instanceof CommitFailed
            ? concludeFromFailure(experiment, outcome, rounds.length)
            : await concludeFrom({
                experiment,
                standings,
                storedChecks: source.state.facts.checks,
                options,
                root,
                candidate,
                rounds,
                compared: outcome,
                ofRoot: this.ofRoot,
                freshSeed,
                store: (checks) => notebook.save({ checks }),
              }),
        );
      },
    });
  }

  private async measure(checkout: TrialCheckout): Promise<Measurement> {
    const measurement = await checkout.measure(
      this.source.experiment.config.evaluator.holdout,
      this.yardstick,
      this.measuring,
    );
    this.measured++;
    this.pace.tick();
    return measurement;
  }

  private async store(verification: Verification): Promise<void> {
    // Ctrl-C reaches git and the evaluator too, and what it breaks is no verdict.
    this.options.signal?.throwIfAborted();
    const { config } = this.source.experiment;
    const terms = termsOf(config);
    const ran = config.evaluator.holdout ?? config.evaluator.command ?? null;
    await this.notebook.save({ checks: [toVerdictCheck(verification, { terms, ran, timeMs: Date.now() })] });
    this.verdicts.set(verification.commit, verification);
  }

  /** Adds the time that is left if every verdict comes at its next look, and if none comes before the last. */
  private say(step: string): void {
    const { design, exactRounds } = this.rules;
    const looks = this.noise.isNoisy ? design.looks : [exactRounds];
    const done = [...this.rounds].flatMap(([commit, { length }]) => (this.verdicts.has(commit) ? [] : [length]));
    const measurementsUntil = (look: (rounds: number) => number | undefined): number => {
      const left = done.map((rounds) => Math.max(1, (look(rounds) ?? 0) - rounds));
      return sum(left) + Math.max(0, ...left) * Math.ceil(left.length / CANDIDATES_AT_ONCE);
    };
    const fewest = measurementsUntil((rounds) => looks.find((look) => look > rounds));
    const most = measurementsUntil(() => looks.at(-1));
    this.options.onProgress?.(step + this.pace.leftText(fewest, most), this.measured / (this.measured + most || 1));
  }
}
