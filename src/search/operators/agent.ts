import type { SearchSettings } from "../settings";
import type { SearchHistory } from "../strategy";
import type { Operator } from "./operator";

/** One operator for each agent. A job that starts from the root gets the next idea, so that such jobs differ. */
export function agentOperators({ agents }: SearchSettings, { root }: SearchHistory): Operator[] {
  return agents.map((agent, place) => {
    let ideas = 0;
    return {
      name: agent,
      // The agents take turns.
      warmUp: () => (ideas % agents.length === place ? { kind: "agent", agent, idea: ideas } : null),
      vary: (_, { base }) => ({ kind: "agent", agent, idea: base.commit === root.commit ? ideas : null }),
      notePlanned(_, { variation }) {
        if (variation.kind === "agent" && variation.idea !== null) ideas++;
      },
    };
  });
}
