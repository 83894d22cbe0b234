import * as vscode from "vscode";
import { messageOf, UserError } from "../contract";
import { plainLine } from "./plain-text";
import type { Target } from "./target";

const MAX_PROBLEM_LENGTH = 300;

/** A notification's buttons, by label. */
export type Actions = Readonly<Record<string, () => unknown>>;

/** Remedies are written for the command line too. Where one names a step that the editor has, it gets a button. */
const REMEDY_COMMANDS = [
  { pattern: /loreley rebuild/, label: "Rebuild Fronts", command: "loreley.rebuild" },
  { pattern: /loreley clean/, label: "Delete Results...", command: "loreley.clean" },
  { pattern: /Set API Key/, label: "Set API Key", command: "loreley.setKey" },
  { pattern: /^Correct .*loreley\.json/, label: "Open Config", command: "loreley.openConfig" },
];

let channel: vscode.LogOutputChannel | undefined;

export function output(): vscode.LogOutputChannel {
  channel ??= vscode.window.createOutputChannel("Loreley", { log: true });
  return channel;
}

/** Shows a notification and returns at once, since it may never be answered. */
export function notify(level: "info" | "warning" | "error", text: string, actions: Actions = {}): void {
  const { showInformationMessage: info, showWarningMessage: warning, showErrorMessage: error } = vscode.window;
  void showingErrors(async () => {
    const chosen = await { info, warning, error }[level](plainLine(text, 900), ...Object.keys(actions));
    if (chosen) await actions[chosen]?.();
  });
}

/** Runs what the user asked for. A question that was dismissed ends it quietly; a failure is shown. */
export async function showingErrors(action: () => Promise<unknown>, target?: Target): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) showError(error, target);
  }
}

export function remedyCommands(error: unknown): { readonly label: string; readonly command: string }[] {
  return REMEDY_COMMANDS.filter(({ pattern }) => error instanceof UserError && pattern.test(error.remedy));
}

/** Buttons that each run a command, given by its id. */
export function commandButtons(commands: Readonly<Record<string, string>>, target?: Target): Actions {
  return Object.fromEntries(
    Object.entries(commands).map(([label, command]) => [label, () => vscode.commands.executeCommand(command, target)]),
  );
}

export function showError(error: unknown, target?: Target): void {
  const remedies = remedyCommands(error).map(({ label, command }) => [label, command]);
  const actions = commandButtons(Object.fromEntries(remedies), target);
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
  work: (signal: AbortSignal, report: (message: string) => void) => Promise<T>,
): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: plainLine(title), cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    try {
      return await work(controller.signal, (message) => progress.report({ message: plainLine(message) }));
    } catch (error) {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    }
  });
}
