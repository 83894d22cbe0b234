import type { Experiment } from "../contract";
import { Checkout, type RootFiles, sortRootFiles } from "../evaluation";
import { TreeGenes } from "../gene-files";

/** What a worker keeps from one job to the next. */
export interface Workbench {
  readonly experiment: Experiment;
  readonly checkout: Checkout;
  readonly genes: TreeGenes;
  rootFiles(root: string): Promise<RootFiles>;
}

export async function openWorkbench(experiment: Experiment, worker: number): Promise<Workbench> {
  const checkout = await Checkout.open(experiment, { worker });
  const sorted = new Map<string, RootFiles>();
  const rootFiles = async (root: string): Promise<RootFiles> => {
    const files = sorted.get(root) ?? (await sortRootFiles(experiment, root));
    sorted.set(root, files);
    return files;
  };
  return { experiment, checkout, genes: new TreeGenes(checkout.objects, experiment), rootFiles };
}
