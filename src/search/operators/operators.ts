import type { SearchSettings } from "../settings";
import type { SearchHistory } from "../strategy";
import { agentOperators } from "./agent";
import { geneOperators } from "./genes";
import { graftOperators } from "./graft";
import { mergeOperators } from "./merge";
import { mixOperators } from "./mix";
import type { Operator } from "./operator";
import { remeasureOperator } from "./remeasure";

/** Every operator that the config allows. Follow-ups are asked in this order. */
export function createOperators(settings: SearchSettings, history: SearchHistory): Operator[] {
  return [
    ...agentOperators(settings),
    ...geneOperators(settings, history),
    ...graftOperators(settings),
    ...mergeOperators(settings),
    remeasureOperator(),
    ...mixOperators(settings),
  ];
}
