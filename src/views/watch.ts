import type { ArmView, Experiment } from "../contract";
import {
  ArmsReader,
  assertSameObjectives,
  type Change,
  emptyState,
  folderDisk,
  ordinalOf,
  runHolders,
  type State,
  StoreReader,
} from "../store";
import { armViews } from "./arm-views";
import { Views } from "./views";

export interface WatchChange {
  /** Anything may have changed. */
  readonly reset: boolean;
  /** The ordinals whose views have changed. */
  readonly jobs: number[];
}

/** Follows an experiment on the disk, whichever process runs it. It is empty until the first `refresh`. */
export class ExperimentWatch extends Views {
  private readonly reader: StoreReader;
  private readonly armsReader: ArmsReader;
  private readonly seen: { state: State; isLive: boolean };
  /** Of the standings, at the last refresh. */
  private revision: number | undefined;
  private lastRefresh: Promise<unknown> = Promise.resolve();

  constructor(readonly experiment: Experiment) {
    const seen = { state: emptyState(), isLive: false };
    super(experiment.config, seen);
    this.seen = seen;
    this.reader = new StoreReader(folderDisk(experiment.workspace.stateDir));
    this.armsReader = new ArmsReader(experiment.workspace.stateDir);
  }

  /** What `loreley serve` offers, or offered last. */
  arms(): ArmView[] {
    const { pool } = this.armsReader;
    return pool ? armViews(this.experiment.config, pool, this.state.header.evolution?.ranges ?? {}) : [];
  }

  /** What is stored, for the operations that need more than the views. */
  get state(): State {
    return this.seen.state;
  }

  /** Reads what is new; null when nothing is. Throws while the config's objectives are not the stored ones. */
  refresh(): Promise<WatchChange | null> {
    const refresh = this.lastRefresh.then(() => this.read());
    // The caller gets the error; the next refresh tries again.
    this.lastRefresh = refresh.catch(() => {});
    return refresh;
  }

  private async read(): Promise<WatchChange | null> {
    const { config, workspace } = this.experiment;
    // Looking on both sides of the read keeps a run that starts or ends meanwhile from seeming interrupted.
    const wasHeld = runHolders(workspace.stateDir).length > 0;
    const revisionBefore = this.revision;
    const haveArmsChanged = this.armsReader.refresh();
    const changes = await this.reader.refresh();
    const isLive = wasHeld || runHolders(workspace.stateDir).length > 0;
    const { state } = this.reader;
    const before = { ...this.seen };
    this.seen.state = emptyState();
    assertSameObjectives(state, config.search.objectives);
    Object.assign(this.seen, { state, isLive });
    this.revision = this.standings()?.revision;

    if (changes === "reloaded" || state !== before.state || changes.some(changesEverything))
      return { reset: true, jobs: [] };
    if (changes.length === 0 && isLive === before.isLive && !haveArmsChanged) return null;
    // A revised standing may change the estimate or the verdict of any job.
    const isRevised = this.revision !== revisionBefore;
    const jobs = isRevised ? [...state.jobs.keys()] : changes.map((change) => ordinalOf(change) ?? -1);
    if (isLive !== before.isLive) jobs.push(...state.leases.keys());
    return { reset: false, jobs: [...new Set(jobs)].filter((ordinal) => ordinal >= 0) };
  }
}

/** One look at an experiment. */
export async function readExperiment(experiment: Experiment): Promise<ExperimentWatch> {
  const watch = new ExperimentWatch(experiment);
  await watch.refresh();
  return watch;
}

function changesEverything(change: Change): boolean {
  return change.kind === "header" && "experiment" in change.header;
}
