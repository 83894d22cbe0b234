// Commands on an experiment as a whole.
import * as vscode from "vscode";
import { cleanExperiment, rebuildInThread, repairExperiment } from "../../api";
import { locateInConfig, UserError } from "../../contract";
import { countOf, repairText } from "../../present";
import { dashboardSession } from "../dashboard/adapter";
import { openDashboard } from "../dashboard/panel";
import { acknowledge, hideOldErrors, notify } from "../messages";
import { askText, choose, confirm } from "../questions";
import { keyUses, secretName } from "../settings/keys";
import { type Call, freshSession, sessionOf } from "./call";
import { offerFirstSteps } from "./set-up/first-steps";

/** Asks only when there are several; the current one is offered first. */
export async function pickExperiment({ experiments }: Call, title: string): Promise<string | undefined> {
  const current = experiments.current?.configPath;
  if (experiments.configPaths.length < 2) return current;
  const choices = experiments.configPaths
    .toSorted((a, b) => Number(b === current) - Number(a === current))
    .map((path) => ({
      value: path,
      label: vscode.workspace.asRelativePath(path),
      description: experiments.opened.find(({ configPath }) => configPath === path)?.phase,
    }));
  return choose(title, "Which experiment?", choices);
}

export async function switchExperiment(call: Call): Promise<void> {
  const configPath = await pickExperiment(call, "Switch Experiment");
  if (configPath) await call.experiments.show(configPath);
}

export async function showDashboard(call: Call): Promise<void> {
  if (!call.experiments.current) return offerFirstSteps();
  openDashboard(call.context, dashboardSession(await sessionOf(call)));
}

export async function openConfig(call: Call): Promise<void> {
  const document = await vscode.workspace.openTextDocument((await sessionOf(call)).configPath);
  const { place } = call.target;
  // The file may have been edited since the error, so a key is looked up afresh.
  const { line, column = 1 } = place?.key.length ? locateInConfig(document.getText(), place.key) : { ...place };
  const selection = line === undefined ? undefined : new vscode.Range(line - 1, column - 1, line - 1, column - 1);
  await vscode.window.showTextDocument(document, { selection });
}

export async function rebuild(call: Call): Promise<void> {
  const session = await freshSession(call);
  const options = { location: { viewId: "loreley.elites" } };
  await vscode.window.withProgress(options, () => rebuildInThread(session.loaded(), call.context.extensionPath));
  session.runError = null;
  await session.refresh();
  acknowledge("Rebuilt the fronts from the stored results");
}

export async function repair(call: Call): Promise<void> {
  const session = await sessionOf(call);
  const repaired = await repairExperiment(session.loaded());
  session.runError = null;
  await session.reload();
  await hideOldErrors();
  notify("info", repairText(repaired));
}

export async function clean(call: Call): Promise<void> {
  const session = await sessionOf(call);
  const jobs = session.status ? countOf(session.status.jobs.total, "job") : "jobs";
  await confirm(
    `Delete every result of the experiment "${session.name}"?`,
    `Its ${jobs}, logs and candidates cannot be brought back. The config and your branches stay.`,
    "Delete",
  );
  await cleanExperiment(session.loaded());
  session.select(null);
  session.runError = null;
  await session.refresh();
}

export async function setKey(call: Call): Promise<void> {
  const title = "Set API Key";
  const uses = keyUses((await freshSession(call)).loaded().config);
  const [first] = uses;
  if (!first) {
    throw new UserError(
      'This experiment needs no key from Loreley: it has no "openai" agent and no embedding endpoint.',
      "An agent with a command line of its own uses its own login.",
      "bad-call",
    );
  }
  const choices = uses.map((use) => ({ value: use, label: use.origin, description: use.variable }));
  const use = uses.length > 1 ? await choose(title, "For which server?", choices) : first;
  const prompt = `${use.variable} for ${use.origin}. It is kept in the editor's secret storage; an empty answer removes it.`;
  const key = await askText({ title, prompt, password: true });
  const { secrets } = call.context;
  await (key === "" ? secrets.delete(secretName(use)) : secrets.store(secretName(use), key));
  acknowledge(key === "" ? "The key is removed" : "The next run will use this key");
}
