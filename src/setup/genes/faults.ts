// Says why the root cannot hold the config's genes, and how to get to a root that can.

import { posix } from "node:path";
import { type Experiment, UserError } from "../../contract";
import { findGeneFaults } from "../../gene-files";
import { findCommit, listLocalEdits } from "../../git";
import { shortHash } from "../../present";
import { readExperiment } from "../../views";

/** One error for each gene or file at fault. */
export async function findRootGeneFaults(experiment: Experiment, root: string): Promise<UserError[]> {
  const { config, workspace } = experiment;
  const faults = await findGeneFaults(experiment, root);
  if (faults.length === 0) return [];
  const head = await findCommit(workspace.top, "HEAD");
  const inHead = head === null || head === root ? faults : await findGeneFaults(experiment, head);
  const edited = (await listLocalEdits(workspace.top)).map(({ path }) => path);
  const isPinned = (await readExperiment(experiment)).state.header.experiment !== null;
  const moveOn = isPinned
    ? `This experiment stays on its root ${shortHash(root)}. To go on from a later commit with its best values, set "name": "${successorName(config.name)}" and "startFrom": ["${config.name}"].`
    : config.root === "HEAD"
      ? ""
      : 'Set "root" to a commit that holds the gene.';
  return faults.map(({ problem, remedy, code, place }) => {
    const file = String(place?.key[1]);
    const isMended = !inHead.some((fault) => JSON.stringify(fault.place) === JSON.stringify(place));
    const isUncommitted = edited.includes(posix.join(workspace.prefix, file));
    const first = isMended
      ? "HEAD holds it."
      : isUncommitted
        ? `Commit your changes to ${file}. If that is not it: ${remedy}`
        : remedy;
    const needsCommit = isMended || /commit/i.test(first);
    return new UserError(problem, needsCommit ? `${first} ${moveOn}`.trimEnd() : first, code, place);
  });
}

/** Whether the experiment has started on a commit in which this gene cannot be read. */
export async function pinnedRootLacksGene(experiment: Experiment, file: string, key: string): Promise<boolean> {
  const root = (await readExperiment(experiment)).state.header.experiment?.root;
  const faults = root === undefined ? [] : await findGeneFaults(experiment, root);
  return faults.some(({ place }) => place?.key[1] === file && (place.key[2] ?? key) === key);
}

/** "tuning" gives "tuning-2", and that "tuning-3". */
export function successorName(name: string): string {
  const [, stem = name, number = "1"] = /^(.*)-(\d{1,3})$/.exec(name) ?? [];
  return `${stem}-${Number(number) + 1}`;
}
