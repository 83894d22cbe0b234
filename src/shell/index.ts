// Runs one command: its environment, bounded output, a timeout, and the end of all that it started.

export { type CommandCall, type CommandResult, runCommand } from "./run-command";
