// A window of the editor claims the work that it hosts, and takes the claim back when that work ends. So a claim
// whose process has gone tells of work that was cut short, which the results cannot: they only say "stopped".
import { join } from "node:path";
import type { Experiment, Work } from "../../contract";
import { addClaim, listFolder, liveClaims, removeClaim } from "../../host";
import { writeError } from "../files";

function folderOf({ workspace }: Experiment): string {
  return join(workspace.stateDir, "hosted");
}

/** Gives the function to call when the work has ended. */
export function noteHosted(experiment: Experiment, work: Work): () => void {
  try {
    const claim = addClaim(folderOf(experiment), work);
    return () => removeClaim(claim);
  } catch (error) {
    throw writeError(experiment.workspace.stateDir, error);
  }
}

/** The work that ended with its window, if any. It is told only once. */
export function takeInterrupted(experiment: Experiment): Work | null {
  const dir = folderOf(experiment);
  const names = listFolder(dir);
  const live = liveClaims(dir, { sweep: false }).map(({ path }) => path);
  // A claim that was taken back between the two looks is not in the second listing.
  const dead = listFolder(dir).filter((name) => names.includes(name) && !live.includes(join(dir, name)));
  if (dead.length === 0) return null;
  liveClaims(dir, { sweep: true });
  return dead.some((name) => name.endsWith(".optimize")) ? "optimize" : "run";
}
