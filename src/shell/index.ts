// Runs one command: its environment, bounded output, a timeout, a sandbox, and the end of all that it started.

export { instructionCounter } from "./instructions";
export { argumentsOf, type Meter } from "./meter";
export { EXIT_BROKEN_PIPE, withStrictPipes } from "./pipes";
export { type ResourceUse, resourceMeter } from "./resources";
export { type Command, type CommandCall, type CommandResult, runCommand } from "./run-command";
export { findSandboxProblem } from "./sandbox/confine";
export { Sandbox } from "./sandbox/sandbox";
