// Profiles in words.

import type { HotSpot, NotebookEntry, ProfileView } from "../contract";

const MAX_ROWS = 10;
/** Less of the time than this is not worth every job's attention. */
const SMALLEST_OPEN_SHARE = 0.2;
const GOLDEN_RATIO = 0.618034;

export const SHARES_NOTE = "Shares of the time in the editable code, from one profiled run each.";

/** One function in two profiles. A share is null where it is not among the hottest. */
export interface ProfileRow {
  readonly name: string;
  /** Such as "src/parse.js:42": in the elite if it is hot there. */
  readonly place: string;
  readonly root: number | null;
  readonly elite: number | null;
}

export function profileRows({ root, elite }: ProfileView): ProfileRow[] {
  const rows = new Map<string, ProfileRow>();
  for (const [side, profile] of [
    ["root", root],
    ["elite", elite],
  ] as const) {
    for (const { name, file, line, share } of profile?.hotSpots ?? []) {
      const row = rows.get(`${file} ${name}`) ?? { root: null, elite: null };
      rows.set(`${file} ${name}`, { ...row, name, place: `${file}:${line}`, [side]: (row[side] ?? 0) + share });
    }
  }
  const weight = (row: ProfileRow): number => Math.max(row.root ?? 0, row.elite ?? 0);
  const hottest = [...rows.values()].sort((a, b) => weight(b) - weight(a)).slice(0, MAX_ROWS);
  return hottest.sort((a, b) => (b.root ?? 0) - (a.root ?? 0));
}

export function hotShareText(share: number | null): string {
  return share === null ? "–" : `${Math.round(100 * share)}%`;
}

/**
 * Spreads consecutive jobs over the hot spots, in proportion to their shares. The first job gets the hottest. Spots in
 * which the base lacks a known gain are left out, since a second edit there would conflict with it.
 */
export function hotSpotFor(
  idea: number,
  hotSpots: readonly HotSpot[],
  notebook: readonly NotebookEntry[],
  held: readonly number[],
): HotSpot | undefined {
  const taken = notebook
    .flatMap(({ job, gains, places }) => (gains && !held.includes(job) ? places : []))
    .map((place) => hotSpotAt(place, hotSpots));
  const open = hotSpots.filter((spot) => !taken.includes(spot));
  const choices = totalShare(open) >= SMALLEST_OPEN_SHARE ? open : hotSpots;
  let left = ((idea * GOLDEN_RATIO) % 1) * totalShare(choices);
  return choices.find(({ share }) => {
    left -= share;
    return left < 0;
  });
}

/** The last hot function that begins at or above a place such as "src/parse.js:42". */
function hotSpotAt(place: string, hotSpots: readonly HotSpot[]): HotSpot | undefined {
  const [, path, row] = /^(.*):(\d+)$/.exec(place) ?? [];
  return hotSpots.filter(({ file, line }) => file === path && line <= Number(row)).sort((a, b) => b.line - a.line)[0];
}

function totalShare(hotSpots: readonly HotSpot[]): number {
  return hotSpots.reduce((total, { share }) => total + share, 0);
}
