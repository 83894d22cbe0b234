// A simulated agent on a synthetic repository, run by the real scheduler. Grafts go through the real `compose`, with
// the three-way merge of landscapes.ts.
import { describeChange } from "../../../src/agents/change-vector";
import { compose } from "../../../src/search/edits/compose";
import { commitOf, hashOf, ROOT as ROOT_COMMIT, simulate } from "../../support/simulation";

export interface World<Program> {
  readonly root: Program;
  /** Null when the call fails. */
  call(base: Program, call: number): { program: Program | null; durationMs: number };
  /** Null for a conflict, or when nothing changes. */
  merge(onto: Program, from: Program, to: Program): Program | null;
  passesCheck(program: Program): boolean;
  measure(program: Program, isScreen?: boolean): Record<string, number>;
  diffOf(program: Program): string;
}

export async function runSimulatedAgent<Program>(world: World<Program>, config, options) {
  const programs = new Map([[ROOT_COMMIT, world.root]]);
  let calls = 0;
  const replay = async (from, to, onto) => {
    const merged = world.merge(programs.get(onto), programs.get(from), programs.get(to));
    if (merged) programs.set(hashOf(merged), merged);
    return merged && hashOf(merged);
  };
  const vary = async ({ plan: { base, variation }, inherited, graft }) => {
    if (variation.kind === "agent") return world.call(programs.get(base), calls++);
    if (variation.kind === "commit") return { program: world.root, durationMs: 0 };
    const { result, ...found } = await compose(
      { base, held: inherited.edits, adding: variation.edits },
      graft.known,
      replay,
    );
    return { program: result === base ? null : programs.get(result), durationMs: 1, ...found };
  };
  const work = async (job) => {
    const { program, ...found } = await vary(job);
    const failure = { reason: !program && job.graft ? "conflict" : "check-failed", detail: "Simulated" };
    if (!program) return { failure, ...found };
    programs.set(commitOf(job, program), program);
    if (!world.passesCheck(program)) return { content: program, failure, ...found };
    const place = { embedding: null, stateDir: "", env: {} };
    const change = program === world.root ? null : await describeChange(world.diffOf(program), place);
    return { content: program, metrics: (isScreen) => world.measure(program, isScreen), change, ...found };
  };

  const agents = [{ type: "command", command: "simulated" }];
  const simulation = await simulate({ config: { agents, ...config }, work, ...options });
  return { ...simulation, calls, programs };
}
