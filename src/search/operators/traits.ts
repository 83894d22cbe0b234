import type { Genome } from "../genes/types";
import type { Plan } from "../trial";

/** What the rest of Loreley needs to know of a job, whichever way it varies its base. */
export interface Traits {
  /**
   * A "variation" tries something new on its base. A "graft", "remeasure" or "challenge" follows up on what was found.
   * An "addition" comes from the user, and waits for neither the budget nor other jobs.
   */
  readonly role: "variation" | "graft" | "remeasure" | "challenge" | "addition";
  /** The agent that it calls. */
  readonly agent: string | null;
  /** The genes that it writes, where the plan says. */
  readonly genome: Genome | null;
  /** The edits that it adds to its base. */
  readonly edits: readonly number[];
  /** The commits that it reads, apart from those of its edits. */
  readonly commits: readonly string[];
}

export function traitsOf({ variation, base }: Plan): Traits {
  const plain = { agent: null, genome: null, edits: [], commits: [base] };
  switch (variation.kind) {
    case "genes":
      return { ...plain, role: "variation", genome: variation.genome };
    case "agent":
      return { ...plain, role: "variation", agent: variation.agent };
    case "graft":
      return { ...plain, role: "graft", edits: variation.edits };
    case "remeasure":
      return { ...plain, role: "remeasure" };
    case "challenge":
      return { ...plain, role: "challenge", agent: variation.agent };
    case "commit":
      return { ...plain, role: "addition", commits: [base, variation.commit] };
  }
}
