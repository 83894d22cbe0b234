import { restoreGenerational } from "./generational/strategy";
import { MapElites } from "./map-elites/strategy";
import type { SearchSettings } from "./settings";
import { finishAtOnce, type Steps } from "./steps";
import type { SearchHistory, Strategy } from "./strategy";

/** The configured strategy, ready to go on from where its history ends. */
export function createStrategy(settings: SearchSettings, history: SearchHistory): Strategy {
  return finishAtOnce(restoreStrategy(settings, history));
}

/** The same in steps, for a history that may be long. */
export function restoreStrategy(settings: SearchSettings, history: SearchHistory): Steps<Strategy> {
  if (settings.strategy === "generational") return restoreGenerational(settings, history);
  return MapElites.restore(settings, history);
}
