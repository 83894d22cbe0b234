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
  const { config } = experiment;
  const { spend } = watch.status();
  const standings = watch.standings();
  const plans = state.jobs.map(({ plan }) => plan);
  const open = state.jobs.filter(({ ingestion }) => !ingestion);
  // A run would take up a stopped search's jobs too, and one that is going on mends by itself.
  const isDue =
    open.length > 0 ? open.every(({ plan }) => mendsOf(plan).length > 0) : standings && dueMend(standings, plans);
  if (!isDue || isRunning(experiment) || spend.usd >= (config.budget.usd ?? Infinity)) return false;

  const more = open.length > 0 ? 0 : 1;
  const budget = { ...config.budget, jobs: plans.length + more, agentCalls: spend.agentCalls + more, minutes: null };
  const { packageDir, env, askModel, signal, onProgress } = options;
  onProgress?.("Having an agent mend what the challenger has refuted");
  try {
    const oneJob = { ...experiment, config: { ...config, budget, patience: null } };
    const run = await startRun(oneJob, { packageDir, env, askModel, processes: 1 });
    const stop = (): void => run.request({ kind: "stop", now: true });
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    const status = await run.done.finally(() => signal?.removeEventListener("abort", stop));
    if (status.state !== "finished") throw new ProofStopped("Interrupted while mending.", "Finish again to go on.");
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof ProofStopped) throw error;
    onProgress?.(`It stays refuted: ${error.problem}`);
  }
  await watch.refresh();
  return true;
}
