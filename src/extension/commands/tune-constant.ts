import { basename, dirname, isAbsolute, relative, sep } from "node:path";
import * as vscode from "vscode";
import { addGene, findGeneAt, type Gene, proposeGene } from "../../api";
import { isConfigFileName, UserError } from "../../contract";
import { editConfig } from "../config/edit";
import { askText } from "../questions";
import type { Call } from "./call";
import { setUpFolder } from "./set-up";

/** Turns the value under the cursor into a gene; where there is no config, set-up writes one around it. */
export async function tuneConstant(call: Call): Promise<void> {
  const { document, selection } = vscode.window.activeTextEditor ?? {};
  const folder = document?.uri.scheme === "file" && vscode.workspace.getWorkspaceFolder(document.uri);
  if (!document || !selection || !folder || isConfigFileName(basename(document.fileName))) throw noConstant();
  const configPath = configAbove(call, document.fileName);
  const dir = configPath ? dirname(configPath) : folder.uri.fsPath;
  const file = relative(dir, document.fileName).replaceAll(sep, "/");
  const found = findGeneAt(file, document.getText(), document.offsetAt(selection.active));
  if (!found) throw noConstant();
  const gene = await askValues(`Tune ${found.key}, now ${JSON.stringify(found.value)}`, proposeGene(found.value));
  const withGene = (text: string): string => addGene(text, file, found.key, gene);
  if (!configPath) return setUpFolder(call, dir, withGene);
  const changed = await editConfig(configPath, withGene);
  await vscode.window.showTextDocument(vscode.Uri.file(configPath), {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    selection: changed,
  });
}

function noConstant(): UserError {
  return new UserError(
    "There is no constant of your code at the cursor.",
    "Put it on a named value, such as `const LIMIT = 16`, or on a value in a JSON, YAML, TOML or .env file.",
    "bad-call",
  );
}

/** The current experiment's config if the file is in or below its folder, or else the nearest config above the file. */
function configAbove({ experiments }: Call, file: string): string | undefined {
  const reaching = experiments.configPaths.filter((configPath) => {
    const path = relative(dirname(configPath), file);
    return !path.startsWith(`..${sep}`) && !isAbsolute(path);
  });
  const nearestFirst = reaching.toSorted((a, b) => dirname(b).length - dirname(a).length);
  return reaching.find((path) => path === experiments.current?.configPath) ?? nearestFirst[0];
}

async function askValues(title: string, gene: Gene): Promise<Gene> {
  if (gene.type === "choice") {
    const split = (text: string): string[] =>
      [...new Set(text.split(",").map((value) => value.trim()))].filter(Boolean);
    const value = `${gene.values.join(", ")}, `;
    const text = await askText({
      title,
      prompt: "The values to choose from, with commas between them.",
      value,
      valueSelection: [value.length, value.length],
      validateInput: (typed) => (split(typed).length < 2 ? "Name at least two values." : null),
    });
    return { type: "choice", values: split(text) };
  }
  if (gene.type !== "int" && gene.type !== "float") return gene;
  const text = await askText({
    title,
    prompt: "The range to search. A decimal point allows fractions.",
    value: `${gene.min} to ${gene.max}`,
    validateInput: (typed) => (readRange(typed) ? null : 'Enter the lowest and the highest value, as in "8 to 512".'),
  });
  const { min, max } = readRange(text) ?? gene;
  const isWhole = gene.type === "int" && !text.includes(".") && [min, max].every(Number.isSafeInteger);
  return { type: isWhole ? "int" : "float", min, max, ...(gene.log && min > 0 && { log: true }) };
}

function readRange(text: string): { min: number; max: number } | null {
  const [min = Number.NaN, max = Number.NaN, ...more] = text
    .trim()
    .split(/\s+to\s+|\s+/)
    .map(Number);
  return more.length === 0 && min < max && Number.isFinite(max - min) ? { min, max } : null;
}
