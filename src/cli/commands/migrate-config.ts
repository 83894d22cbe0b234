import { resolve } from "node:path";
import type { Command } from "commander";
import { migrateEnvFile, writeNewConfig } from "../../api";
import { CONFIG_FILE_NAME } from "../../contract";
import type { CommonOptions } from "../command";
import { printResult } from "../output";
import { nextSteps } from "./init";

export function addMigrateConfigCommand(program: Command): void {
  program
    .command("migrate-config <env-file>")
    .description(`convert the original Python system's settings to ${CONFIG_FILE_NAME}, once`)
    .option("--config <file>", `the file to write (default: ${CONFIG_FILE_NAME} in this folder)`)
    .option("--json", "print one JSON value")
    .action(async (envFile: string, options: CommonOptions) => {
      const config = resolve(options.config ?? CONFIG_FILE_NAME);
      const { configText, ...migration } = await migrateEnvFile(envFile);
      await writeNewConfig(config, configText);
      printResult(options, { config, ...migration }, ({ converted, dropped, leftToFillIn }) =>
        [
          `Wrote ${config} from ${converted.length} of the settings.`,
          ...(dropped.length > 0 ? ["Dropped:", ...dropped.map(({ key, reason }) => `  ${key} ${reason}.`)] : []),
          nextSteps(leftToFillIn),
        ].join("\n"),
      );
    });
}
