// Delta debugging (Zeller and Hildebrandt's ddmin) in the form that only removes: chunks of halving size, then single
// parts until none can go.

/** Trying every two of more parts than this would take too long. */
const MAX_PARTS_FOR_PAIRS = 12;

/** Whether these parts, in their original order, are enough. Null when no more can be tested. */
export type Suffices<T> = (parts: readonly T[]) => Promise<boolean | null>;

export interface Minimized<T> {
  readonly kept: readonly T[];
  /** No single part of `kept` can be removed. */
  readonly isMinimal: boolean;
}

/** Removes whole groups first, then parts. All the parts together must suffice. A subset may be asked about twice. */
export async function minimize<T>(groups: readonly (readonly T[])[], suffices: Suffices<T>): Promise<Minimized<T>> {
  const byGroup = await removeChunks(groups, (some) => suffices(some.flat()));
  if (!byGroup.isMinimal) return { kept: byGroup.kept.flat(), isMinimal: false };
  let result = await removeChunks(byGroup.kept.flat(), suffices);
  while (result.isMinimal) {
    const smaller = await removePair(result.kept, suffices);
    if (!smaller) break;
    result = await removeChunks(smaller, suffices);
  }
  return result;
}

async function removeChunks<T>(parts: readonly T[], suffices: Suffices<T>): Promise<Minimized<T>> {
  let kept = parts;
  for (let size = Math.ceil(kept.length / 2); kept.length > 0; size = Math.ceil(Math.min(size, kept.length) / 2)) {
    const countBefore = kept.length;
    for (let start = 0; start < kept.length; ) {
      const rest = kept.toSpliced(start, size);
      const answer = await suffices(rest);
      if (answer === null) return { kept, isMinimal: false };
      if (answer) kept = rest;
      else start += size;
    }
    if (size === 1 && kept.length === countBefore) break;
  }
  return { kept, isMinimal: true };
}

/** Two parts may need each other and still add nothing, as when a name is changed in two places. */
async function removePair<T>(parts: readonly T[], suffices: Suffices<T>): Promise<readonly T[] | null> {
  if (parts.length > MAX_PARTS_FOR_PAIRS) return null;
  for (let second = 1; second < parts.length; second++) {
    for (let first = 0; first < second; first++) {
      const rest = parts.toSpliced(second, 1).toSpliced(first, 1);
      const answer = await suffices(rest);
      if (answer !== false) return answer ? rest : null;
    }
  }
  return null;
}
