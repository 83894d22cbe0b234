// Notices when the search has stopped finding anything.

import type { Config } from "../../contract";
import { ROOT_ORDINAL, type Standings, traitsOf } from "../../search";
import { effectsOf, type State, surelyGains } from "../../store";
import type { RunLog } from "../run-log";

/** The tries without a gain after which the user is told. Gene values are cheaper to try, and gain more rarely. */
const STALL_TRIES = { agents: 12, genes: 100 };
const STALLED = "The search has stalled";

/**
 * The agent calls and gene values that have been tried since the newest one that the front owes something to. Under
 * noise, an edit counts only if its gain is sure.
 */
export function triesWithoutGain({ jobs }: State, standings: Standings): number {
  const members = standings.front().map(({ commit }) => standings.factOf(commit));
  const edits = [...new Set(members.flatMap((fact) => fact.edits))].sort((a, b) => b - a);
  const edit = edits.find((job) => !standings.isNoisy || surelyGains(standings, effectsOf(standings, job)));
  const newest = members.reduce((job, { tuning }) => Math.max(job, tuning ?? job), edit ?? ROOT_ORDINAL);
  return jobs.slice(newest + 1).filter(({ plan, ingestion }) => ingestion && traitsOf(plan).role === "variation")
    .length;
}

/** Gives the notice, or takes it back after a gain. For a job that has just been ingested. */
export function noteStall(ordinal: number, config: Config, state: State, standings: Standings, log: RunLog): void {
  const limit = STALL_TRIES[config.agents.length > 0 ? "agents" : "genes"];
  // Jobs of gene values can be very quick, so the front is not ranked after each.
  if (config.patience !== null || config.evaluator.records || ordinal % Math.ceil(limit / 12) !== 0) return;
  if (triesWithoutGain(state, standings) < limit) log.retract(STALLED);
  else
    log.warn(`${STALLED}: ${limit} tries in a row have gained nothing. "budget.patience" ends a run at such a point.`);
}
