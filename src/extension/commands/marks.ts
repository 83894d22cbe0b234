// The user's own judgements of edits and candidates.
import { markCandidate, strikeOut } from "../../api";
import { type Mark, UserError } from "../../contract";
import { entryOutcome, markedText, struckOutText } from "../../present";
import { nameOf } from "../describe";
import { acknowledge } from "../messages";
import { choose } from "../questions";
import { type Call, candidateOf, ordinalOf, resultsOf } from "./call";

export function marking(mark: Mark, title: string): (call: Call) => Promise<void> {
  return async (call) => {
    const { watch, commit, name } = await candidateOf(call, title);
    await markCandidate(watch, commit, mark, false);
    acknowledge(markedText(mark, name, false));
  };
}

/** Only the row of a candidate with that mark offers this. */
export function unmarking(mark: Mark): (call: Call) => Promise<void> {
  return async (call) => {
    const results = await resultsOf(call);
    const { commit = "" } = call.target;
    await markCandidate(results.watch, commit, mark, true);
    acknowledge(markedText(mark, nameOf({ commit, ordinal: ordinalOf(results, commit) }), true));
  };
}

export function striking(isUndone: boolean, title: string): (call: Call) => Promise<void> {
  return async (call) => {
    const { watch, status } = await resultsOf(call);
    const entries = watch.notebook().filter(({ commit, state }) => commit && (state === "struck-out") === isUndone);
    if (entries.length === 0) {
      const problem = isUndone ? "No idea is struck out." : "The notebook has no edit to strike out.";
      throw new UserError(problem, "The side bar lists its entries under Notebook.", "bad-call");
    }
    const choices = entries.toReversed().map((entry) => ({
      value: entry.job,
      label: `#${entry.job} ${entry.idea}`,
      description: entryOutcome(entry, status.baseline),
    }));
    const job = call.target.ordinal ?? (await choose(title, "Choose an idea", choices));
    await strikeOut(watch, job, isUndone);
    acknowledge(struckOutText(job, isUndone));
  };
}
