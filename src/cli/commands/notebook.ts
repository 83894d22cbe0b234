import type { Command } from "commander";
import { markCandidate, strikeOut } from "../../api";
import type { Mark, NotebookEntry, Status } from "../../contract";
import { entryOutcome, markedText, shortHash, struckOutText } from "../../present";
import { type CommonOptions, chosenCommit, chosenWatch, experimentCommand, wholeNumber } from "../command";
import { printResult, table } from "../output";

type Undoable = CommonOptions & { undo?: boolean };

const MARKS: readonly (readonly [Mark, string])[] = [
  ["pin", "keep starting some jobs from a candidate, whatever beats it"],
  ["ban", "rule a candidate out as a base and as a result"],
  ["continue", "start the next few jobs from a candidate"],
];

export function addNotebookCommands(program: Command): void {
  experimentCommand(program, "notebook", "list every idea that was tried, with its effect or why it failed").action(
    async (options: CommonOptions) => {
      const watch = await chosenWatch(options);
      const marked = (label: string, commits: string[]): string[] =>
        commits.length > 0 ? [`${label}: ${commits.map(shortHash).join(", ")}`] : [];
      const continued = watch.continued().map(({ commit }) => commit);
      const pinned = watch.pinned().map(({ commit }) => commit);
      printResult(options, watch.notebook(), (entries) =>
        [
          notebookText(watch.status(), entries),
          ...marked("Continuing from", continued),
          ...marked("Pinned", pinned),
          ...marked("Banned", watch.banned()),
        ].join("\n\n"),
      );
    },
  );

  experimentCommand(program, "strike", "rule an edit out, with every candidate that holds it")
    .argument("<job>", "its ordinal in the notebook", wholeNumber(0))
    .option("--undo", "take that back")
    .action(async (job: number, options: Undoable) => {
      const undone = options.undo ?? false;
      await strikeOut(await chosenWatch(options), job, undone);
      printResult(options, { job, undone }, () => `${struckOutText(job, undone)}.`);
    });

  for (const [mark, description] of MARKS) {
    experimentCommand(program, mark, description)
      .argument("<commit>", 'a candidate\'s hash, or "best"')
      .option("--undo", "take that back")
      .action(async (revision: string, options: Undoable) => {
        const watch = await chosenWatch(options);
        const [commit, undone] = [await chosenCommit(watch, revision), options.undo ?? false];
        await markCandidate(watch, commit, mark, undone);
        printResult(options, { commit, undone }, () => `${markedText(mark, shortHash(commit), undone)}.`);
      });
  }
}

function notebookText({ baseline }: Status, entries: readonly NotebookEntry[]): string {
  if (entries.length === 0) return "The notebook is empty. Its entries come from agents and from `loreley add`.";
  const rows = entries.map((entry) => [
    `${entry.job}`,
    entry.idea,
    entry.places.join(", "),
    entryOutcome(entry, baseline),
  ]);
  return table([["job", "idea", "place", "outcome"], ...rows]);
}
