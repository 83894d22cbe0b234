import { distance } from "fastest-levenshtein";

/** The known name that a mistyped, shortened or differently spelled one most likely means. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const typed = simplify(name);
  const ranked = known.map((candidate) => {
    const meant = simplify(candidate);
    const edits = meant.startsWith(typed) ? Math.min(1, distance(typed, meant)) : distance(typed, meant);
    // Swapped letters count as two edits, so having the same letters breaks the tie.
    return { candidate, cost: edits + distance(sortLetters(typed), sortLetters(meant)) / 100 };
  });
  return ranked.sort((a, b) => a.cost - b.cost)[0]?.candidate;
}

function simplify(name: string): string {
  return name.slice(0, 100).toLowerCase().replace(/[-_ ]/g, "");
}

function sortLetters(name: string): string {
  return [...name].sort().join("");
}
