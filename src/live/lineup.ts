// Which candidates are served after a run.
import { type Genome, genomeKey } from "../search";
import type { Lineup, Offer } from "../store";
import { establishedPlaces, type Policy } from "./arms";

/** Of the candidates that the search rates above the best but that never ran, this many become trials. */
const MAX_UNTRIED_ELITES = 2;

/** A candidate that passed its check, that the genes allow, and that nothing has refuted. */
export interface Contender {
  readonly offer: Offer;
  readonly genome: Genome;
  /** Null when the records say too little about it. */
  readonly score: number | null;
  /** False when its score is a guess from the records of other configurations. */
  readonly hasRun: boolean;
}

export interface Field {
  /** The best first, and then the others in the order in which they deserve a place. */
  readonly contenders: readonly Contender[];
  /** Null when it may not be served. */
  readonly root: Offer | null;
  /** The configurations that the evolution wants to learn about. */
  readonly trials: readonly Genome[];
}

/**
 * The best candidate is established, and so are the arm that leads in service and the root. Further places go to the
 * next candidates and to the other arms in turn. `incumbents` are the established arms, the leader first.
 */
export function nextLineup(
  { contenders, root, trials }: Field,
  incumbents: readonly Offer[],
  { maxArms, trialShare }: Pick<Policy, "maxArms" | "trialShare">,
): Omit<Lineup, "source"> {
  const [best, ...runnersUp] = contenders.filter(({ hasRun, score }) => hasRun && score !== null);
  const untried = contenders
    .filter(({ hasRun, score }) => !hasRun && score !== null && score > (best?.score ?? -Infinity))
    .slice(0, MAX_UNTRIED_ELITES);
  const byGenome = new Map(contenders.toReversed().map((contender) => [genomeKey(contender.genome), contender]));
  const planned = [...untried, ...trials.flatMap((genome) => byGenome.get(genomeKey(genome)) ?? [])];
  const waiting = (trialShare > 0 ? planned : []).map(({ offer }) => offer);

  const byCommit = new Map(
    [...contenders.map(({ offer }) => offer), ...(root ? [root] : [])].map((offer) => [offer.commit, offer]),
  );
  const [leader, ...others] = incumbents.flatMap(({ commit }) => byCommit.get(commit) ?? []);
  const places = waiting.length > 0 ? establishedPlaces(maxArms) : maxArms;
  const elites = runnersUp.slice(0, Math.ceil(places / 2) - 1).map(({ offer }) => offer);
  const chosen = distinct([best?.offer, leader, root, ...elites, ...others]).slice(0, places);
  // Between arms that do equally well in service, the sampler follows this order.
  const arms = distinct([best?.offer, ...byCommit.values()]).filter(({ id }) => chosen.some((arm) => arm.id === id));
  return { arms, waiting: distinct(waiting).filter((offer) => !arms.some(({ id }) => id === offer.id)) };
}

function distinct(offers: readonly (Offer | null | undefined)[]): Offer[] {
  return [...new Map(offers.flatMap((offer) => (offer ? [[offer.id, offer] as const] : []))).values()];
}
