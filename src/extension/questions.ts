// Each question throws a CancellationError when it is dismissed, so that a flow reads as straight code.
import * as vscode from "vscode";
import { plain, plainLine } from "./plain-text";

export interface Choice<T> {
  readonly value: T;
  readonly label: string;
  readonly description?: string | undefined;
  readonly detail?: string | undefined;
  /** The name of a codicon. */
  readonly icon?: string;
  readonly picked?: boolean;
}

export async function choose<T>(title: string, placeHolder: string, choices: readonly Choice<T>[]): Promise<T> {
  const options = { title, placeHolder, ignoreFocusOut: true, matchOnDescription: true };
  return answered(await vscode.window.showQuickPick(choices.map(toItem), options)).value;
}

export async function chooseMany<T>(title: string, placeHolder: string, choices: readonly Choice<T>[]): Promise<T[]> {
  const options = { title, placeHolder, ignoreFocusOut: true, canPickMany: true } as const;
  return answered(await vscode.window.showQuickPick(choices.map(toItem), options)).map(({ value }) => value);
}

export async function askText(options: vscode.InputBoxOptions & { prompt: string }): Promise<string> {
  const text = await vscode.window.showInputBox({ ...options, prompt: plain(options.prompt), ignoreFocusOut: true });
  return answered(text).trim();
}

/** Asks for a number above `floor`. */
export async function askNumber(
  options: vscode.InputBoxOptions & { prompt: string },
  { floor, whole }: { readonly floor: number; readonly whole: boolean },
): Promise<number> {
  const isValid = (value: number): boolean => value > floor && (whole ? Number.isSafeInteger : Number.isFinite)(value);
  const validateInput = (text: string): string | null =>
    isValid(Number(text)) ? null : `Enter a ${whole ? "whole " : ""}number above ${floor}.`;
  return Number(await askText({ ...options, validateInput }));
}

/** Gives the button that was pressed. */
export async function confirm(question: string, detail: string, ...buttons: string[]): Promise<string> {
  const options = { modal: true, detail: plain(detail) };
  return answered(await vscode.window.showWarningMessage(plain(question), options, ...buttons));
}

export function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

function toItem<T>({
  value,
  label,
  description,
  detail,
  icon,
  picked,
}: Choice<T>): vscode.QuickPickItem & { value: T } {
  return {
    value,
    picked,
    label: plainLine(label),
    description: description && plainLine(description),
    detail: detail && plainLine(detail, 200),
    iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
  };
}

/** Offers texts, and takes any other that is typed. */
export function chooseOrType(title: string, placeholder: string, choices: readonly Choice<string>[]): Promise<string> {
  const items = choices.map(toItem);
  const pick = vscode.window.createQuickPick<(typeof items)[number]>();
  Object.assign(pick, { title, placeholder, items, ignoreFocusOut: true });
  pick.onDidChangeValue((typed) => {
    const value = typed.trim();
    const own = { ...toItem({ value, label: value, icon: "edit" }), alwaysShow: true };
    // VS Code reports the choice by index, possibly into the previous list, so the typed text is added last and no item
    // moves.
    pick.items = value === "" || items.some((item) => item.value === value) ? items : [...items, own];
  });
  return new Promise<string>((resolve, reject) => {
    pick.onDidAccept(() => {
      const value = pick.selectedItems[0]?.value ?? (pick.value.trim() || undefined);
      if (value !== undefined) resolve(value);
    });
    pick.onDidHide(() => reject(new vscode.CancellationError()));
    pick.show();
  }).finally(() => pick.dispose());
}
