import { createInterface } from "node:readline";
import type { Command } from "commander";
import { cleanExperiment, readExperiment, rebuildExperiment, repairExperiment } from "../../api";
import { UserError } from "../../contract";
import { repairText } from "../../present";
import { type CommonOptions, chosenExperiment, experimentCommand } from "../command";
import { printResult } from "../output";
import { statusText } from "../text";

export function addMaintenanceCommands(program: Command): void {
  experimentCommand(
    program,
    "rebuild",
    "adopt changed objectives, constraints, genes or archive settings from the stored results",
  ).action(async (options: CommonOptions) => {
    const experiment = await chosenExperiment(options);
    await rebuildExperiment(experiment);
    printResult(options, (await readExperiment(experiment)).status(), (status) => `Rebuilt.\n${statusText(status)}`);
  });

  experimentCommand(program, "repair", "save all that is whole of a damaged experiment").action(
    async (options: CommonOptions) =>
      printResult(options, await repairExperiment(await chosenExperiment(options)), repairText),
  );

  experimentCommand(program, "clean", "remove the experiment's results, logs, posted outcomes and refs; branches stay")
    .option("-y, --yes", "do not ask")
    .action(async (options: CommonOptions & { yes?: boolean }) => {
      const experiment = await chosenExperiment(options);
      const { name } = experiment.config;
      const results = experiment.config.evaluator.records ? "result and posted outcome" : "result";
      if (
        !options.yes &&
        !(await confirm(`Remove every ${results} of the experiment "${name}"? This cannot be undone. [y/N] `))
      ) {
        throw new UserError("Nothing was removed.", 'Answer "y", or pass --yes.', "bad-call");
      }
      await cleanExperiment(experiment);
      printResult(options, { name }, () => `Removed the experiment "${name}".`);
    });
}

async function confirm(question: string): Promise<boolean> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) process.stderr.write("\n");
  return /^y(es)?$/i.test(String(answer.value).trim());
}
