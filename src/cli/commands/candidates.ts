import type { Command } from "commander";
import { applyCandidate, candidatePatch, createBranch, resolveCandidate } from "../../api";
import { countOf, shortHash } from "../../present";
import { type CommonOptions, chosenWatch, experimentCommand } from "../command";
import { printResult } from "../output";

export const COMMIT_HELP = 'a candidate\'s hash, or "best"';

export function addCandidateCommands(program: Command): void {
  experimentCommand(program, "diff", "show a candidate's change from the root")
    .argument("<commit>", COMMIT_HELP)
    .action(async (revision: string, options: CommonOptions) => {
      const watch = await chosenWatch(options);
      const commit = await resolveCandidate(watch, revision);
      const patch = await candidatePatch(watch, commit);
      // A pipe gets the exact bytes, so that `git apply` takes them.
      if (!options.json && !process.stdout.isTTY) process.stdout.write(patch);
      else printResult(options, { commit, patch: patch.toString() }, (result) => result.patch.trimEnd());
    });

  experimentCommand(program, "branch", "make a branch of a candidate, on top of HEAD if that has moved on")
    .argument("<commit>", COMMIT_HELP)
    .argument("[name]", "the branch's name (default: loreley/EXPERIMENT-HASH)")
    .option("--as-is", "point at the candidate itself, wherever HEAD is")
    .action(async (revision: string, name: string | undefined, options: CommonOptions & { asIs?: boolean }) => {
      const watch = await chosenWatch(options);
      const made = await createBranch(watch, await resolveCandidate(watch, revision), { name, asIs: options.asIs });
      printResult(options, made, ({ branch, commit, isReplayed }) =>
        [
          `Created the branch ${branch} at ${shortHash(commit)}. Your checkout is unchanged.`,
          ...(isReplayed
            ? ["HEAD has moved on from the root, so the change was put on top of it. That mix has not been measured."]
            : []),
        ].join("\n"),
      );
    });

  experimentCommand(program, "apply", "write a candidate's change into your working tree, uncommitted")
    .argument("<commit>", COMMIT_HELP)
    .action(async (revision: string, options: CommonOptions) => {
      const watch = await chosenWatch(options);
      const commit = await resolveCandidate(watch, revision);
      printResult(options, { commit, ...(await applyCandidate(watch, commit)) }, ({ files, outcome }) => {
        if (files.length === 0)
          return `There is nothing to apply: ${outcome === "in-head" ? "HEAD" : "your working tree"} already holds this change.`;
        const instead = outcome === "replaced" ? ", in place of the candidate that was applied before" : "";
        return [`Changed ${countOf(files.length, "file")}${instead}; nothing is staged or committed:`, ...files].join(
          "\n  ",
        );
      });
    });
}
