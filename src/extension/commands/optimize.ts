// From a benchmark to a branch in one command, and its last steps after any run.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import * as vscode from "vscode";
import {
  agentNeedingWindow,
  draftBenchmark,
  findTests,
  finishExperiment,
  newConfigPath,
  type OptimizeFrontEnd,
  prepareOptimize,
  searchAndFinish,
  startRunInThread,
  suggestCommandFor,
  suggestSetup,
  type Wish,
} from "../../api";
import { type Optimized, type OptimizePlan, type ProofOptions, type Status, UserError } from "../../contract";
import { countOf, namePaths, outcomeText, planRows, warningsOf } from "../../present";
import { askEditorModel } from "../language-model";
import { commandButtons, notify, withProgress } from "../messages";
import { askText, type Choice, choose, chooseOrType, confirm } from "../questions";
import { storedKeys } from "../settings/keys";
import { keepRunningSetting, processesSetting } from "../settings/settings";
import { type Call, resultsOf } from "./call";
import { detach, wantsDetached } from "./keep-running";
import { prove } from "./prove";
import { hostRun } from "./run";
import { askAgent } from "./set-up/ask-agent";
import { askConfigPath, askFolder, askSandbox } from "./set-up/set-up";

const TITLE = "Optimize";
const KEEP_RUNNING = "Start and Keep Running When This Window Closes";
/** The value of the choice that stands for no command. */
const DRAFT = "";
const CALLABLE = [vscode.SymbolKind.Function, vscode.SymbolKind.Method, vscode.SymbolKind.Constructor];

/** From a file's menu, that file is offered as the benchmark. */
export async function optimize(call: Call): Promise<void> {
  const { experiment, file } = call.target;
  if (experiment) return takeSteps(call, experiment, {});
  return begin(call, file ? dirname(file) : await askFolder(), { file });
}

export async function optimizeFunction(call: Call): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const name = editor && (await functionAt(editor));
  if (!editor || !name)
    throw new UserError("There is no function at the cursor.", "Put it on a function's name.", "bad-call");
  const { uri, fileName } = editor.document;
  return begin(call, dirname(fileName), { focus: `${name} in ${vscode.workspace.asRelativePath(uri, false)}` });
}

export async function finish(call: Call): Promise<void> {
  const { session, watch } = await resultsOf(call);
  const result = await prove(call, session, "Proving the best candidate", (options) =>
    finishExperiment(watch, { ...options, packageDir: call.context.extensionPath }),
  );
  await session.refresh();
  await announce(result, session.configPath);
}

/** Without a language server that knows the file, the word at the cursor is taken. */
async function functionAt({ document, selection }: vscode.TextEditor): Promise<string | undefined> {
  const innermost = (symbols: readonly vscode.DocumentSymbol[] = []): string | undefined => {
    const symbol = symbols.find(({ range }) => range.contains(selection.active));
    return symbol && (innermost(symbol.children) ?? (CALLABLE.includes(symbol.kind) ? symbol.name : undefined));
  };
  const word = document.getWordRangeAtPosition(selection.active);
  const symbols = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    "vscode.executeDocumentSymbolProvider",
    document.uri,
  );
  return innermost(symbols) ?? (word && document.getText(word));
}

async function begin(
  call: Call,
  folder: string,
  { file, focus }: { readonly file?: string | undefined; readonly focus?: string },
): Promise<void> {
  const usual = await newConfigPath(folder, undefined);
  const dir = dirname(usual);
  if (existsSync(usual) && !file && !focus && (await askToGoOn(usual))) return takeSteps(call, usual, {});
  const configPath = await askConfigPath(dir);
  const suggestions = await suggestSetup(dir, process.env);
  const ofFile = file && (await suggestCommandFor(dir, relative(dir, file).replaceAll(sep, "/")));
  const choices: Choice<string>[] = [
    ...[...new Set([...(ofFile ? [ofFile] : []), ...suggestions.command])].map((value) => ({
      value,
      label: value,
      icon: "terminal",
    })),
    { value: DRAFT, label: "Have an agent draft a benchmark", description: "you approve it first", icon: "sparkle" },
  ];
  const command = await chooseOrType(TITLE, "Pick or type the command of your benchmark", choices);
  const check = (await findTests(dir, command))
    ? undefined
    : await askRequired("No tests were found. Which command fails when the code is wrong?");
  const [agent] = await askAgent(TITLE, suggestions.agents, { isRequired: true });
  const wish = { check, agent, focus, sandbox: await askSandbox() };
  if (command !== DRAFT) return takeSteps(call, configPath, { ...wish, command });
  return draft(call, configPath, { ...wish, focus: focus ?? (await askRequired("Which function should it measure?")) });
}

function askToGoOn(configPath: string): Promise<boolean> {
  return choose(TITLE, "This folder has an experiment", [
    { value: true, label: `Go on with ${basename(configPath)}`, description: "from where it stopped", icon: "play" },
    { value: false, label: "Optimize another benchmark", icon: "add" },
  ]);
}

function askRequired(prompt: string): Promise<string> {
  return askText({ title: TITLE, prompt, validateInput: (text) => (text.trim() ? null : "This cannot be empty.") });
}

async function draft(call: Call, configPath: string, wish: Wish & { readonly focus: string }): Promise<void> {
  const { files, command } = await step("Drafting a benchmark", (options) => draftBenchmark(configPath, wish, options));
  for (const file of files)
    await vscode.window.showTextDocument(vscode.Uri.file(join(dirname(configPath), file)), { preview: false });
  notify("info", `Read ${namePaths(files)}: the search will reward whatever it measures. To approve it, commit it.`, {
    "I Have Committed It": () => takeSteps(call, configPath, { ...wish, command }),
  });
}

function step<T>(title: string, work: (options: ProofOptions) => Promise<T>): Promise<T> {
  return withProgress(title, (signal, onProgress) => work({ signal, onProgress, askModel: askEditorModel }));
}

async function takeSteps(call: Call, configPath: string, wish: Wish): Promise<void> {
  const { experiments, context } = call;
  let { target } = call;
  const stepWithKeys: OptimizeFrontEnd["step"] = async (title, work, experiment) => {
    const env = experiment && (await storedKeys(context.secrets, experiment.config));
    return step(title, (options) => work({ ...options, env }));
  };
  const experiment = await prepareOptimize(configPath, wish, {
    hasEditorModel: true,
    processes: processesSetting(configPath),
    step: stepWithKeys,
    async approve(plan) {
      if (await approve(plan, target.keepRunning === true || keepRunningSetting()))
        target = { ...target, keepRunning: true };
    },
  });
  await experiments.scan();
  const session = await experiments.show(configPath);
  await session.reload();
  await vscode.commands.executeCommand("loreley.elites.focus", { preserveFocus: true });
  if (session.isLive || session.hosted)
    throw new UserError("This experiment is already running.", "Optimize again when it has ended.", "held");
  if (wantsDetached({ ...call, target }, experiment)) return detach(call, session, "optimize");

  const search = async (): Promise<Status> => {
    const status = await (await hostRun(call, session, (options) => startRunInThread(experiment, options)))?.done;
    // A run that was handed over is proven where it now goes on.
    if (session.detached?.isLive) throw new vscode.CancellationError();
    if (status?.state === "finished") return status;
    announceStop(configPath, "The search was stopped.", false);
    throw new vscode.CancellationError();
  };
  const frontEnd = { packageDir: call.context.extensionPath, step: stepWithKeys, search };
  const result = await session.hosting("optimize", () => searchAndFinish(experiment, frontEnd));
  await session.refresh();
  await announce(result, configPath);
}

/** Says whether the user chose to have the work outlive this window. */
async function approve(plan: OptimizePlan, isDetachedAnyway: boolean): Promise<boolean> {
  const { config, workspace } = plan.experiment;
  const agent = agentNeedingWindow(config);
  const rows = planRows(plan).map(([label, text]) => `${label.replace(/^./, (c) => c.toUpperCase())}: ${text}`);
  if (agent !== undefined) rows.push(`Keep this window open: the agent "${agent}" uses a language model of VS Code.`);
  const question = plan.isNew ? `Write ${basename(workspace.configPath)} and start optimizing?` : "Start optimizing?";
  const others = agent === undefined && !isDetachedAnyway ? [KEEP_RUNNING] : [];
  return (await confirm(question, rows.join("\n"), "Start", ...others)) === KEEP_RUNNING;
}

export function announceStop(experiment: string, text: string, keepRunning: boolean): void {
  const next = { "Go On": "loreley.optimize", "Finish with the Best So Far": "loreley.finish" };
  notify("info", text, commandButtons(next, { experiment, keepRunning }));
}

export async function announce(result: Optimized, experiment: string): Promise<void> {
  const { branch, subjects, verification } = result;
  const report = vscode.Uri.file(result.report);
  if (!branch || !verification) {
    return notify("warning", outcomeText(result), {
      ...commandButtons({ "Extend Budget": "loreley.extendBudget" }, { experiment }),
      Details: () => vscode.window.showTextDocument(report),
    });
  }
  await vscode.commands.executeCommand("markdown.showPreview", report);
  const warnings = warningsOf(verification).length + Number(result.suspicion !== null);
  const text = [
    outcomeText(result),
    `The branch ${branch} has ${countOf(subjects.length, "commit")}.`,
    ...(warnings > 0 ? [`Read the report's ${countOf(warnings, "warning")}.`] : []),
  ];
  notify(warnings > 0 ? "warning" : "info", text.join(" "), {
    ...commandButtons({ "Show Diff": "loreley.diff" }, { experiment, commit: verification.commit }),
    "Copy Report": async () => vscode.env.clipboard.writeText(await readFile(result.report, "utf8")),
  });
}
