import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { type Experiment, messageOf, UserError } from "../contract";
import { withGenomeReader } from "../gene-files";
import { resolveRoot } from "../git";
import { assertResumable, type HeldJournal, holdArmsJournal, runHolders } from "../store";
import { ExperimentWatch, loadExperiment, type PageSource, type WatchChange } from "../views";
import { Arms, type Receipt } from "./arms";
import { type BackgroundRun, runInBackground } from "./background-run";
import { nextLineup } from "./lineup";
import { fieldOf, isBarred, isOfferAllowed, policyOf, toOffer } from "./offers";
import { postedMetricsReader } from "./posted-metrics";

const REFRESH_MS = 1000;
/** A client that makes up names must not fill the log. */
const MAX_METRIC_WARNINGS = 100;

export interface ServeOptions {
  /** The folder that holds `dist/`. */
  readonly packageDir: string;
  readonly maxArms: number;
  /** The most traffic that all trials get together. */
  readonly trialShare: number;
  readonly processes?: number | undefined;
  /** Tells the operator what no request is there to hear. */
  warn(message: string): void;
}

interface HeldArms extends HeldJournal {
  readonly arms: Arms;
}

/** An experiment behind the server. It follows the files, so that the elites of any run become arms when it ends. */
export class ServedExperiment implements PageSource {
  watch: ExperimentWatch;
  /** Why the last evolution that was started here failed. */
  evolutionError: string | null = null;
  /** Why the last regular look at the files failed. */
  problem: string | null = null;
  private run: BackgroundRun | null = null;
  private isEvolvingHere = false;
  private readMetrics: ReturnType<typeof postedMetricsReader>;
  private readonly metricWarnings = new Set<string>();
  private configStamp: string | null = null;
  private adoptedSource: string | null = null;
  private turn: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private readonly listeners = new Set<(change: WatchChange) => void>();
  private isClosed = false;

  private constructor(
    experiment: Experiment,
    private readonly options: ServeOptions,
    private held: HeldArms,
  ) {
    this.watch = new ExperimentWatch(experiment);
    this.readMetrics = postedMetricsReader(experiment.config);
  }

  static async open(experiment: Experiment, options: ServeOptions): Promise<ServedExperiment> {
    const served = new ServedExperiment(experiment, options, await holdArms(experiment, options));
    await served.refreshRegularly();
    return served;
  }

  get name(): string {
    return this.watch.experiment.config.name;
  }

  get arms(): Arms {
    return this.held.arms;
  }

  get isEvolving(): boolean {
    return this.isEvolvingHere || this.isRunning;
  }

  onChange(listener: (change: WatchChange) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async record(
    decision: string,
    success: boolean | undefined,
    posted: Readonly<Record<string, number | boolean | null>>,
  ): Promise<{ receipt: Receipt; warnings: readonly string[] }> {
    const { metrics, warnings } = this.readMetrics(posted);
    const receipt = await this.arms.record(decision, { success, metrics, timeMs: Date.now() });
    for (const warning of receipt === "recorded" ? warnings : []) {
      if (this.metricWarnings.has(warning) || this.metricWarnings.size >= MAX_METRIC_WARNINGS) continue;
      this.metricWarnings.add(warning);
      this.options.warn(`${this.name}: ${warning}`);
    }
    return { receipt, warnings };
  }

  /** Reads what has changed, and says whether the config now needs a rebuild. Throws for any other trouble. */
  async prepareToEvolve(): Promise<{ needsRebuild: boolean }> {
    try {
      await this.refresh();
    } catch (error) {
      if (isRebuildNeeded(error)) return { needsRebuild: true };
      throw error;
    }
    try {
      assertResumable(this.watch.state, this.watch.experiment.config);
      return { needsRebuild: false };
    } catch (error) {
      // The run reports what a rebuild cannot mend.
      return { needsRebuild: isRebuildNeeded(error) };
    }
  }

  /** Resolves when the run has ended and its arms are served, with what went wrong or null. */
  async evolve({
    newJobs,
    needsRebuild,
  }: {
    newJobs: number | undefined;
    needsRebuild: boolean;
  }): Promise<string | null> {
    this.evolutionError = null;
    this.isEvolvingHere = true;
    const perform = async (command: "run" | "rebuild"): Promise<string | null> => {
      if (this.isClosed) return "The server is closing.";
      const maxJobs = newJobs === undefined ? undefined : this.watch.state.jobs.length + newJobs;
      this.run = runInBackground(command, this.watch.experiment, { ...this.options, maxJobs });
      const runError = await this.run.ended;
      const readError = await this.refresh().then(() => null, messageOf);
      return runError ?? readError;
    };
    this.evolutionError = (needsRebuild ? await perform("rebuild") : null) ?? (await perform("run"));
    this.run = null;
    this.isEvolvingHere = false;
    if (this.evolutionError) this.options.warn(`${this.name}: ${this.evolutionError}`);
    return this.evolutionError;
  }

  /** Takes in what has changed on the disk. While it throws, the arms go on as they were. */
  refresh(): Promise<void> {
    const refresh = this.turn.then(() => (this.isClosed ? undefined : this.read()));
    // The caller gets the error; the next refresh tries again.
    this.turn = refresh.catch(() => {});
    return refresh;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.run?.stop();
    await Promise.all([this.run?.ended, this.turn]);
    try {
      if (this.arms.journal.isIntact) await this.arms.save();
    } finally {
      await this.held.release();
    }
  }

  private get isRunning(): boolean {
    return runHolders(this.watch.experiment.workspace.stateDir).length > 0;
  }

  private async refreshRegularly(): Promise<void> {
    const warning = await this.refresh().then(() => null, messageOf);
    if (warning !== this.problem) {
      this.problem = warning;
      if (warning !== null) this.options.warn(`${this.name}: ${warning}`);
      this.announce({ reset: true, jobs: [] });
    }
    if (!this.isClosed) this.timer = setTimeout(() => this.refreshRegularly(), REFRESH_MS);
  }

  private announce(change: WatchChange | null): void {
    if (change) for (const listener of this.listeners) listener(change);
  }

  private async read(): Promise<void> {
    if (!this.arms.journal.isIntact) await this.holdAgain();
    await this.arms.save();
    await this.followConfig();
    await this.dropDisallowed();
    const { watch, arms, options } = this;
    // A run that ends during the read may have stored more than was read.
    const wasRunning = this.isRunning;
    this.announce(await watch.refresh());
    const { state, experiment } = watch;
    const { config } = experiment;
    const standings = watch.standings();
    const parts = [state.sequence, config.search, config.evaluator.records, options.maxArms, options.trialShare > 0];
    const source = createHash("sha256").update(JSON.stringify(parts)).digest("hex");
    if (source === this.adoptedSource) return;
    if (standings) {
      await arms.retire(({ commit }) => isBarred(standings, commit));
      const policy = policyOf(config, standings.root.commit, state.header.evolution?.ranges ?? {}, options);
      // The arms wait for the end of a run, and a restart goes on with the trials that are left.
      const isBusy = wasRunning || this.isRunning;
      const isNew = !isBusy && source !== arms.journal.pool.source;
      const lineup = isNew
        ? { source, ...nextLineup(fieldOf(config, state, standings), arms.established(), options) }
        : null;
      await arms.adopt(policy, lineup);
      if (isBusy) return;
    } else if (config.evaluator.records) {
      // A system with no records yet gathers its first ones by running the root.
      const commit = await resolveRoot(experiment, null);
      const root = toOffer(config.search.genes, {
        commit,
        genome: await withGenomeReader(experiment, (read) => read(commit)),
      });
      const allowed = isOfferAllowed(config.search.genes, root) ? [root] : [];
      await arms.adopt(policyOf(config, commit, {}, options), { source, arms: allowed, waiting: [] });
    }
    this.adoptedSource = source;
  }

  /** An arm that the genes no longer allow leaves at once, also during a run and while the results cannot be read. */
  private async dropDisallowed(): Promise<void> {
    const { genes } = this.watch.experiment.config.search;
    await this.arms.retire((offer) => !isOfferAllowed(genes, offer));
  }

  /** After a full disk, or after `loreley clean`. */
  private async holdAgain(): Promise<void> {
    await this.held.release();
    this.held = await holdArms(this.watch.experiment, this.options);
    this.adoptedSource = null;
  }

  private async followConfig(): Promise<void> {
    const { configPath } = this.watch.experiment.workspace;
    const stat = statSync(configPath, { throwIfNoEntry: false });
    const stamp = `${stat?.size}:${stat?.mtimeMs}`;
    if (this.configStamp !== null && stamp !== this.configStamp) {
      const experiment = await loadExperiment(configPath);
      if (experiment.config.name !== this.name) {
        throw new UserError(`${configPath} now names another experiment.`, "Restart `loreley serve`.", "held");
      }
      this.readMetrics = postedMetricsReader(experiment.config);
      this.watch = new ExperimentWatch(experiment);
      this.announce({ reset: true, jobs: [] });
    }
    this.configStamp = stamp;
  }
}

function isRebuildNeeded(error: unknown): boolean {
  return error instanceof UserError && error.code === "needs-rebuild";
}

async function holdArms(experiment: Experiment, options: ServeOptions): Promise<HeldArms> {
  const { config } = experiment;
  const held = await holdArmsJournal(experiment);
  try {
    return { ...held, arms: await Arms.open(config.name, held.journal, policyOf(config, null, {}, options)) };
  } catch (error) {
    await held.release();
    throw error;
  }
}
