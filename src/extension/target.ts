import { basename } from "node:path";
import { type ConfigPlace, isConfigFileName } from "../contract";

/** The argument of every command. What it leaves out is taken from the side bar, or asked for. */
export interface Target {
  /** The path of a config. */
  readonly experiment?: string;
  /** Another file than a config, from whose menu the command was chosen. */
  readonly file?: string;
  readonly commit?: string;
  readonly ordinal?: number;
  /** The work is to outlive this window. */
  readonly keepRunning?: boolean;
  /** Where "Open Config" puts the cursor. */
  readonly place?: ConfigPlace | undefined;
}

/** A row's menu passes the row, which holds a target; an editor's menu passes its document's URI. */
export function toTarget(argument: unknown): Target {
  if (typeof argument !== "object" || argument === null) return {};
  if ("target" in argument) return toTarget(argument.target);
  const { experiment, fsPath, commit, ordinal, keepRunning, place } = argument as Record<string, unknown>;
  const openConfig = typeof fsPath === "string" && isConfigFileName(basename(fsPath)) ? fsPath : undefined;
  return {
    experiment: typeof experiment === "string" ? experiment : openConfig,
    file: typeof fsPath === "string" && !openConfig ? fsPath : undefined,
    commit: typeof commit === "string" ? commit : undefined,
    ordinal: typeof ordinal === "number" ? ordinal : undefined,
    keepRunning: keepRunning === true,
    place: isPlace(place) ? place : undefined,
  };
}

function isPlace(value: unknown): value is ConfigPlace {
  return typeof value === "object" && value !== null && "key" in value && Array.isArray(value.key);
}
