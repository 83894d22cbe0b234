import { hostname } from "node:os";
import { commandsHash, type Experiment, identityOf, type Shrunk } from "../../contract";
import { unlessGeneFault, withGenomeReader } from "../../gene-files";
import { keepSingle } from "../../git";
import { type CandidateFact, type MeasurementFact, NO_FACTS, type Standings } from "../../search";
import { submitRequest } from "../../store";

/** Keeps a shrunk commit in git, and stores it as a candidate with what was measured of it. */
export async function storeShrunk(
  experiment: Experiment,
  standings: Standings,
  { commit, original, parts, objectives, baseline }: Shrunk,
  { tree, subject }: Pick<CandidateFact, "tree" | "subject">,
): Promise<void> {
  const source = standings.of(original)?.fact;
  const candidate: CandidateFact = {
    commit,
    tree,
    origin: "shrink",
    job: null,
    parent: original,
    subject,
    files: [...new Set(parts.map(({ path }) => path))],
    genome: (await unlessGeneFault(withGenomeReader(experiment, (read) => read(commit)))) ?? [],
    change: null,
    edits: source?.edits ?? [],
    tuning: source?.tuning ?? null,
  };
  const measurement: MeasurementFact = {
    commit,
    purpose: "shrink",
    job: null,
    timeMs: Date.now(),
    host: hostname(),
    inputSeed: null,
    commands: commandsHash(identityOf(experiment.config)),
    reference: { commit: standings.root.commit, metrics: baseline },
    metrics: objectives,
    nonFinite: [],
    directions: {},
    units: {},
    summary: null,
  };
  await keepSingle(experiment, commit);
  const facts = { ...NO_FACTS, candidates: [candidate], measurements: [measurement] };
  await submitRequest(experiment, { kind: "facts", facts });
}
