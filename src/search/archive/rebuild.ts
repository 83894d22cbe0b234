import type { SearchSettings } from "../settings";
import type { SearchHistory } from "../strategy";
import { Archive } from "./archive";
import type { StoredIsland } from "./island-state";

/** Every configured island made anew from all of its valid trials. One without a result yet starts its warm-up. */
export function rebuildIslands(settings: SearchSettings, history: SearchHistory): StoredIsland[] {
  const started = new Set(history.trials.filter(({ outcome }) => outcome?.valid).map(({ plan }) => plan.island));
  return Archive.restore(settings, { ...history, islands: [] }).islands.map((island) => {
    if (started.has(island.id)) island.fitEarly();
    return island.snapshot();
  });
}
