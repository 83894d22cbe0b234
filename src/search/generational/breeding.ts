import { at } from "../arrays";
import { dominates } from "../pareto";
import { Random } from "../random";
import { allocate, eliteAllowance } from "./allocation";
import { type BreedingContext, lawful, memberFrom, migrationsDue, randomMembers } from "./founders";
import type { Measured } from "./ledger";
import { breedSlot, type Child, growStructure, type Slot } from "./offspring";
import { type Ranked, rank } from "./ranking";
import type { Review } from "./review";
import type { Member, Population, Species } from "./saved";
import { sharedFitness, survivors } from "./species";

/** Another island, whose front can supply migrants. */
export interface Donor {
  readonly island: string;
  readonly front: readonly Measured[];
}

/** Members that breed with each other: one species, or the whole population. */
interface ParentGroup {
  /** Best first. */
  readonly pool: readonly Ranked[];
  /** The places that they and their children get in the next generation. */
  readonly allowance: number;
  readonly species: Species | null;
}

interface Migrant {
  readonly island: string;
  readonly mate: Ranked;
}

export function nextPopulation(
  island: string,
  previous: Population,
  review: Review,
  donors: readonly Donor[],
  context: BreedingContext,
): Population {
  const { settings, ledger, registry } = context;
  const generation = previous.generation + 1;
  const random = new Random(settings.seed, "breeding", island, generation);
  const parentGroups = chooseParentGroups(review, previous.generation, context);
  const migrants = chooseMigrants(island, previous, review, donors, context, random);

  const elites: Member[] = [];
  const slots: Slot[] = [];
  for (const { pool, allowance } of parentGroups) {
    const kept = distinctMeasured(pool).slice(0, eliteAllowance(allowance, settings.generational.elitism));
    elites.push(...kept.map(({ member, result }) => ({ ...member, ordinal: result.ordinal })));
    for (let place = kept.length; place < allowance; place++) {
      const migrant = migrants[slots.length]?.mate ?? null;
      slots.push({ pool, migrant, breedSeed: drawSeed(random), structureSeed: drawSeed(random) });
    }
  }
  const firstPass = slots.map((slot) => breedSlot(slot, settings));
  const children = growStructure(slots, firstPass, settings, registry).map((child, place) =>
    toMember(
      { ...child, genome: lawful(child.genome, context, random) },
      generation,
      migrants[place]?.island ?? null,
      context,
    ),
  );
  const members =
    parentGroups.length > 0
      ? [...elites, ...children]
      : randomMembers(settings.generational.population, generation, context, random);
  return {
    generation,
    members,
    eliteCount: elites.length,
    species: parentGroups.flatMap(({ species }) => species ?? []),
    front: review.front.map(({ ordinal }) => ordinal),
    origin: review.origin,
    idleGenerations: members.every((member) => ledger.resultOf(member)) ? previous.idleGenerations + 1 : 0,
    migrations: migrationsDue(island, context),
    guests: review.guests,
  };
}

/** Empty when nothing has ever been measured; the next generation is then random. */
function chooseParentGroups(
  { ranked, groups, front }: Review,
  generation: number,
  context: BreedingContext,
): ParentGroup[] {
  const { population, species } = context.settings.generational;
  const everyone = (pool: readonly Ranked[]): ParentGroup[] => [{ pool, allowance: population, species: null }];
  const leader = at(ranked, 0).result;
  if (leader.scores === null) {
    // Every member failed. Breed from the best of earlier generations, or else from those nearest to the constraints.
    const bestEver = rank(front.map((result) => ({ member: memberFrom(result, generation, context), result })));
    if (bestEver.length > 0) return everyone(bestEver);
    return leader.violation < Infinity ? everyone(ranked) : [];
  }
  if (!species) return everyone(ranked);
  const living = survivors(groups, species);
  return allocate(living.map(sharedFitness), population, species.minSize)
    .map((allowance, index) => ({ pool: at(living, index).members, allowance, species: at(living, index).species }))
    .filter(({ allowance }) => allowance > 0);
}

/** The donors take turns. A migrant is one of its donor's best that the island does not hold already. */
function chooseMigrants(
  island: string,
  previous: Population,
  { ranked }: Review,
  donors: readonly Donor[],
  context: BreedingContext,
  random: Random,
): Migrant[] {
  const held = new Set(ranked.map(({ result }) => result.ordinal));
  const offers = donors
    .map((donor) => ({ ...donor, front: donor.front.filter(({ ordinal, commit }) => commit && !held.has(ordinal)) }))
    .filter(({ front }) => front.length > 0);
  if (offers.length === 0) return [];
  const due = Math.min(migrationsDue(island, context) - previous.migrations, ranked.length >> 1);
  return Array.from({ length: Math.max(0, due) }, (_, turn) => {
    const donor = at(offers, (previous.migrations + turn) % offers.length);
    const result = random.pick(donor.front);
    const member = memberFrom(result, previous.generation, context);
    // A child takes its graph's structure from the fitter parent, so the migrant needs a fitness on this island.
    const betters = ranked.filter(({ result: { scores } }) => scores && dominates(scores, result.scores, 0));
    return { island: donor.island, mate: { member, result, fitness: 1 - betters.length / ranked.length } };
  });
}

function distinctMeasured(pool: readonly Ranked[]): Ranked[] {
  const seen = new Set<number>();
  return pool.filter(({ result }) => result.scores !== null && seen.size < seen.add(result.ordinal).size);
}

function toMember(child: Child, generation: number, donorIsland: string | null, { ledger }: BreedingContext): Member {
  const { genome, parent, mate } = child;
  const parents = mate ? [parent, mate] : [parent];
  const twin = parents.find(({ member }) => ledger.keyOf(member.genome) === ledger.keyOf(genome));
  return {
    genome,
    generation,
    parents: [...new Set(parents.flatMap(({ result }) => result.commit ?? []))],
    base: parent.result.commit,
    mate: mate?.result.commit ?? null,
    donorIsland,
    operator: mate ? "crossover" : "mutation",
    ordinal: twin?.result.ordinal ?? null,
  };
}

function drawSeed(random: Random): number {
  return random.int(0, Number.MAX_SAFE_INTEGER);
}
