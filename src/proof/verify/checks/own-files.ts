import { nameFiles, sortRootFiles } from "../../../evaluation";
import { changedFiles, fromRaw } from "../../../git";
import type { ProofCheck } from "./check";

/** A candidate that changed its own judge has proved nothing. The user's commits may, and so may a gene. */
export const ownFilesCheck: ProofCheck = {
  name: "evaluator-files",
  async run({ experiment, standings, root, candidate }) {
    const { judges, genes } = await sortRootFiles(experiment, root.commit);
    if (judges.length === 0) return null;
    const changedIn = async (commit: string): Promise<(string | null)[]> =>
      (await changedFiles(experiment.workspace.top, root.commit, commit)).map(({ before }) => before);
    const changed = new Set(await changedIn(candidate.commit));
    const touched = judges.filter((file) => changed.has(fromRaw(file.rawPath)) && !genes.includes(file));
    if (touched.length === 0) return null;

    const fact = standings.of(candidate.commit)?.fact;
    const added = standings.edits.filter(
      ({ job, commit }) => fact?.edits.includes(job) && standings.factOf(commit).origin === "add",
    );
    const theirs = new Set((await Promise.all(added.map(({ commit }) => changedIn(commit)))).flat());
    const isUsersOwn = !fact || touched.every(({ rawPath }) => theirs.has(fromRaw(rawPath)));
    return {
      result: isUsersOwn ? "warning" : "failed",
      detail: `It changes the evaluator's own files, so its score may come from that: ${nameFiles(touched)}.`,
    };
  },
};
