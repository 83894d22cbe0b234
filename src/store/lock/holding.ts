import { join } from "node:path";
import { type Experiment, UserError } from "../../contract";
import { folderDisk } from "../disk";
import { adoptCopy } from "../home/adopt";
import { followWithCopy } from "../home/copy";
import { ARMS_FOLDER } from "../outcomes/entries";
import { ArmsJournal } from "../outcomes/journal";
import { Store } from "../store";
import { type Holder, type Lock, type LockPurpose, takeLock } from "./lock";

export class HeldError extends UserError {
  constructor(
    name: string,
    readonly holder: Holder,
  ) {
    super(
      `The experiment "${name}" is ${holder.purpose === "run" ? "already running" : "being changed"} in process ${holder.pid}.`,
      holder.purpose === "run"
        ? "Follow it with `loreley attach`, or end it with `loreley stop`."
        : "Try again in a moment.",
      "held",
    );
  }
}

export async function lockExperiment({ config, workspace }: Experiment, purpose: LockPurpose): Promise<Lock> {
  const lock = await takeLock(workspace.stateDir, purpose);
  if ("heldBy" in lock) throw new HeldError(config.name, lock.heldBy);
  return lock;
}

/** Lends the store to its one writer. Throws `HeldError` when another process has it. */
export async function withStore<T>(
  experiment: Experiment,
  purpose: LockPurpose,
  use: (store: Store, lock: Lock) => Promise<T>,
): Promise<T> {
  const { workspace } = experiment;
  const lock = await lockExperiment(experiment, purpose);
  try {
    await adoptCopy(workspace, "");
    const store = await Store.open(folderDisk(workspace.stateDir), { assertHeld: lock.assertHeld });
    const copy = await followWithCopy(workspace, "");
    try {
      return await use(store, lock);
    } finally {
      await store.close().finally(copy.end);
    }
  } finally {
    lock.release();
  }
}

export async function lockArms({ config, workspace }: Experiment): Promise<Lock> {
  const lock = await takeLock(join(workspace.stateDir, ARMS_FOLDER), "run");
  if (!("heldBy" in lock)) return lock;
  throw new UserError(
    `The experiment "${config.name}" is already served by process ${lock.heldBy.pid}.`,
    "Use that server, or end it first.",
    "held",
  );
}

export interface HeldJournal {
  readonly journal: ArmsJournal;
  /** Closes the journal and frees its lock. */
  release(): Promise<void>;
}

/** Gives the arms and outcomes to their one writer. */
export async function holdArmsJournal(experiment: Experiment): Promise<HeldJournal> {
  const { workspace } = experiment;
  const lock = await lockArms(experiment);
  try {
    await adoptCopy(workspace, ARMS_FOLDER);
    const journal = await ArmsJournal.open(folderDisk(join(workspace.stateDir, ARMS_FOLDER)));
    const copy = await followWithCopy(workspace, ARMS_FOLDER);
    return { journal, release: () => journal.close().then(copy.end).finally(lock.release) };
  } catch (error) {
    lock.release();
    throw error;
  }
}
