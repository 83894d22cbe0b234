import { Checkout } from "../checkout/checkout";
import { TreeGenes } from "../checkout/tree-genes";
import type { Experiment } from "../contract/workspace";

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
