import { type Command, Option } from "commander";
import { chooseIsland, jobLog, jobsToCsv, ROOT_ORDINAL, readDetached, readJobLog } from "../../api";
import { type CommonOptions, experimentCommand, runningWatch, wholeNumber } from "../command";
import { print, printJson, printResult } from "../output";
import { detachedText } from "../results";
import { editsText, elitesText, frontText, importanceText, jobsText, statusText, withNotes } from "../text";

export function addReadCommands(program: Command): void {
  experimentCommand(program, "status", "show the run's state, the budget and the best so far").action(
    async (options: CommonOptions) => {
      const watch = await runningWatch(options);
      const detached = readDetached(watch.experiment);
      printResult(options, { ...watch.status(), ...(detached && { detached }) }, (status) =>
        [statusText(status), detached && detachedText(detached)].filter(Boolean).join("\n\n"),
      );
    },
  );

  experimentCommand(program, "jobs", "list every job, with its result or why it failed").action(
    async (options: CommonOptions) => {
      const watch = await runningWatch(options);
      printResult(options, watch.jobs(), (jobs) => jobsText(watch.status(), jobs));
    },
  );

  experimentCommand(program, "elites", "list the candidates that hold a cell")
    .option("--island <id>", "only this island (default: all)")
    .action(async (options: CommonOptions & { island?: string }) => {
      const watch = await runningWatch(options);
      const only = options.island === undefined ? null : chooseIsland(watch, options.island);
      const elites = watch.islands().flatMap(({ id, elites }) => (only === null || only === id ? elites : []));
      printResult(options, elites, () => withNotes(watch.status(), elitesText(watch.status(), elites)));
    });

  experimentCommand(program, "front", "list the candidates that no other beats on every objective").action(
    async (options: CommonOptions) => {
      const watch = await runningWatch(options);
      printResult(options, watch.front(), (front) => withNotes(watch.status(), frontText(watch.status(), front)));
    },
  );

  experimentCommand(program, "edits", "list each edit with its effect, and whether the best holds it").action(
    async (options: CommonOptions) => {
      const watch = await runningWatch(options);
      printResult(options, watch.edits(), (edits) => editsText(watch.status(), edits));
    },
  );

  experimentCommand(program, "importance", "show which genes matter, and what their values do").action(
    async (options: CommonOptions) => {
      const watch = await runningWatch(options);
      const genes = watch.importance().sort((a, b) => b.share - a.share);
      printResult(options, genes, () => importanceText(watch.status(), genes));
    },
  );

  experimentCommand(program, "logs", "show a job's prompt, summary, cost and output")
    .argument("<job>", 'its ordinal, or "baseline"', (text) =>
      text === "baseline" ? ROOT_ORDINAL : wholeNumber(0)(text),
    )
    .action(async (ordinal: number, options: CommonOptions) => {
      const watch = await runningWatch(options);
      printResult(options, readJobLog(watch, ordinal), () => jobLog(watch, ordinal).trimEnd());
    });

  experimentCommand(program, "export", "print every job with its metrics and genes")
    .addOption(new Option("--format <format>", "the output's format").choices(["csv", "json"]).default("csv"))
    .action(async (options: CommonOptions & { format: "csv" | "json" }) => {
      const jobs = (await runningWatch(options)).jobs();
      if (options.json || options.format === "json") printJson(jobs);
      else print(jobsToCsv(jobs).slice(0, -1));
    });
}
