import type { Failure } from "../contract";
import type { Measured, MeasureOptions } from "../evaluation";
import type { MeasurementFact } from "../search";

/** What measuring needs of a checkout that holds the job's commit. */
export interface Measurer {
  readonly host: string;
  now(): number;
  measure(options: MeasureOptions): Promise<Measured>;
  /** Takes another commit through the pipeline. */
  switchTo(commit: string): Promise<Failure | null>;
  log(entry: string): void;
}

export interface JobMeasured {
  readonly measurements: MeasurementFact[];
  readonly failure: Failure | null;
}
