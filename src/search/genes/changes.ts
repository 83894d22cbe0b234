import { at } from "../arrays";
import { genomeKey } from "./encode";
import { isCompound, partsOf } from "./parts";
import type { GeneSlot, GeneSpace, GeneValue, Genome } from "./types";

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
