// Whether agents can reach the evaluator's own files, and whether the evaluator runs the code of its checkout.
import { type Finding, warning } from "../../contract";
import {
  breakFiles,
  ignoredError,
  nameFiles,
  type RootFiles,
  rewardedError,
  type Sabotage,
  startsOwnBuild,
} from "../../evaluation";
import type { Check } from "../preflight";

export function checkScope({ genes, code, judges, openJudges }: RootFiles): Finding[] {
  const findings: Finding[] = [];
  if (openJudges.length > 0) {
    const problem = `The evaluator's own files are editable: ${nameFiles(openJudges)}. An agent could win by changing how it is judged.`;
    findings.push(
      warning("evaluator", problem, 'Move the measuring to a file of its own that "editable" does not name.'),
    );
  }
  if (genes.length + code.length + openJudges.length === 0) {
    const problem = "The root has no editable code, so nothing could be broken to test the evaluator.";
    const remedy =
      judges.length > 0
        ? `These count as the evaluator's own: ${nameFiles(judges)}. To open one, name it in "editable" by its exact path.`
        : 'Check that "editable" matches committed files that "protected" does not.';
    findings.push(warning("config", problem, remedy));
  }
  return findings;
}

/** Genes and code are broken apart, as an evaluator may read the one from its worktree and not the other. */
export function breakageChecks(sabotage: Sabotage, { genes, code }: RootFiles): Check[] {
  const targets = sabotage.experiment.config.evaluator.selfCheck === false ? [] : [genes, code];
  return targets
    .filter((files) => files.length > 0)
    .map((files) => ({
      topic: "evaluator",
      passed: `The evaluator notices broken files in its worktree: ${nameFiles(files)}.`,
      async run() {
        sabotage.checkout.assertNoLinkBack(files);
        const reaction = await breakFiles(sabotage, files);
        if (reaction === "ignored") throw ignoredError(files);
        if (reaction === "noticed") return [];
        if (reaction === "rewarded") {
          const error = rewardedError(files);
          // With a broken gene file, a program may rightly fall back on defaults that are faster.
          if (files === genes) return [warning("evaluator", error.problem, error.remedy)];
          throw error;
        }
        if (await startsOwnBuild(sabotage)) return [];
        const problem = `With ${nameFiles(files)} broken, the check failed but the measurement did not change.`;
        const remedy =
          'If it measured what an earlier check built in "evaluator.keep", all is well. Else use relative paths in it.';
        return [warning("evaluator", problem, remedy)];
      },
    }));
}
