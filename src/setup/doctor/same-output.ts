import type { Finding } from "../../contract";
import { warning } from "../../contract";
import {
  assertRepeats,
  commitBroken,
  findDifference,
  nameFiles,
  type RootFile,
  type Sabotage,
  type Sample,
} from "../../evaluation";
import { searchInputSeed } from "../../search";

/** The command must repeat itself on the root, follow its seed, and notice when these files are broken. */
export async function checkSameOutput(
  { experiment, root, checkout }: Pick<Sabotage, "experiment" | "root" | "checkout">,
  command: string,
  files: readonly RootFile[],
): Promise<Finding[]> {
  const { inner, step } = checkout;
  const seed = searchInputSeed(experiment.config.search.seed);
  const run = (inputSeed: number): Promise<Sample> => inner.sample({ command, seed: inputSeed }, step);
  await checkout.prepare(root);
  const usual = await run(seed);
  assertRepeats(usual, await run(seed), inner.mask);
  const findings: Finding[] = [];
  if ((await run(seed + 1)).output === usual.output) {
    const problem =
      '"evaluator.sameOutput" prints the same for another LORELEY_INPUT_SEED, so verify has no fresh inputs.';
    findings.push(warning("evaluator", problem, "Draw its inputs from that variable."));
  }
  if (files.length === 0 || (await inner.moveTo(await commitBroken(experiment.workspace.top, root, files), step))) {
    return findings;
  }
  // The command may rely on what the check builds. That the check fails shows nothing about the command.
  const isCheckFailing = (await inner.check(step)) !== null;
  if (findDifference(usual, await run(seed), inner.mask) !== null) return findings;
  const problem = `"evaluator.sameOutput" does not notice broken code: it printed the same with ${nameFiles(files)} broken.`;
  const level = isCheckFailing && experiment.config.evaluator.keep.length > 0 ? "warning" : "error";
  const remedy = "Make it build and call the code in its working folder, and print the results.";
  return [...findings, { topic: "evaluator", level, problem, remedy }];
}
