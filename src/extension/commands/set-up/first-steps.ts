import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { createExample, createTemplate, isVacant, listExamples, listTemplates } from "../../../api";
import { revealWhenOpened } from "../../new-folder";
import { askText, choose } from "../../questions";
import type { Call } from "../call";

/** It needs no agent and shows a result within a minute. */
const FIRST_EXAMPLE = "circle-packing";

/** What a command that needs an experiment offers where there is none. */
export async function offerFirstSteps(): Promise<void> {
  const command = await choose("Loreley", "This workspace has no experiment yet", [
    {
      value: "loreley.tryExample",
      icon: "beaker",
      label: "Try an example",
      detail: "A small repository of its own that runs as it is.",
    },
    {
      value: "loreley.optimize",
      icon: "rocket",
      label: "Optimize a benchmark",
      detail: "Name its command, and get a verified branch.",
    },
    {
      value: "loreley.setUp",
      icon: "tools",
      label: "Set up this repository",
      detail: "A few questions and one trial run of your benchmark.",
    },
    {
      value: "loreley.startFromTemplate",
      icon: "library",
      label: "Start from a template",
      detail: "Tune a live system, such as model routing or retrieval, from its own records.",
    },
  ]);
  await vscode.commands.executeCommand(command);
}

/** The extension's page can show only what a web server hosts, so the manual and its pictures are packaged instead. */
export async function openManual({ context }: Call): Promise<void> {
  const page = vscode.Uri.joinPath(context.extensionUri, "docs", "editor.md");
  await vscode.commands.executeCommand("markdown.showPreview", page);
}

export async function tryExample(call: Call): Promise<void> {
  const title = "Try an Example";
  const packageDir = call.context.extensionPath;
  const examples = await listExamples(packageDir);
  const choices = examples
    .map(({ name, description }) => ({ value: name, label: name, detail: description }))
    .sort((a, b) => Number(b.value === FIRST_EXAMPLE) - Number(a.value === FIRST_EXAMPLE));
  const name = await choose(title, "Choose an example", choices);
  await createAndOpen(call, title, name, (dir) => createExample(packageDir, name, dir));
}

export async function startFromTemplate(call: Call): Promise<void> {
  const title = "Start from a Template";
  const packageDir = call.context.extensionPath;
  const templates = await listTemplates(packageDir);
  const choices = templates.map(({ name, description }) => ({ value: name, label: name, detail: description }));
  const name = await choose(title, "Choose a template. It comes with synthetic sample records", choices);
  await createAndOpen(call, title, name, (dir) => createTemplate(packageDir, name, dir));
}

async function createAndOpen(
  { context }: Call,
  title: string,
  name: string,
  create: (dir: string) => Promise<void>,
): Promise<void> {
  const expand = (path: string): string => path.trim().replace(/^~(?=[/\\])/, () => homedir());
  let value = join(homedir(), `loreley-${name}`);
  for (let copy = 2; copy < 100 && !(await isVacant(value)); copy++) value = join(homedir(), `loreley-${name}-${copy}`);
  const validateInput = async (path: string): Promise<string | null> =>
    isAbsolute(expand(path)) && (await isVacant(expand(path))) ? null : "Enter the full path of a new or empty folder.";
  const dir = expand(await askText({ title, prompt: "The folder of the new repository.", value, validateInput }));
  await create(dir);
  const folder = vscode.Uri.file(dir);
  await revealWhenOpened(context, folder);
  const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
  await vscode.commands.executeCommand("vscode.openFolder", folder, { forceNewWindow });
}
