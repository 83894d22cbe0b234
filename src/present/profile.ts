// Profiles in words.

import type { ProfileView } from "../contract";

const MAX_ROWS = 10;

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
