import type { Experiment } from "../../contract/workspace";
import type { Store } from "../../store/store";

/** Readies what the evaluator reads, under the lock and before the first job. */
export async function prepareRecords(_experiment: Experiment, _store: Store): Promise<void> {}
