import { at, mean } from "../arrays";
import { diversity } from "./distance";
import { type BreedingContext, canBreed, memberFrom } from "./founders";
import { improvementRate, medianScores, mergedFront } from "./improvement";
import { isMeasured, type Measured } from "./ledger";
import { type Ranked, rank } from "./ranking";
import type { GenerationReport, Population } from "./saved";
import { type Group, speciate } from "./species";

/** A finished generation, ranked and summarised: all that is needed to breed the next one. */
export interface Review {
  readonly ranked: readonly Ranked[];
  /** Empty without speciation. */
  readonly groups: readonly Group[];
  /** The best of this generation and of all before it. */
  readonly front: readonly Measured[];
  readonly origin: readonly number[] | null;
  readonly guests: readonly number[];
  readonly report: GenerationReport;
}

/** Every member must have its result. The user's commits that arrived meanwhile compete with them. */
export function reviewGeneration(island: string, population: Population, context: BreedingContext): Review {
  const { settings, ledger } = context;
  const { generation, members, eliteCount } = population;
  const added = ledger.addedOn(island);
  const newcomers = added
    .filter((result) => !population.guests.includes(result.ordinal) && canBreed(result, settings))
    .map((result) => memberFrom(result, generation, context));
  const ranked = rank(
    [...members, ...newcomers].map((member) => {
      const result = ledger.resultOf(member);
      if (!result) throw new RangeError(`Generation ${generation} of ${island} is not finished`);
      return { member, result };
    }),
  );
  const { species } = settings.generational;
  const groups = species ? speciate(ranked, population.species, settings.genes, species.threshold) : [];

  const measured = ranked.map(({ result }) => result).filter(isMeasured);
  const before = population.front.map((ordinal) => ledger.resultAt(ordinal)).filter(isMeasured);
  const front = mergedFront(before, measured);
  const firstScores = measured.map(({ scores }) => at(scores, 0));
  const inOwnSign = (score: number): number => (at(settings.objectives, 0).direction === "max" ? score : 0 - score);
  const firstSuccess = generation > 0 && measured.length > 0;
  const report: GenerationReport = {
    generation,
    best: measured.length > 0 ? inOwnSign(Math.max(...firstScores)) : null,
    mean: measured.length > 0 ? inOwnSign(mean(firstScores)) : null,
    improvementRate: population.origin
      ? improvementRate(scoresOf(before), scoresOf(front), population.origin)
      : Number(firstSuccess),
    diversity: diversity(
      settings.genes,
      members.map(({ genome }) => genome),
    ),
    eliteCount,
    species: Math.max(1, groups.length),
  };
  const origin = population.origin ?? medianScores(scoresOf(measured));
  return { ranked, groups, front, origin, guests: added.map(({ ordinal }) => ordinal), report };
}

function scoresOf(results: readonly Measured[]): (readonly number[])[] {
  return results.map(({ scores }) => scores);
}
