import type { Clash } from "../standings/facts";
import { contrast } from "./regression";

/** What composing needs to know of an edit. */
export interface Composable {
  readonly job: number;
  readonly base: string;
  readonly commit: string;
  /** The edits that its base held. */
  readonly ancestors: readonly number[];
}

/** A three-way merge: `onto` with the change from `from` to `to`. Null when that conflicts or changes nothing. */
export type Replay = (from: string, to: string, onto: string) => Promise<string | null>;

export interface Composed {
  /** What `replay` gave last, or the base when no edit applied. */
  readonly result: string;
  readonly applied: readonly number[];
  readonly clashes: readonly Clash[];
}

/**
 * Adds edits to a base that holds `held`. An edit that does not apply is left out, and its cause is sought, so that
 * no later job meets the same conflict. `known` has every edit that is named, and their ancestors.
 */
export async function compose(
  {
    base,
    held,
    adding,
  }: { readonly base: string; readonly held: readonly number[]; readonly adding: readonly number[] },
  known: readonly Composable[],
  replay: Replay,
): Promise<Composed> {
  const among = (jobs: readonly number[]): Composable[] => known.filter(({ job }) => jobs.includes(job));
  let result = base;
  const applied: number[] = [];
  const clashes: Clash[] = [];
  for (const edit of among(adding)) {
    const next = await replay(edit.base, edit.commit, result);
    if (next !== null) {
      result = next;
      applied.push(edit.job);
      continue;
    }
    const { plus: missing, minus: foreign } = contrast(edit.ancestors, [...held, ...applied]);
    const needs = await findCulprits(edit, among(missing), (other, onto) => replay(other.commit, other.base, onto));
    const excludes = await findCulprits(edit, among(foreign), (other, onto) => replay(other.base, other.commit, onto));
    const isProven = needs.proven.length + excludes.proven.length > 0;
    const kind = isProven ? "proven" : "unclear";
    clashes.push({ edit: edit.job, needs: needs[kind], excludes: excludes[kind] });
  }
  return { result, applied, clashes };
}

/**
 * A suspect is proven when the change works on the edit's base but not on its commit: the edit then stands in its way.
 * Where it works on neither, something else is in the way too, and the test says nothing.
 */
async function findCulprits(
  edit: Composable,
  suspects: readonly Composable[],
  change: (suspect: Composable, onto: string) => Promise<string | null>,
): Promise<{ proven: number[]; unclear: number[] }> {
  const found = { proven: [] as number[], unclear: [] as number[] };
  for (const suspect of suspects) {
    if ((await change(suspect, edit.commit)) !== null) continue;
    found[(await change(suspect, edit.base)) === null ? "unclear" : "proven"].push(suspect.job);
  }
  return found;
}
