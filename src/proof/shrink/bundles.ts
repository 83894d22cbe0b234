// Which hunks of a change belong together. One idea is often ten hunks, and no nine of them work: trying each alone
// only fails check after check. The guess needs no parser. If it joins too much or too little, a hunk stays.
import type { HunkText } from "../../git";

/** As many unchanged lines as `git diff` shows between two changes of one block. */
const NEAR_LINES = 6;
const DEFINITIONS = [
  /\b(?:def|function|fn|func|class|struct|enum|type|var|let|const|define|import) +(\w+)/g,
  /\b(\w+) *:?=(?!=)/g,
  // A C function.
  /^\w[\w *]*[ *](\w+)\(/gm,
];
/** A plain word such as "count" in another file is most likely another thing. */
const COMPOUND_NAME = /_|[a-z][A-Z]/;

type Side = "before" | "after";

/** Divides the places of the hunks into bundles, each in order. Null stands for a hunk without text. */
export function bundleHunks(hunks: readonly (HunkText | null)[]): number[][] {
  const bundleAt = hunks.map((_, place) => [place]);
  for (const pair of [...neighbours(hunks), ...sharers(hunks, "after"), ...sharers(hunks, "before")]) {
    const [one = [], other = []] = pair.map((place) => bundleAt[place] ?? []).sort((a, b) => b.length - a.length);
    if (one === other) continue;
    for (const place of other) {
      one.push(place);
      bundleAt[place] = one;
    }
  }
  return [...new Set(bundleAt)].map((bundle) => bundle.toSorted((a, b) => a - b));
}

function* neighbours(hunks: readonly (HunkText | null)[]): Generator<number[]> {
  for (const [place, hunk] of hunks.entries()) {
    const next = hunks[place + 1];
    if (hunk && next?.file === hunk.file && next.start - hunk.end <= NEAR_LINES) yield [place, place + 1];
  }
}

/** Pairs of hunks of which one defines a name that only this side of the change has, and the other uses it. */
function* sharers(hunks: readonly (HunkText | null)[], side: Side): Generator<number[]> {
  const files = [...new Set(hunks.flatMap((hunk) => hunk?.file ?? []))];
  const numberOf = new Map(files.map((file, number) => [file, number]));
  const onOtherSide = new Set(files.flatMap((file) => [...wordsOf(file[side === "after" ? "before" : "after"])]));
  // A plain word is another name in each file.
  const keyOf = (name: string, { file }: HunkText): string =>
    COMPOUND_NAME.test(name) ? name : `${name} ${numberOf.get(file)}`;
  const definers = new Map<string, Set<number>>();
  for (const [place, hunk] of hunks.entries()) {
    if (!hunk) continue;
    for (const [, name = ""] of DEFINITIONS.flatMap((pattern) => [...hunk[side].matchAll(pattern)])) {
      const key = keyOf(name, hunk);
      if (!onOtherSide.has(name)) definers.set(key, (definers.get(key) ?? new Set<number>()).add(place));
    }
  }
  const joined = new Set<Set<number>>();
  for (const [place, hunk] of hunks.entries()) {
    if (!hunk) continue;
    for (const name of wordsOf(hunk[side])) {
      const places = definers.get(keyOf(name, hunk));
      if (!places || places.has(place)) continue;
      for (const other of places) {
        yield [other, place];
        // Its first user has made one bundle of them all.
        if (joined.has(places)) break;
      }
      joined.add(places);
    }
  }
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/\w+/g));
}
