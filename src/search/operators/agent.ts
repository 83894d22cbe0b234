import type { SearchSettings } from "../settings";
import type { Operator } from "./operator";

/** One operator for each agent. Each job gets the next idea, so that jobs that run together differ. */
export function agentOperators({ agents }: SearchSettings): Operator[] {
  return agents.map((agent, place) => {
    let ideas = 0;
    return {
      name: agent,
      // The agents take turns.
      warmUp: () => (ideas % agents.length === place ? { kind: "agent", agent, idea: ideas } : null),
      vary: () => ({ kind: "agent", agent, idea: ideas }),
      notePlanned(_, { variation }) {
        if (variation.kind === "agent" && variation.idea !== null) ideas++;
      },
    };
  });
}
