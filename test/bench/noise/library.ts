// A synthetic library and a simulated agent. Effects add up in logs. Edits may need, exclude or overlap each other.

import { sum } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";

const FAILING_CALLS = 0.1;
const PLACES_PER_CALL = 2;
/** The chances that an edit calls code of its base, breaks the tests beside another edit, or buys another's gain. */
const TANGLES = { needs: 0.1, breaks: 0.05, overlaps: 0.15 };

interface Edit {
  readonly place: number;
  /** The edit that it rewrites. Git refuses it on any other version of its place. */
  readonly over: number | null;
  /** The tests fail without the one and beside the other, and git does not notice. */
  readonly needs: number | null;
  readonly breaks: number | null;
  /** Of the edits that share a source of gain, only the largest counts. */
  readonly source: number;
  readonly objective: number;
  readonly effect: number;
}

/** The calls whose edits it holds, lowest first. */
export type Program = readonly number[];

export class Library {
  readonly root: Program = [];
  readonly edits = new Map<number, Edit>();

  constructor(
    private readonly seed: number,
    private readonly shape: { calls: number; objectives: number; isTangled: boolean; places?: number },
  ) {}

  /** Every policy's nth call gets the same random numbers, so that luck cancels out of a comparison. */
  call(base: Program, call: number): { program: Program | null; durationMs: number } {
    const { calls, objectives, isTangled, places = PLACES_PER_CALL * calls } = this.shape;
    const random = new Random(this.seed, "call", call);
    const durationMs = 1000 * Math.exp(0.5 * random.normal());
    if (random.chance(FAILING_CALLS)) return { program: null, durationMs };

    // Two thirds gain 6% on average, a fifth lose 8%, and the rest do nothing.
    const [kind, size] = [random.float(), -Math.log(1 - random.float())];
    const effect = size * (kind < 2 / 3 ? 0.06 : kind < 2 / 3 + 0.2 ? -0.08 : 0);
    const objective = random.int(0, objectives - 1);
    const place = isTangled ? random.int(0, places - 1) : call;
    const tangle = (chance: number, among: readonly number[]): number | null => {
      const [happens, which] = [random.chance(chance), random.float()];
      return isTangled && happens ? (among[Math.floor(which * among.length)] ?? null) : null;
    };
    const earlier = [...this.edits.keys()];
    const needs = tangle(TANGLES.needs, base);
    const breaks = tangle(
      TANGLES.breaks,
      earlier.filter((other) => !base.includes(other)),
    );
    const gains = earlier.filter((other) => this.edit(other).effect > 0 && this.edit(other).objective === objective);
    const twin = tangle(TANGLES.overlaps, effect > 0 ? gains : []);
    const source = twin === null ? call : this.edit(twin).source;
    this.edits.set(call, { place, over: this.versionOf(base, place), needs, breaks, source, objective, effect });
    return { program: [...base, call], durationMs };
  }

  /** A three-way merge, place by place. */
  merge(onto: Program, from: Program, to: Program): Program | null {
    const [added, removed] = [to.filter((call) => !from.includes(call)), from.filter((call) => !to.includes(call))];
    const fits = [...added, ...removed].every((call) => {
      const { place } = this.edit(call);
      return this.versionOf(onto, place) === this.versionOf(from, place);
    });
    return fits ? [...onto.filter((call) => !removed.includes(call)), ...added].sort((a, b) => a - b) : null;
  }

  /** Null where git or the tests refuse the edit. */
  with(program: Program, call: number): Program | null {
    const { place, over } = this.edit(call);
    const next = [...program, call];
    return this.versionOf(program, place) === over && this.passesCheck(next) ? next : null;
  }

  passesCheck(program: Program): boolean {
    return program.every((call) => {
      const { needs, breaks } = this.edit(call);
      return (needs === null || program.includes(needs)) && (breaks === null || !program.includes(breaks));
    });
  }

  /** The true gain on each objective, as the log of the root's time over the program's. */
  gainsOf(program: Program): number[] {
    const largest = new Map<number, Edit>();
    for (const edit of program.map((call) => this.edit(call))) {
      if (edit.effect > (largest.get(edit.source)?.effect ?? -Infinity)) largest.set(edit.source, edit);
    }
    return Array.from({ length: this.shape.objectives }, (_, objective) =>
      sum([...largest.values()].map((edit) => (edit.objective === objective ? edit.effect : 0))),
    );
  }

  /** The gain of the best set of the edits made so far that git and the tests allow, by trying every set. */
  attainable(): number {
    const bestOf = (program: Program, [call, ...rest]: readonly number[]): number => {
      if (call === undefined) return sum(this.gainsOf(program));
      const next = this.with(program, call);
      return Math.max(bestOf(program, rest), next ? bestOf(next, rest) : 0);
    };
    return sum(this.tangles().map((calls) => bestOf([], calls)));
  }

  diffOf(program: Program): string {
    const files = program.map((call) => [`src/part${this.edit(call).place}.js`, call]);
    return files.map(([path, call]) => `diff --git a/${path} b/${path}\n@@\n+edit${call}()\n`).join("");
  }

  /** Groups of edits that bear on no other group. */
  private tangles(): number[][] {
    let groups: number[][] = [];
    for (const [call, { place, needs, breaks, source }] of this.edits) {
      const touches = (other: number) => [needs, breaks, source].includes(other) || this.edit(other).place === place;
      const joined = groups.filter((group) => group.some(touches));
      groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), call].sort((a, b) => a - b)];
    }
    return groups;
  }

  private versionOf(program: Program, place: number): number | null {
    return program.findLast((call) => this.edit(call).place === place) ?? null;
  }

  private edit(call: number): Edit {
    return this.edits.get(call);
  }
}
