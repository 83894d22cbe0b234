import { cellDistance } from "../archive/cells";
import { type Grid, groupByCell } from "../archive/grid";
import type { Elite } from "../archive/island-state";
import type { Random } from "../random";
import type { ArchiveSettings } from "../settings";

/** A cell first and then one of its members, so that a cell with a larger front is not drawn more often. */
export function sampleBase(
  grid: Grid,
  { exploit }: ArchiveSettings,
  random: Random,
  /** The combinations of the edits believed good. Where there are any, they take the place of the whole front. */
  combinations: readonly string[] = [],
): Elite {
  if (!random.chance(exploit)) return random.pick(grid.frontOf(random.pick(grid.cells)));
  const preferred = combinations.length > 0 ? grid.elites().filter(({ commit }) => combinations.includes(commit)) : [];
  if (preferred.length > 0) return random.pick(random.pick([...groupByCell(preferred).values()]));
  return random.pick(grid.frontOf(random.pick(grid.leadingCells)));
}

/**
 * Up to `count` elites whose commits are not `taken`, without replacement: from the cell and those that touch it, then
 * from ever wider rings around them.
 */
export function sampleInspirations(
  grid: Grid,
  settings: ArchiveSettings,
  { cell, count, taken }: { cell: number; count: number; taken: readonly string[] },
  random: Random,
): Elite[] {
  const rings: number[][] = Array.from({ length: settings.cellsPerDimension }, () => []);
  for (const other of grid.cells) rings[Math.max(0, cellDistance(cell, other, settings) - 1)]?.push(other);
  const chosen: Elite[] = [];
  for (const ring of rings) {
    if (chosen.length >= count) break;
    const members = ring.flatMap((other) => grid.frontOf(other)).filter(({ commit }) => !taken.includes(commit));
    while (members.length > 0 && chosen.length < count)
      chosen.push(...members.splice(random.int(0, members.length - 1), 1));
  }
  return chosen;
}
