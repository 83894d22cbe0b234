// The command line: a thin front end that parses a call, asks `api`, and prints the answer.
import { dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import { version } from "../../package.json";
import { codeOf } from "../contract";
import { addCandidateCommands } from "./commands/candidates";
import { addDetachedCommands } from "./commands/detached";
import { addFleetCommands } from "./commands/fleet";
import { addInitCommand } from "./commands/init";
import { addMaintenanceCommands } from "./commands/maintenance";
import { addMcpCommand } from "./commands/mcp";
import { addMigrateConfigCommand } from "./commands/migrate-config";
import { addNotebookCommands } from "./commands/notebook";
import { addFinishCommand, addOptimizeCommand } from "./commands/optimize";
import { addDoctorCommand, addProofCommands } from "./commands/proof";
import { addReadCommands } from "./commands/read";
import { addRunCommands } from "./commands/run";
import { addServeCommand } from "./commands/serve";
import { addSteeringCommands } from "./commands/steer";
import { HELP_REMEDY, reportFailure, withoutPasswords } from "./failure";
import { say } from "./output";

// By default V8 optimises SQLite's code at once, which doubles the time of a short command and delays its exit.
setFlagsFromString("--wasm-tiering-budget=100000000");
// On a machine with much memory, V8 lets garbage grow to three times what a long run really holds.
setFlagsFromString("--heap-growing-percent=50");

/** The bundle lies in `dist/`. */
const packageDir = dirname(__dirname);

const program = new Command("loreley")
  .description("Improves a git repository by search. Workers change commits, and your evaluator scores them.")
  .version(version)
  .showHelpAfterError(HELP_REMEDY)
  .configureOutput({ outputError: (text) => say(withoutPasswords(text).trimEnd()) })
  .exitOverride()
  .addHelpText("after", "\nTry it:\n  loreley init demo --example circle-packing && cd demo && loreley run");

program.commandsGroup("Run:");
addOptimizeCommand(program, packageDir);
addInitCommand(program, packageDir);
addDoctorCommand(program);
addRunCommands(program, packageDir);
addDetachedCommands(program);
addSteeringCommands(program, packageDir);
addServeCommand(program, packageDir);
addMcpCommand(program, packageDir);
program.commandsGroup("Look, also during a run:");
addReadCommands(program);
addNotebookCommands(program);
program.commandsGroup("Take a result:");
addFinishCommand(program, packageDir);
addProofCommands(program, packageDir);
addCandidateCommands(program);
program.commandsGroup("Use many machines:");
addFleetCommands(program, packageDir);
program.commandsGroup("Maintain:");
addMaintenanceCommands(program);
addMigrateConfigCommand(program);

// A closed pipe, as after `loreley run | head`, must not end the run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (codeOf(error) !== "EPIPE" && codeOf(error) !== "EIO") throw error;
  });
}

// A run that `serve` has started ends with it, and the workers end with the run.
if (process.connected !== undefined) {
  if (!process.connected) process.exit(1);
  process.once("disconnect", () => process.exit(1)).channel?.unref();
}

process.once("uncaughtException", async (error) => process.exit(await reportFailure(error)));

// Left to itself, commander takes the script for the first argument under Electron.
program.parseAsync(process.argv, { from: "node" }).catch(async (error: unknown) => {
  process.exitCode = await reportFailure(error);
});
