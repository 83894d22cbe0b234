import { statSync } from "node:fs";
import { join } from "node:path";
import { type Experiment, messageOf, UserError } from "../contract";
import { withGenomeReader } from "../gene-files";
import { resolveRoot } from "../git";
import { ARMS_FOLDER, ArmsJournal, createStateFolder, folderDisk, type Lock, runHolders, takeLock } from "../store";
import { ExperimentWatch, loadExperiment } from "../views";
import { Arms } from "./arms";
import { type BackgroundRun, runInBackground } from "./background-run";
import { nextPool, toOffer } from "./elites";

const REFRESH_MS = 1000;

export interface ServeOptions {
  /** The folder that holds `dist/`. */
  readonly packageDir: string;
  readonly maxArms: number;
  readonly processes?: number | undefined;
  /** Tells the operator what no request is there to hear. */
  warn(message: string): void;
}

interface HeldArms {
  readonly arms: Arms;
  readonly lock: Lock;
}

/** An experiment behind the server. It follows the files, so that the elites of any run become arms when it ends. */
export class ServedExperiment {
  watch: ExperimentWatch;
  /** Why the last evolution that was started here failed. */
  evolutionError: string | null = null;
  private run: BackgroundRun | null = null;
  private configStamp: string | null = null;
  private adoptedSequence: number | null = null;
  private turn: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private lastWarning: string | null = null;
  private isClosed = false;

  private constructor(
    experiment: Experiment,
    private readonly options: ServeOptions,
    private held: HeldArms,
  ) {
    this.watch = new ExperimentWatch(experiment);
  }

  static async open(experiment: Experiment, options: ServeOptions): Promise<ServedExperiment> {
    const served = new ServedExperiment(experiment, options, await holdArms(experiment));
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
    return this.run !== null || this.isRunning;
  }

  /** Starts a run. Resolves when it has ended and its elites are arms, with what went wrong or null. */
  async evolve(maxJobs: number | undefined): Promise<string | null> {
    this.evolutionError = null;
    this.run = runInBackground(this.watch.experiment, { ...this.options, maxJobs });
    const runError = await this.run.ended;
    const readError = await this.refresh().then(() => null, messageOf);
    this.run = null;
    this.evolutionError = runError ?? readError;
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
      await this.arms.journal.close();
      this.held.lock.release();
    }
  }

  private get isRunning(): boolean {
    return runHolders(this.watch.experiment.workspace.stateDir).length > 0;
  }

  private async refreshRegularly(): Promise<void> {
    const warning = await this.refresh().then(() => null, messageOf);
    if (warning !== null && warning !== this.lastWarning) this.options.warn(`${this.name}: ${warning}`);
    this.lastWarning = warning;
    if (!this.isClosed) this.timer = setTimeout(() => this.refreshRegularly(), REFRESH_MS);
  }

  private async read(): Promise<void> {
    if (!this.arms.journal.isIntact) await this.holdAgain();
    await this.arms.save();
    await this.followConfig();
    const { watch, arms } = this;
    // A run that ends during the read may have stored more than was read.
    const wasRunning = this.isRunning;
    await watch.refresh();
    const { state, experiment } = watch;
    if (state.sequence === this.adoptedSequence || wasRunning || this.isRunning) return;
    const standings = watch.standings();
    if (standings) {
      await arms.offer(nextPool(standings, arms.list(), this.options.maxArms));
    } else if (experiment.config.evaluator.records) {
      // A system with no records yet gathers its first ones by running the root.
      const commit = await resolveRoot(experiment, null);
      const genome = await withGenomeReader(experiment, (read) => read(commit));
      await arms.offer([toOffer(experiment.config.search.genes, { commit, genome })]);
    }
    this.adoptedSequence = state.sequence;
  }

  /** After a full disk, or after `loreley clean`. */
  private async holdAgain(): Promise<void> {
    await this.arms.journal.close();
    this.held.lock.release();
    this.held = await holdArms(this.watch.experiment);
    this.adoptedSequence = null;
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
      this.watch = new ExperimentWatch(experiment);
    }
    this.configStamp = stamp;
  }
}

async function holdArms({ config, workspace }: Experiment): Promise<HeldArms> {
  createStateFolder(workspace.stateDir);
  const dir = join(workspace.stateDir, ARMS_FOLDER);
  const lock = await takeLock(dir, "run");
  if ("heldBy" in lock) {
    throw new UserError(
      `The experiment "${config.name}" is already served by process ${lock.heldBy.pid}.`,
      "Use that server, or end it first.",
      "held",
    );
  }
  try {
    return { lock, arms: await Arms.open(config.name, await ArmsJournal.open(folderDisk(dir))) };
  } catch (error) {
    lock.release();
    throw error;
  }
}
