import { at } from "../arrays";
import { BANNED, STRUCK_OUT } from "../standings/facts";
import type { Standings } from "../standings/standings";
import type { Plan } from "../trial";

export const MEND = "mend";
/** A mend costs a call, so it must win back this share of the root's value. */
const SMALLEST_GAIN = 0.01;
/** For a mend that fails. Every later edit may be built on the faulty one, and be lost with it. */
const MAX_ATTEMPTS = 2;

/**
 * Has an agent take the change of behaviour out of the best candidate that a challenger has refuted. The fault is
 * usually a few lines of a large gain, on which other edits are built.
 */
export function dueMend(standings: Standings, plans: readonly Plan[]): Plan | null {
  const { agents, islands } = standings.settings;
  const [agent] = agents;
  const refuted = standings.passedOver();
  if (agent === undefined || refuted.length === 0) return null;
  const tried = plans.flatMap(mendsOf);
  const done = standings.edits
    .flatMap(({ job, commit }) => (standings.estimate(commit) && plans[job]) || [])
    .filter((plan) => mendsOf(plan).length > 0);
  const mended = done.flatMap(mendsOf);
  const isSettled = (seed: number): boolean =>
    mended.includes(seed) || tried.filter((other) => other === seed).length >= MAX_ATTEMPTS;
  const { worthOf } = standings.model().balanced;
  const worth = (commit: string): number =>
    standings.factOf(commit).edits.reduce((all, edit) => all + worthOf(edit), 0);
  const toBeat = worth((standings.front()[0] ?? standings.root).commit) + SMALLEST_GAIN;
  for (const { commit } of refuted) {
    // Its mend may be slower, but a further one must start from there, or do the same work again.
    if (done.some(({ base }) => base === commit)) continue;
    const checks = standings.refutationsOf(commit);
    const mends = [...new Set(checks.flatMap(({ probe }) => probe?.seed ?? []))];
    const isRuledOut = checks.some(({ name }) => name === BANNED || name === STRUCK_OUT);
    if (isRuledOut || mends.every(isSettled) || worth(commit) < toBeat) continue;
    const home = plans[standings.factOf(commit).job ?? -1]?.island;
    return {
      island: islands.find((island) => island === home) ?? at(islands, 0),
      operator: MEND,
      base: commit,
      inspirations: [],
      donorIsland: null,
      migrant: null,
      variation: { kind: "agent", agent, idea: null, mends },
    };
  }
  return null;
}

export function mendsOf({ variation }: Plan): readonly number[] {
  return (variation.kind === "agent" && variation.mends) || [];
}
