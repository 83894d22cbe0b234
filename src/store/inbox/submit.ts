import { setTimeout as sleep } from "node:timers/promises";
import { type Experiment, type Request, UserError } from "../../contract";
import { askDetachedToStop, readDetached } from "../lock/detached";
import { HeldError, withStore } from "../lock/holding";
import { runHolders } from "../lock/lock";
import { openInbox, postLetter } from "./inbox";
import { drainInbox, isStored } from "./requests";

export const MAX_HINT_LENGTH = 2000;
const POLL_MS = 50;

export function isRunning({ workspace }: Experiment): boolean {
  return runHolders(workspace.stateDir).length > 0;
}

/**
 * Hands a request to the process that runs the experiment, and says whether there is one. With none, a hint, an
 * addition or a verdict is stored all the same, and a stop or a pause does nothing.
 */
export async function submitRequest(
  experiment: Experiment,
  request: Request,
): Promise<{ readonly isRunning: boolean }> {
  const { stateDir } = experiment.workspace;
  if (request.kind === "hint" && (request.text.trim() === "" || request.text.length > MAX_HINT_LENGTH)) {
    throw new UserError(
      `A hint must have 1 to ${MAX_HINT_LENGTH} characters.`,
      'Put longer guidance into the config\'s "goal".',
      "bad-call",
    );
  }
  const to = runHolders(stateDir).map(({ id }) => id);
  if (!isStored(request)) {
    if (to.length > 0) await postLetter(stateDir, { request, to });
    const isDetached = request.kind === "stop" && askDetachedToStop(experiment);
    return { isRunning: to.length > 0 || isDetached };
  }
  const id = await postLetter(stateDir, { request, to });
  // The run may end before it reads the request, so wait until the run or this process has stored it.
  const inbox = openInbox(stateDir);
  for (
    const deadline = Date.now() + 10_000;
    inbox.peek().some((letter) => letter.id === id) && Date.now() < deadline;
  ) {
    if (isRunning(experiment)) await sleep(POLL_MS);
    else await storeLetters(experiment);
  }
  return { isRunning: isRunning(experiment) };
}

/** Resolves when the runs that hold the experiment now have ended. */
export async function waitForEnd(experiment: Experiment): Promise<void> {
  const { workspace } = experiment;
  const detached = readDetached(experiment);
  const ids = runHolders(workspace.stateDir).map(({ id }) => id);
  while (runHolders(workspace.stateDir).some(({ id }) => ids.includes(id))) await sleep(POLL_MS);
  for (let now = detached; now?.isLive && now.id === detached?.id; now = readDetached(experiment)) await sleep(POLL_MS);
}

async function storeLetters(experiment: Experiment): Promise<void> {
  try {
    await withStore(experiment, "edit", (store) =>
      drainInbox(openInbox(experiment.workspace.stateDir), store, () => {}),
    );
  } catch (error) {
    // A run has started meanwhile, and reads the inbox itself.
    if (!(error instanceof HeldError)) throw error;
  }
}
