import { availableParallelism } from "node:os";
import type { Config } from "../contract";

/** Agents mostly wait for their model, so they need no core each. */
export function defaultProcesses({ agents }: Config): number {
  return agents.length > 0 ? 4 : Math.min(4, availableParallelism());
}
