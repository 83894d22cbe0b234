import type { Command } from "commander";
import { applyCandidate, candidatePatch, createBranch } from "../../api";
import { countOf, replayedText, shortHash } from "../../present";
import { type CommonOptions, chosenCommit, chosenWatch, experimentCommand, takenCommit } from "../command";
import { printResult } from "../output";
import { interruptible } from "./proof";

export const COMMIT_HELP = 'a candidate\'s hash, "best", or "shrunk" for the latest shrunk commit';

const NO_CHECK_HELP = "do not run the evaluator on the change on top of a HEAD that has moved";

export function addCandidateCommands(program: Command): void {
  experimentCommand(program, "diff", "show a candidate's change from the root")
    .argument("<commit>", COMMIT_HELP)
    .action(async (revision: string, options: CommonOptions) => {
      const watch = await chosenWatch(options);
      const commit = await chosenCommit(watch, revision);
      const patch = await candidatePatch(watch, commit);
      // A pipe gets the exact bytes, so that `git apply` takes them.
      if (!options.json && !process.stdout.isTTY) process.stdout.write(patch);
      else printResult(options, { commit, patch: patch.toString() }, (result) => result.patch.trimEnd());
    });

  experimentCommand(program, "branch", "make a branch of a candidate, on top of HEAD if that has moved on")
    .argument("<commit>", COMMIT_HELP)
    .argument("[name]", "the branch's name (default: loreley/EXPERIMENT-HASH)")
    .option("--as-is", "point at the candidate itself, wherever HEAD is")
    .option("--no-check", NO_CHECK_HELP)
    .action(
      async (
        revision: string,
        name: string | undefined,
        options: CommonOptions & { asIs?: boolean; check: boolean },
      ) => {
        const { asIs, check } = options;
        const watch = await chosenWatch(options);
        const candidate = await takenCommit(watch, revision);
        const made = await interruptible((proof) => createBranch(watch, candidate, { ...proof, name, asIs, check }));
        printResult(options, made, ({ branch, commit, isReplayed }) =>
          [
            `Created the branch ${branch} at ${shortHash(commit)}. Your checkout is unchanged.`,
            ...(isReplayed ? [replayedText(check)] : []),
          ].join("\n"),
        );
      },
    );

  experimentCommand(program, "apply", "write a candidate's change into your working tree, uncommitted")
    .argument("<commit>", COMMIT_HELP)
    .option("--no-check", NO_CHECK_HELP)
    .action(async (revision: string, options: CommonOptions & { check: boolean }) => {
      const watch = await chosenWatch(options);
      const commit = await takenCommit(watch, revision);
      const applied = await interruptible((proof) => applyCandidate(watch, commit, { ...proof, check: options.check }));
      printResult(options, { commit, ...applied }, ({ files, outcome }) => {
        if (files.length === 0)
          return `There is nothing to apply: ${outcome === "in-head" ? "HEAD" : "your working tree"} already holds this change.`;
        const instead = outcome === "replaced" ? ", in place of the candidate that was applied before" : "";
        return [`Changed ${countOf(files.length, "file")}${instead}; nothing is staged or committed:`, ...files].join(
          "\n  ",
        );
      });
    });
}
