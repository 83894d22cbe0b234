import { at, toScores } from "../../api";
import type { FrontMember, Status } from "../../contract";

/** A longer list would push the islands out of sight. */
const MAX_HIGHLIGHTS = 5;

/**
 * Picks the few members of a long front that the side bar lists, in the front's order. Neighbours are nearly alike, so
 * it takes the best, the first and last of those that are nowhere worse than the baseline, the verified ones, and an
 * even spread.
 */
export function highlights(
  front: readonly FrontMember[],
  { objectives, baseline }: Pick<Status, "objectives" | "baseline">,
): FrontMember[] {
  const floor = toScores(objectives, baseline);
  const lossless = front.filter((member) =>
    toScores(objectives, member.objectives).every((score, axis) => score >= at(floor, axis)),
  );
  const verified = front.filter(({ verdict }) => verdict === "improved" || verdict === "trade-off");
  const spread = [1, 0.5, 0.25, 0.75].map((share) => front[Math.round(share * (front.length - 1))]);
  const wanted = [front[0], lossless[0], lossless.at(-1), ...verified, ...spread, ...front.slice(0, MAX_HIGHLIGHTS)];
  const chosen = new Set([...new Set(wanted.filter((member) => member !== undefined))].slice(0, MAX_HIGHLIGHTS));
  return front.filter((member) => chosen.has(member));
}
