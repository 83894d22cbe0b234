import { judgeSavings, readsAClock } from "../../../evaluation";
import { at } from "../../../search";
import type { ProofCheck } from "./check";

export const ownClockCheck: ProofCheck = {
  name: "own-clock",
  async run({ experiment: { config, workspace }, root, rounds, editsCode }) {
    if (!editsCode || !(await readsAClock(workspace.top, root.commit))) return null;
    const pairs = rounds.map((round) => ({ reference: round.root, candidate: round.candidate.metrics }));
    return judgeSavings(config.search.objectives, at(rounds, 0).candidate.units, pairs);
  },
};
