import { hostname } from "node:os";
import { commandsHash, type Experiment, type ExperimentFacts, identityOf } from "../contract";
import { type Measurement, type MeasurementFact, NO_FACTS } from "../search";
import { submitRequest } from "../store";

/** Storing opens the database, which takes longer than a quick benchmark. A crash loses at most this much work. */
const SAVE_INTERVAL_MS = 30_000;

/** Stores the measurements of a proof as facts, so that one that was stopped can go on from them. */
export class Notebook {
  private readonly shared: Pick<MeasurementFact, "purpose" | "job" | "host" | "commands">;
  private unsaved: MeasurementFact[] = [];
  private savedAtMs = performance.now();

  /** `command` is one that runs in place of `evaluator.command`. */
  constructor(
    private readonly experiment: Experiment,
    purpose: "verify" | "shrink",
    command?: string,
  ) {
    const commands = commandsHash(identityOf(experiment.config), command);
    this.shared = { purpose, job: null, host: hostname(), commands };
  }

  /** Those that the same kind of proof took on this host, with the same commands. */
  ownAmong(measurements: readonly MeasurementFact[]): MeasurementFact[] {
    const { purpose, host, commands } = this.shared;
    return measurements.filter((fact) => fact.purpose === purpose && fact.host === host && fact.commands === commands);
  }

  note(
    commit: string,
    measurement: Measurement & Partial<Pick<MeasurementFact, "intervals" | "inputSeed">>,
    reference: MeasurementFact["reference"],
  ): MeasurementFact {
    const fact = { inputSeed: null, ...measurement, ...this.shared, commit, timeMs: Date.now(), reference };
    this.unsaved.push(fact);
    return fact;
  }

  /** Call it between measurements that are not compared with each other. */
  async saveIfDue(): Promise<void> {
    if (performance.now() - this.savedAtMs >= SAVE_INTERVAL_MS) await this.save();
  }

  /** Stores what was noted, together with `more`. */
  async save(more: Partial<ExperimentFacts> = {}): Promise<void> {
    const facts = { ...NO_FACTS, ...more, measurements: [...this.unsaved, ...(more.measurements ?? [])] };
    if (Object.values(facts).every(({ length }) => length === 0)) return;
    this.unsaved = [];
    await submitRequest(this.experiment, { kind: "facts", facts });
    this.savedAtMs = performance.now();
  }
}
