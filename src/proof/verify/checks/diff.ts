import { readSigns, signsText } from "../../signs/read-signs";
import type { ProofCheck } from "./check";

export const diffCheck: ProofCheck = {
  name: "diff",
  async run({ experiment, root, candidate, editsCode }) {
    if (!editsCode) return null;
    const signs = await readSigns(experiment, root.commit, candidate.commit);
    return signs.length === 0
      ? { result: "passed", detail: "No added line looks like a shortcut." }
      : {
          result: "warning",
          detail: `Read these lines. They can be honest, or a shortcut.\n${root.checkout.inner.mask(signsText(signs))}`,
        };
  },
};
