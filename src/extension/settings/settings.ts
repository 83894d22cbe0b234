import * as vscode from "vscode";
import { MAX_PROCESSES } from "../../api";
import { UserError } from "../../contract";

export function processesSetting(configPath: string): number | undefined {
  const processes = vscode.workspace.getConfiguration("loreley", vscode.Uri.file(configPath)).get("processes") ?? null;
  if (processes === null) return undefined;
  if (typeof processes === "number" && Number.isInteger(processes) && processes >= 1 && processes <= MAX_PROCESSES) {
    return processes;
  }
  throw new UserError(
    `The setting loreley.processes is ${JSON.stringify(processes)}.`,
    `Set it to a whole number from 1 to ${MAX_PROCESSES}, or remove it.`,
    "bad-call",
  );
}

/** Settings are stored as plain text, so a URL with a password can be left in the environment. Never print it. */
export function queueSetting(): string | undefined {
  const setting = String(vscode.workspace.getConfiguration("loreley").get("queue") ?? "").trim();
  const variable = /^\$\{env:(\w+)\}$/.exec(setting)?.[1];
  if (variable === undefined) return setting || undefined;
  if (process.env[variable]) return process.env[variable];
  throw new UserError(
    `The setting loreley.queue names the variable ${variable}, which is not set.`,
    "Start the editor with that variable, or clear the setting to run on this machine.",
    "bad-call",
  );
}

export function keepRunningSetting(): boolean {
  return vscode.workspace.getConfiguration("loreley").get("keepRunning") === true;
}

export function afterInterruptionSetting(): "ask" | "resume" | "nothing" {
  const setting = vscode.workspace.getConfiguration("loreley").get("afterInterruption");
  return setting === "resume" || setting === "nothing" ? setting : "ask";
}
