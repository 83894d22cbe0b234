import type { Experiment } from "../contract";
import { Checkout } from "../evaluation";
import { TreeGenes } from "../gene-files";

/** What a worker keeps from one job to the next. */
export interface Workbench {
  readonly experiment: Experiment;
  readonly checkout: Checkout;
  readonly genes: TreeGenes;
}

export async function openWorkbench(experiment: Experiment, worker: number): Promise<Workbench> {
  const checkout = await Checkout.open(experiment, { worker });
  return { experiment, checkout, genes: new TreeGenes(checkout.objects, experiment) };
}
