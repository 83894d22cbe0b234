// A detached process holds the run lock only while it searches, and has nobody to print its result to. So it keeps a
// folder of its own, with a claim, its log, and a record of what it does and how it ended.
import { existsSync, mkdirSync, openSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Detached, type DetachedRecord, detachedSchema, type Experiment, type Work } from "../../contract";
import { removeTree } from "../../host";
import { folderDisk, replaceFile } from "../disk";
import { writeError } from "../files";
import { HeldError } from "./holding";
import { runHolders, takeLock } from "./lock";

const RECORD_FILE = "record.json";
const LOG_FILE = "output.log";
const STOP_FILE = "stop";
/** A night adds about one megabyte. */
const MAX_LOG_BYTES = 10_000_000;
const POLL_MS = 200;

export interface DetachedHold {
  /** Aborts when a front end asks for a stop. */
  readonly stopSignal: AbortSignal;
  noteStep(step: string): void;
  /** Records how the work ended, and lets go. */
  end(end: NonNullable<DetachedRecord["end"]>): Promise<void>;
}

function folderOf({ workspace }: Experiment): string {
  return join(workspace.stateDir, "detached");
}

/** Null when there was none. The record is only a notice, so one that cannot be read counts as none. */
export function readDetached(experiment: Experiment): Detached | null {
  const dir = folderOf(experiment);
  // The end is recorded before the claim goes, so in this order an ending process never seems killed.
  const holders = runHolders(dir);
  const bytes = folderDisk(dir).read(RECORD_FILE);
  const record = bytes && detachedSchema.safeParse(parseJson(bytes.toString())).data;
  if (!record) return null;
  const isLive = [...holders, ...runHolders(dir)].some(({ id }) => id === record.id);
  return { ...record, isLive, log: detachedLog(experiment) };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** Throws while a detached process works on the experiment, be it searching or proving. */
export function assertNotDetached(experiment: Experiment): void {
  const [holder] = runHolders(folderOf(experiment));
  if (holder) throw new HeldError(experiment.config.name, holder);
}

/** Throws while any process runs the experiment, or a detached one proves its result. */
export function assertIdle(experiment: Experiment): void {
  const [holder] = runHolders(experiment.workspace.stateDir);
  if (holder) throw new HeldError(experiment.config.name, holder);
  assertNotDetached(experiment);
}

/** A later run or proof makes the record's result stale. */
export function forgetDetached(experiment: Experiment): void {
  if (runHolders(folderOf(experiment)).length === 0) removeTree(join(folderOf(experiment), RECORD_FILE));
}

export function detachedLog(experiment: Experiment): string {
  return join(folderOf(experiment), LOG_FILE);
}

/** Gives a file descriptor that appends. */
export function openDetachedLog(experiment: Experiment): number {
  const path = detachedLog(experiment);
  try {
    mkdirSync(folderOf(experiment), { recursive: true });
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) removeTree(path);
    return openSync(path, "a");
  } catch (error) {
    throw writeError(folderOf(experiment), error);
  }
}

/** Makes this process the experiment's detached one. */
export async function holdDetached(experiment: Experiment, work: Work): Promise<DetachedHold> {
  const dir = folderOf(experiment);
  const lock = await takeLock(dir, "run");
  if ("heldBy" in lock) throw new HeldError(experiment.config.name, lock.heldBy);
  const start = { id: lock.id, work, pid: process.pid, step: null, end: null };
  const save = (record: DetachedRecord): Promise<void> =>
    replaceFile(folderDisk(dir), RECORD_FILE, Buffer.from(JSON.stringify(record)));
  removeTree(join(dir, STOP_FILE));
  await save(start);

  const stopping = new AbortController();
  const timer = setInterval(() => existsSync(join(dir, STOP_FILE)) && stopping.abort(), POLL_MS).unref();
  let saving = Promise.resolve();
  return {
    stopSignal: stopping.signal,
    noteStep(step) {
      // The proof must not fail for a line of progress. A full disk is reported by the store.
      saving = saving.then(() => save({ ...start, step })).catch(() => {});
    },
    async end(end) {
      clearInterval(timer);
      await saving.then(() => save({ ...start, end })).finally(lock.release);
    },
  };
}

/** Says whether there was a process to ask. A file, since Windows has no signal that a process can act on. */
export function askDetachedToStop(experiment: Experiment): boolean {
  if (!readDetached(experiment)?.isLive) return false;
  writeFileSync(join(folderOf(experiment), STOP_FILE), "");
  return true;
}
