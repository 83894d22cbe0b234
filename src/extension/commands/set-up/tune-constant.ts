import { basename, dirname, isAbsolute, relative, sep } from "node:path";
import * as vscode from "vscode";
import { addGene, findGeneAt, loadExperiment, pinnedRootLacksGene, proposeGene, succeedExperiment } from "../../../api";
import { isConfigFileName, UserError } from "../../../contract";
import { editConfig } from "../../config/edit";
import { notify } from "../../messages";
import type { Call } from "../call";
import { askValues } from "./ask-genes";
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
  const { key } = found;
  const gene = await askValues(proposeGene(found));
  if (!configPath) return setUpFolder(call, dir, [{ file, key, gene }]);
  const changed = await editConfig(configPath, (text) => addGene(text, file, key, gene));
  await vscode.window.showTextDocument(vscode.Uri.file(configPath), {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    selection: changed,
  });
  await offerSuccessor(configPath, file, key);
}

/** An experiment stays on its root, so a constant that came later can be tuned only by a new one. */
async function offerSuccessor(configPath: string, file: string, key: string): Promise<void> {
  const experiment = await loadExperiment(configPath);
  if (!(await pinnedRootLacksGene(experiment, file, key))) return;
  notify(
    "warning",
    `This experiment's root commit does not have ${key}. A new experiment can start on HEAD, from this one's best values; commit ${file} before you start it. The old results are kept.`,
    {
      "Continue as New Experiment": () => editConfig(configPath, (text) => succeedExperiment(text, experiment.config)),
    },
  );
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
