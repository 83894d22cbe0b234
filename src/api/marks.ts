// The user's own judgements of edits and candidates. Each is stored as a check, whether or not a run is going on.

import { type CheckFact, type Mark, UserError } from "../contract";
import { requireStarted } from "../git";
import { shortHash } from "../present";
import { BANNED, CONTINUED, NO_FACTS, PINNED, STRUCK_OUT } from "../search";
import { submitRequest } from "../store";
import type { ExperimentWatch } from "../views";

/** Rules an edit out, with every candidate that holds it. */
export async function strikeOut(watch: ExperimentWatch, job: number, isUndone: boolean): Promise<void> {
  const edit = requireStarted(watch.experiment, watch.standings()).edits.find((one) => one.job === job);
  if (!edit) {
    const remedy = "Choose a finished entry of the notebook. To rule out any other idea, give the agents a hint.";
    throw new UserError(`Job ${job} has made no edit.`, remedy, "bad-call");
  }
  await store(watch, { commit: edit.commit, name: STRUCK_OUT, result: isUndone ? "not-run" : "failed", edit: job });
}

export async function markCandidate(
  watch: ExperimentWatch,
  commit: string,
  mark: Mark,
  isUndone: boolean,
): Promise<void> {
  const standings = requireStarted(watch.experiment, watch.standings());
  const refuse = (problem: string, remedy = "Choose one of the elites."): UserError =>
    new UserError(problem, remedy, "bad-call");
  if (!standings.of(commit)) throw refuse(`${shortHash(commit)} is no candidate of the search.`);
  if (mark === "ban") {
    if (commit === standings.root.commit) throw refuse("The root cannot be banned.");
    return store(watch, { commit, name: BANNED, result: isUndone ? "not-run" : "failed" });
  }
  if (standings.settings.strategy === "generational") {
    throw refuse("The generational strategy chooses its own parents.", 'Put the values into "startFrom" instead.');
  }
  if (!isUndone && !standings.candidate(commit)) throw refuse(`${shortHash(commit)} has failed, or is ruled out.`);
  const asked = mark === "pin" ? { name: PINNED } : { name: CONTINUED, job: watch.state.jobs.length };
  return store(watch, { commit, result: isUndone ? "not-run" : "passed", ...asked });
}

/** With no terms, the check holds whatever the config becomes. */
async function store(
  { experiment }: ExperimentWatch,
  fields: Pick<CheckFact, "commit" | "name" | "result"> & Partial<CheckFact>,
): Promise<void> {
  const check = { detail: null, ran: null, job: null, timeMs: Date.now(), terms: {}, ...fields };
  await submitRequest(experiment, { kind: "facts", facts: { ...NO_FACTS, checks: [check] } });
}
