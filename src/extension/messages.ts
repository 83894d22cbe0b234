import * as vscode from "vscode";
import { type ConfigPlace, type ErrorCode, messageOf, UserError } from "../contract";
import { plainLine } from "./plain-text";
import type { Target } from "./target";

const MAX_PROBLEM_LENGTH = 300;

/** A notification's buttons, by label. */
export type Actions = Readonly<Record<string, () => unknown>>;

/** A command that may mend an error, shown as a button or as a row of the side bar. */
export interface Remedy {
  readonly label: string;
  readonly command: string;
}

export const OPEN_CONFIG: Remedy = { label: "Open Config", command: "loreley.openConfig" };
export const START: Remedy = { label: "Start Experiment", command: "loreley.start" };
const DELETE_RESULTS: Remedy = { label: "Delete Results...", command: "loreley.clean" };

const REMEDIES: Partial<Record<ErrorCode, Remedy>> = {
  "bad-config": OPEN_CONFIG,
  "no-config": { label: "Set Up This Repository", command: "loreley.setUp" },
  "no-results": START,
  "needs-rebuild": { label: "Rebuild Fronts", command: "loreley.rebuild" },
  "missing-key": { label: "Set API Key", command: "loreley.setKey" },
  "results-do-not-fit": DELETE_RESULTS,
  "missing-commit": DELETE_RESULTS,
  damaged: { label: "Repair Results", command: "loreley.repair" },
};

let channel: vscode.LogOutputChannel | undefined;
let unansweredErrors = 0;

export function output(): vscode.LogOutputChannel {
  channel ??= vscode.window.createOutputChannel("Loreley", { log: true });
  return channel;
}

/** Shows a notification and returns at once, since it may never be answered. */
export function notify(level: "info" | "warning" | "error", text: string, actions: Actions = {}): void {
  const { showInformationMessage: info, showWarningMessage: warning, showErrorMessage: error } = vscode.window;
  void showingErrors(async () => {
    if (level === "error") {
      await hideOldErrors();
      unansweredErrors++;
    }
    const chosen = await { info, warning, error }[level](plainLine(text, 900), ...Object.keys(actions));
    if (level === "error") unansweredErrors = Math.max(0, unansweredErrors - 1);
    if (chosen) await actions[chosen]?.();
  });
}

/**
 * An error stays on screen until it is answered, also when it no longer holds. An extension cannot close one
 * notification, so this moves all of them into the notification centre.
 */
export async function hideOldErrors(): Promise<void> {
  if (unansweredErrors === 0) return;
  unansweredErrors = 0;
  await vscode.commands.executeCommand("notifications.hideToasts");
}

/** Runs what the user asked for. A question that was dismissed ends it quietly; a failure is shown. */
export async function showingErrors(action: () => Promise<unknown>, target?: Target): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) showError(error, target);
  }
}

export function remediesFor(error: unknown): Remedy[] {
  if (!(error instanceof UserError)) return [];
  return [...new Set([REMEDIES[error.code], error.place && OPEN_CONFIG])].filter((remedy) => remedy !== undefined);
}

export function placeOf(error: unknown): ConfigPlace | undefined {
  return error instanceof UserError ? error.place : undefined;
}

/** Buttons that each run a command, given by its id. */
export function commandButtons(commands: Readonly<Record<string, string>>, target?: Target): Actions {
  return Object.fromEntries(
    Object.entries(commands).map(([label, command]) => [label, () => vscode.commands.executeCommand(command, target)]),
  );
}

export function showError(error: unknown, target?: Target): void {
  const remedies = remediesFor(error).map(({ label, command }) => [label, command]);
  const actions = commandButtons(Object.fromEntries(remedies), { ...target, place: placeOf(error) });
  const isExpected = error instanceof UserError;
  output().error(isExpected || !(error instanceof Error) ? messageOf(error) : error);
  // A command's output can make the problem long, and the remedy must still be seen.
  const text = isExpected ? `${plainLine(error.problem, MAX_PROBLEM_LENGTH)} ${error.remedy}` : messageOf(error);
  const isWhole = isExpected && error.problem.length <= MAX_PROBLEM_LENGTH;
  notify("error", text, isWhole ? actions : { ...actions, "Show Output": () => output().show() });
}

/** Confirms a small step without a notification. */
export function acknowledge(text: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${plainLine(text)}`, 5000);
}

/** Shows progress with a Cancel button, which aborts `signal`. */
export async function withProgress<T>(
  title: string,
  work: (signal: AbortSignal, report: (message: string, share?: number) => void) => Promise<T>,
): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: plainLine(title), cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    let shown = 0;
    const report = (message: string, share = shown): void => {
      progress.report({ message: plainLine(message), ...(share > shown && { increment: 100 * (share - shown) }) });
      shown = Math.max(shown, share);
    };
    try {
      return await work(controller.signal, report);
    } catch (error) {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    }
  });
}
