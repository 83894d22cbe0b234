// Decides what a probe shows. It counts only if it is deterministic on the root and notices broken code.

import type { Probe } from "../../contract";
import { findDifference, linesIn, type Sample } from "../../evaluation";
import { fromRaw } from "../../git";
import { at, sum } from "../../search";
import type { Arena } from "./arena";

/** A difference must come back this often, and the root must agree with itself as often. */
const CONFIRMATIONS = 3;
const MAX_FILES_BROKEN_SINGLY = 8;
const NOT_NOTICED =
  "The probe prints the same when the changed code is broken on purpose, so it does not run that code.";

export type ProbeOutcome =
  | { readonly kind: "void"; readonly problem: string }
  /** `unreached` are changed files whose breakage the probe does not notice. */
  | { readonly kind: "same"; readonly lines: number; readonly unreached: readonly string[] }
  | { readonly kind: "differs"; readonly seed: number; readonly expected: Sample; readonly difference: string };

export async function tryProbe(arena: Arena, probe: Probe, seeds: readonly number[]): Promise<ProbeOutcome> {
  const { mask } = arena.checkout;
  const run = (commit: string, some: readonly number[]): Promise<Sample[]> =>
    arena.run(
      commit,
      probe,
      some.map((seed) => ({ command: probe.command, seed })),
    );
  const expected = await run(arena.root, seeds);
  const failure = expected.at(-1)?.failure;
  if (failure) return { kind: "void", problem: `The probe fails on the original code. ${failure.detail}` };
  if (expected.some(({ output }) => output === "")) return { kind: "void", problem: "The probe prints nothing." };

  const differences = (await run(arena.commit, seeds)).map((got, index) =>
    findDifference(at(expected, index), got, mask),
  );
  const index = Math.max(0, differences.findIndex(Boolean));
  const [seed, usual, difference] = [at(seeds, index), at(expected, index), differences[index]];
  const differ = async (commit: string, times = 1): Promise<(string | null)[]> =>
    (await run(commit, Array(times).fill(seed))).map((got) => findDifference(usual, got, mask));

  const files = await arena.changedIn(arena.commit);
  const isSingly = !difference && files.length <= MAX_FILES_BROKEN_SINGLY;
  const unreached: string[] = [];
  for (const group of isSingly ? files.map((file) => [file]) : [files]) {
    const [noticed] = await differ(await arena.broken(group));
    if (!noticed) unreached.push(...group.map(({ rawPath }) => fromRaw(rawPath)));
  }
  if (files.length > 0 && unreached.length === files.length) return { kind: "void", problem: NOT_NOTICED };
  if (!difference) return { kind: "same", lines: sum(expected.map(linesIn)), unreached };

  const unsteady = (await differ(await arena.twinOfRoot(), CONFIRMATIONS)).find(Boolean);
  if (unsteady) {
    const problem =
      "The probe is not deterministic, or looks at more than behaviour: it tells the original code from a copy with a blank line added.";
    return { kind: "void", problem: `${problem} ${unsteady}` };
  }
  const recurs = (await differ(arena.commit, CONFIRMATIONS)).some(Boolean);
  return recurs
    ? { kind: "differs", seed, expected: usual, difference }
    : { kind: "void", problem: `The probe is not deterministic: this difference did not come back. ${difference}` };
}
