import { restoreGenerational } from "./generational/strategy";
import { MapElites } from "./map-elites/strategy";
import type { SearchSettings } from "./settings";
import type { SearchHistory, Strategy } from "./strategy";

/** The configured strategy, ready to go on from where its history ends. */
export function createStrategy(settings: SearchSettings, history: SearchHistory): Strategy {
  if (settings.strategy === "generational") return restoreGenerational(settings, history);
  return new MapElites(settings, history);
}
