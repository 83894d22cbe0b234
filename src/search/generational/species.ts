import { at, mean } from "../arrays";
import type { GeneSpace } from "../genes/types";
import type { SpeciesSettings } from "../settings";
import { compatibilityDistance } from "./distance";
import type { Ranked } from "./ranking";
import type { Species } from "./saved";

const PROTECTED_SPECIES = 2;

/** Limits the comparisons for each member. At this limit, a member that fits no species joins the nearest one. */
const MAX_SPECIES = 100;

export interface Group {
  readonly species: Species;
  /** Best first. */
  readonly members: readonly Ranked[];
}

/** Each member joins the nearest species within the threshold, or founds one. The fittest species comes first. */
export function speciate(
  ranked: readonly Ranked[],
  known: readonly Species[],
  space: GeneSpace,
  threshold: number,
): Group[] {
  const all = [...known];
  const members = new Map<Species, Ranked[]>();
  for (const entry of ranked) {
    const { genome } = entry.member;
    const distances = all.map(({ representative }) => compatibilityDistance(space, genome, representative));
    const least = Math.min(...distances);
    const founds = least >= threshold && all.length < MAX_SPECIES;
    if (founds) all.push({ representative: genome, peak: [], staleGenerations: 0 });
    const species = at(all, founds ? all.length - 1 : distances.indexOf(least));
    const list = members.get(species) ?? [];
    list.push(entry);
    members.set(species, list);
  }
  return [...members].map(([species, list]) => ({ species: aged(species, list), members: list }));
}

/** The species that may breed. One without a measured member dies, so none may be left. */
export function survivors(groups: readonly Group[], { staleGenerations }: SpeciesSettings): Group[] {
  return groups
    .filter(({ members }) => at(members, 0).result.scores !== null)
    .filter(({ species }, place) => place < PROTECTED_SPECIES || species.staleGenerations < staleGenerations);
}

/** NEAT's fitness sharing: the members' mean fitness, so that a large species gets no more places for its size. */
export function sharedFitness({ members }: Group): number {
  return mean(members.map(({ fitness }) => fitness));
}

function aged(species: Species, members: readonly Ranked[]): Species {
  const peak = members.reduce(
    (best, { result }) => result.scores?.map((score, axis) => Math.max(score, best[axis] ?? score)) ?? best,
    species.peak,
  );
  const improved = peak.some((score, axis) => score !== species.peak[axis]);
  return {
    representative: at(members, 0).member.genome,
    peak,
    staleGenerations: improved ? 0 : species.staleGenerations + 1,
  };
}
