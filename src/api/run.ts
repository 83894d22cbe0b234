import { join } from "node:path";
import {
  type AskModel,
  type Experiment,
  type FrontMember,
  type Request,
  START_OVER,
  type Status,
  UserError,
} from "../contract";
import { assertSameCopies, fingerprintCopies } from "../evaluation";
import { createLocalFleet, type Fleet, type RemoteListener } from "../fleet";
import { GitObjects, Keeper, resolveRoot } from "../git";
import { defaultProcesses, watchLockWaits, whileAwake } from "../host";
import { type Notice, prepareRecords, Scheduler, systemClock } from "../scheduler";
import { findUncommittedPrograms, preflight } from "../setup";
import {
  assertQueueable,
  assertResumable,
  forgetDetached,
  type Lock,
  openInbox,
  type State,
  type Store,
  takeInterrupted,
  withStore,
  writeJobTexts,
} from "../store";
import { noteStart, Views } from "../views";
import { queueStarts } from "./start-from";

export const MAX_PROCESSES = 256;

export interface RunOptions {
  /** The folder that holds `dist/`. */
  readonly packageDir: string;
  readonly processes?: number | undefined;
  /** The total budget of jobs, in place of the config's. */
  readonly maxJobs?: number | undefined;
  /** Extra variables for the workers, such as keys from the editor's secret storage. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly askModel?: AskModel | undefined;
  /** The URL of a Redis, whose workers then run the jobs in place of local processes. */
  readonly queue?: string | undefined;
  /** Evaluate the user's own commits and plan nothing else. */
  readonly onlyAdditions?: boolean;
  /** With `onlyAdditions`: also run one mend, whatever is left of the budget. */
  readonly mends?: boolean;
}

export interface Run {
  /** Settles when the workers are gone and the lock is free. It rejects when the run failed. */
  readonly done: Promise<Status>;
  request(request: Request): void;
  status(): Status;
  front(): FrontMember[];
  /** The listener first hears the messages that came before it. */
  onNotice(listener: (notice: Notice) => void): void;
}

/** Starts or resumes an experiment in this process. It resolves once the checks have passed and the run is going. */
export function startRun(experiment: Experiment, options: RunOptions): Promise<Run> {
  return new Promise((resolve, reject) => {
    const done: Promise<Status> = withStore(experiment, "run", (store, lock) =>
      whileAwake(() =>
        conduct(withBudget(experiment, options.maxJobs), options, store, lock, (run) => resolve({ ...run, done })),
      ),
    );
    done.catch(reject);
  });
}

function withBudget(experiment: Experiment, jobs: number | undefined): Experiment {
  const { config } = experiment;
  return jobs === undefined ? experiment : { ...experiment, config: { ...config, budget: { ...config.budget, jobs } } };
}

async function conduct(
  experiment: Experiment,
  options: RunOptions,
  store: Store,
  lock: Lock,
  started: (run: Omit<Run, "done">) => void,
): Promise<Status> {
  const { config, workspace } = experiment;
  const { env = {}, askModel, queue, onlyAdditions, mends = false } = options;
  const processes = options.processes ?? defaultProcesses(config);
  noteStart(experiment);
  // What earlier runs have left to tell is stale now.
  forgetDetached(experiment);
  takeInterrupted(experiment);
  if (queue) assertQueueable(config);
  assertResumable(store.state, config);
  const root = await resolveRoot(experiment, store.state.header.experiment);
  const warnings = await preflight(experiment, root, {
    processes,
    env,
    hasEditorModel: askModel !== undefined,
    usesAgents: mends || (!onlyAdditions && !queue),
    onlyAdditions,
  });

  const pinned = await pinCopies(experiment, store, root);
  const records = await prepareRecords(experiment, store, { root, env, maxJobs: options.maxJobs });
  warnings.push(...records.warnings);
  if (!onlyAdditions) await queueStarts(experiment, store, root);

  const { setup, check, command } = config.evaluator;
  const uncommitted = store.state.header.experiment
    ? []
    : await findUncommittedPrograms(workspace.dir, [setup, check, command]);

  const keeper = await Keeper.open(experiment, root);
  try {
    if (keeper.isEmpty) await keepAgain(experiment, keeper, root, store.state);
    const listeners: ((notice: Notice) => void)[] = [];
    const unheard: Notice[] = [];
    const scheduler = new Scheduler({
      config: { ...config, budget: records.budget },
      root,
      uncommitted,
      store,
      fleet: await createFleet(pinned, root, { ...options, processes }),
      clock: systemClock,
      inbox: openInbox(workspace.stateDir),
      runId: lock.id,
      keep: (commit) => keeper.keep(commit),
      saveTexts: (ordinal, texts) => writeJobTexts(workspace.stateDir, ordinal, texts),
      notify(notice) {
        if (listeners.length === 0 && notice.kind !== "ingested") unheard.push(notice);
        for (const listener of listeners) listener(notice);
      },
      onlyAdditions,
      mends,
    });
    const views = new Views(config, { state: store.state, isLive: true });
    const running = scheduler.run();
    for (const warning of warnings) scheduler.warn(warning);
    started({
      request: (request) => scheduler.request(request),
      status: () => views.status(),
      front: () => views.front(),
      onNotice(listener) {
        listeners.push(listener);
        for (const notice of unheard.splice(0)) listener(notice);
      },
    });
    await running.finally(watchLockWaits((message) => scheduler.warn(message)));

    return views.status();
  } finally {
    await keeper.close();
  }
}

/** Every checkout of every run must get the same files from `evaluator.copy`. */
async function pinCopies(experiment: Experiment, store: Store, root: string): Promise<Experiment> {
  if (experiment.config.evaluator.copy.length === 0) return experiment;
  const copied = await fingerprintCopies(experiment, root);
  const { header } = store.state;
  if (header.experiment && header.copies) assertSameCopies(header.copies, copied.hashes);
  else store.commit({ kind: "header", header: { copies: copied.hashes } });
  return { ...experiment, copied };
}

async function createFleet(
  experiment: Experiment,
  root: string,
  options: RunOptions & { readonly processes: number },
): Promise<Fleet<RemoteListener>> {
  const { packageDir, processes, env, askModel, queue } = options;
  if (!queue)
    return createLocalFleet({
      experiment,
      processes,
      workerScript: join(packageDir, "dist", "worker.js"),
      env,
      askModel,
    });
  const { RedisFleet } = await import("../fleet/redis/redis-fleet");
  return RedisFleet.connect(queue, experiment, root);
}

/** Makes the ref that keeps the candidates: at the first start, or when it was deleted or not copied along. */
async function keepAgain({ workspace }: Experiment, keeper: Keeper, root: string, { jobs }: State): Promise<void> {
  const commits = [root, ...jobs.flatMap(({ result }) => result?.commit ?? [])];
  const objects = new GitObjects(workspace.top);
  const found = await Promise.all(commits.map((commit) => objects.find(commit))).finally(() => objects.close());
  const lost = found.filter((object) => object === null).length;
  if (lost > 0) {
    throw new UserError(
      `${lost} of the experiment's commits are not in this repository.`,
      `Fetch refs/loreley/* from the clone in which it ran, ${START_OVER}.`,
      "missing-commit",
    );
  }
  await Promise.all(commits.map((commit) => keeper.keep(commit)));
}
