// A challenger's last word may come after the search. A gain that it refutes then is worth one more call.
import { type ProofOptions, ProofStopped, UserError } from "../../contract";
import { dueMend, mendsOf } from "../../search";
import { isRunning } from "../../store";
import type { ExperimentWatch } from "../../views";
import { startRun } from "../run";

export interface FinishOptions extends ProofOptions {
  /** The folder that holds `dist/`. */
  readonly packageDir: string;
}

/** Runs the one job that mends the best refuted candidate, or that was stopped doing so. False when there is none. */
export async function mendRefuted(watch: ExperimentWatch, options: FinishOptions): Promise<boolean> {
  const { experiment, state } = watch;
  const { packageDir, env, askModel, signal, onProgress } = options;
  const standings = watch.standings();
  const plans = state.jobs.map(({ plan }) => plan);
  const isBegun = state.jobs.some(({ plan, ingestion }) => !ingestion && mendsOf(plan).length > 0);
  const isDue = isBegun || (standings && dueMend(standings, plans));
  // A run that is going on mends by itself.
  if (!isDue || isRunning(experiment) || watch.status().spend.usd >= (experiment.config.budget.usd ?? Infinity))
    return false;

  onProgress?.("Having an agent mend what the challenger has refuted");
  try {
    const run = await startRun(experiment, {
      packageDir,
      env,
      askModel,
      processes: 1,
      onlyAdditions: true,
      mends: true,
    });
    const stop = (): void => run.request({ kind: "stop", now: true });
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    await run.done.finally(() => signal?.removeEventListener("abort", stop));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    onProgress?.(`It stays refuted: ${error.problem}`);
  }
  if (signal?.aborted) throw new ProofStopped("Interrupted while mending.", "Finish again to go on.");
  await watch.refresh();
  return true;
}
