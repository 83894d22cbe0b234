import type { IslandMap, Parts, Row, Status } from "../src/contract";

export const ROOT = -1;

/** An objective, and its place in every row's values. */
export interface PageObjective {
  readonly name: string;
  readonly direction: Status["objectives"][number]["direction"];
  readonly index: number;
  readonly unit: string;
  readonly baseline: number | undefined;
}

/** A valid candidate, or the root. */
export interface Scored {
  readonly ordinal: number;
  readonly values: readonly number[];
  /** See `Row.margins`. */
  readonly margins: readonly number[] | null;
}

/** All that the panels draw. */
export interface Model extends Parts {
  readonly rows: ReadonlyMap<number, Row>;
  readonly maps: readonly IslandMap[];
  readonly objectives: readonly PageObjective[];
  /** In the order of their jobs, without the root. */
  readonly candidates: readonly Scored[];
  readonly root: Scored | null;
  readonly selected: number | null;
  /** False in a browser, whose reader is neither offered a step nor told to take one. */
  readonly canAct: boolean;
}

export interface Panel {
  readonly element: HTMLElement;
  /** Whether the experiment has anything for it; when not, it is hidden and not drawn. */
  applies(model: Model): boolean;
  draw(model: Model): void;
}

export function unpackRows(json: string): Row[] {
  const [fields, ...rows] = JSON.parse(json) as [(keyof Row)[], ...unknown[][]];
  return rows.map((values) => {
    const row: Partial<Record<keyof Row, unknown>> = {};
    for (const [index, field] of fields.entries()) row[field] = values[index];
    return row as Row;
  });
}

export function buildModel(
  parts: Parts,
  rows: Model["rows"],
  maps: ReadonlyMap<string, IslandMap>,
  canAct: boolean,
): Model {
  const { status } = parts;
  const objectives = status.objectives.map(({ name, direction }, index) => ({
    name,
    direction,
    index,
    unit: own(status.units, name) ?? "",
    baseline: own(status.baseline, name),
  }));
  const baseline = objectives.flatMap((objective) => objective.baseline ?? []);
  return {
    ...parts,
    canAct,
    rows,
    maps: status.islands.flatMap(({ id }) => maps.get(id) ?? []),
    objectives,
    candidates: [...rows.values()]
      .filter((row): row is Row & Scored => row.values !== null)
      .sort((a, b) => a.ordinal - b.ordinal),
    root: baseline.length === objectives.length ? { ordinal: ROOT, values: baseline, margins: null } : null,
    selected: parts.detail?.ordinal ?? null,
  };
}

/** Names are the user's, so "constructor" must not find the prototype's. */
export function own<T>(record: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

export function scoredAt(model: Model, ordinal: number | null): Scored | null {
  if (ordinal === null) return null;
  if (ordinal === ROOT) return model.root;
  const { values, margins = null } = model.rows.get(ordinal) ?? {};
  return values ? { ordinal, values, margins } : null;
}

export function allScored(model: Model, ordinals: readonly number[]): Scored[] {
  return ordinals.flatMap((ordinal) => scoredAt(model, ordinal) ?? []);
}

export function valueFor(scored: Scored, objective: PageObjective): number {
  return scored.values[objective.index] ?? Number.NaN;
}

export function marginFor({ margins }: Pick<Scored, "margins">, objective: PageObjective): number {
  return margins?.[objective.index] ?? 0;
}

/** The value, signed so that more is better. */
export function asScore(value: number, objective: Pick<PageObjective, "direction">): number {
  return objective.direction === "max" ? value : -value;
}

export function bestFirst(items: readonly Scored[], objective: PageObjective): Scored[] {
  return items.toSorted((a, b) => asScore(valueFor(b, objective) - valueFor(a, objective), objective));
}
