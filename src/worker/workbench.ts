import type { Experiment } from "../contract";
import { Checkout, type RootFiles, sortRootFiles } from "../evaluation";
import { TreeGenes } from "../gene-files";

/** A set-up may start a server on a port or in a database by LORELEY_WORKER, which two checkouts must not share. */
const SPARE_WORKER_OFFSET = 1000;

/** What a worker keeps from one job to the next. */
export interface Workbench {
  readonly experiment: Experiment;
  readonly checkout: Checkout;
  readonly genes: TreeGenes;
  rootFiles(root: string): Promise<RootFiles>;
  /** A second checkout, for measuring while an agent works in the first. It is made when it is first needed. */
  spareCheckout(): Promise<Checkout>;
  close(): Promise<void>;
}

export async function openWorkbench(experiment: Experiment, worker: number): Promise<Workbench> {
  const checkout = await Checkout.open(experiment, { worker });
  const sorted = new Map<string, RootFiles>();
  const rootFiles = async (root: string): Promise<RootFiles> => {
    const files = sorted.get(root) ?? (await sortRootFiles(experiment, root));
    sorted.set(root, files);
    return files;
  };
  let spare: Promise<Checkout> | undefined;
  return {
    experiment,
    checkout,
    genes: new TreeGenes(checkout.objects, experiment),
    rootFiles,
    spareCheckout() {
      spare ??= Checkout.open(experiment, {
        worker: worker + (experiment.config.evaluator.setup ? SPARE_WORKER_OFFSET : 0),
      });
      return spare;
    },
    async close() {
      await Promise.all([checkout.close(), spare?.then((second) => second.close())]);
    },
  };
}
