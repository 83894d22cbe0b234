import { at } from "../arrays";
import { genomeKey } from "./encode";
import { isCompound, joinParts, partsOf } from "./parts";
import type { GeneSlot, GeneSpace, GeneValue, Genome, Scalar } from "./types";

/** A gene, one key of a map or one option of flags, with its values in two genomes. */
export interface ValueChange {
  readonly slot: GeneSlot;
  /** Null for a whole gene. */
  readonly part: string | null;
  readonly before: GeneValue;
  readonly after: GeneValue;
}

export function valueChanges(space: GeneSpace, from: Genome, to: Genome): ValueChange[] {
  return space
    .flatMap((slot, place): ValueChange[] => {
      const [before, after] = [at(from, place), at(to, place)];
      if (!isCompound(slot.gene)) return [{ slot, part: null, before, after }];
      return partsOf(slot.gene).map(({ name, of }) => ({
        slot,
        part: name,
        before: of(before) ?? "",
        after: of(after) ?? "",
      }));
    })
    .filter(({ before, after }) => genomeKey([before]) !== genomeKey([after]));
}

/** The genome with these changes made, and no others. */
export function withChanges(space: GeneSpace, genome: Genome, changes: readonly ValueChange[]): Genome {
  return space.map((slot, place) => {
    const value = at(genome, place);
    const made = new Map(changes.filter((change) => change.slot === slot).map(({ part, after }) => [part, after]));
    if (made.size === 0 || !isCompound(slot.gene)) return made.get(null) ?? value;
    return joinParts(slot.gene, ({ name, of }) => (made.has(name) ? made.get(name) : of(value)) as Scalar);
  });
}
