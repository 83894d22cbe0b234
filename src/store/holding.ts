import { type Experiment, UserError } from "../contract";
import { folderDisk } from "./disk";
import { type Holder, type Lock, type LockPurpose, takeLock } from "./lock";
import { Store } from "./store";

export class HeldError extends UserError {
  constructor(
    name: string,
    readonly holder: Holder,
  ) {
    super(
      `The experiment "${name}" is ${holder.purpose === "run" ? "already running" : "being changed"} in process ${holder.pid}.`,
      holder.purpose === "run"
        ? "Follow it with `loreley status`, or end it with `loreley stop`."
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
  const lock = await lockExperiment(experiment, purpose);
  try {
    const store = await Store.open(folderDisk(experiment.workspace.stateDir), { ensureFolder: lock.restore });
    try {
      return await use(store, lock);
    } finally {
      await store.close();
    }
  } finally {
    lock.release();
  }
}
