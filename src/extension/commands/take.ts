// Taking a candidate out of the experiment.

import { join } from "node:path";
import * as vscode from "vscode";
import { applyCandidate, createBranch, defaultBranchName, filesChanged, openAsWorktree } from "../../api";
import type { ProofOptions } from "../../contract";
import { UserError } from "../../contract";
import { countOf, namePaths, refutedText, replayedText } from "../../present";
import type { Actions } from "../messages";
import { acknowledge, notify, showError, withProgress } from "../messages";
import { askText } from "../questions";
import { type Call, type Chosen, candidateOf } from "./call";

export async function branch(call: Call): Promise<void> {
  const chosen = await candidateToTake(call, "Create Branch");
  const name = await askBranchName(chosen);
  await makeBranch(chosen, name, {}).catch((error) =>
    offerWayOut(error, chosen, async () => name, { "Create Anyway": () => makeBranch(chosen, name, { check: false }) }),
  );
}

export async function apply(call: Call): Promise<void> {
  const chosen = await candidateToTake(call, "Apply to Working Tree");
  await applyChosen(chosen, true).catch((error) =>
    offerWayOut(error, chosen, () => askBranchName(chosen), { "Apply Anyway": () => applyChosen(chosen, false) }),
  );
}

async function candidateToTake(call: Call, title: string): Promise<Chosen> {
  const chosen = await candidateOf(call, title);
  const refutation = chosen.watch.refutation(chosen.commit);
  if (refutation) notify("warning", refutedText(chosen.commit, refutation));
  return chosen;
}

async function applyChosen(chosen: Chosen, check: boolean): Promise<void> {
  await refuseUnsavedEdits(chosen);
  const { files, outcome } = await withLateProgress((options) =>
    applyCandidate(chosen.watch, chosen.commit, { ...options, check }),
  );
  if (files.length === 0) {
    const holder = outcome === "in-head" ? "HEAD" : "your working tree";
    return notify("info", `There is nothing to apply: ${holder} already holds ${chosen.name}.`);
  }
  const instead = outcome === "replaced" ? ", in place of the candidate that was applied before" : "";
  notify(
    "info",
    `Applied ${chosen.name} to ${countOf(files.length, "file")}${instead}. Nothing is staged or committed.`,
    {
      "Show Changes": () => vscode.commands.executeCommand("workbench.view.scm"),
    },
  );
}

/** Shows progress only once there is some: on the root, taking a candidate needs no check and is done at once. */
async function withLateProgress<T>(work: (options: ProofOptions) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let isShown = false;
  const onProgress = (): void => {
    if (isShown) return;
    isShown = true;
    void withProgress("Checking the change on top of HEAD", (signal) => {
      signal.addEventListener("abort", () => controller.abort(new vscode.CancellationError()));
      return Promise.allSettled([working]);
    });
  };
  const working = work({ signal: controller.signal, onProgress });
  return working;
}

export async function openWorktree(call: Call): Promise<void> {
  const { watch, commit } = await candidateOf(call, "Open as Worktree");
  const folder = vscode.Uri.file(await openAsWorktree(watch, commit));
  await vscode.commands.executeCommand("vscode.openFolder", folder, { forceNewWindow: true });
}

export async function copyHash(call: Call): Promise<void> {
  const { commit } = await candidateOf(call, "Copy Commit Hash");
  await vscode.env.clipboard.writeText(commit);
  acknowledge(`Copied ${commit}`);
}

function askBranchName({ watch, commit, name }: Chosen): Promise<string> {
  return askText({
    title: `Create a Branch of ${name}`,
    prompt: "Your checkout stays as it is.",
    value: defaultBranchName(watch, commit),
  });
}

async function makeBranch({ watch, commit }: Chosen, name: string, { asIs = false, check = true }): Promise<void> {
  const { isReplayed } = await withLateProgress((options) =>
    createBranch(watch, commit, { ...options, name, asIs, check }),
  );
  notify("info", `Created the branch ${name}.${isReplayed ? ` ${replayedText(check)}` : ""}`);
}

/** Trouble on top of HEAD has a remedy on the command line, which is a button here. */
function offerWayOut(error: unknown, chosen: Chosen, name: () => Promise<string>, unchecked: Actions): void {
  if (error instanceof UserError && error.code === "head-conflict") {
    notify("error", `${error.problem} You can branch from the root instead, and merge by hand.`, {
      "Branch from the Root": async () => makeBranch(chosen, await name(), { asIs: true }),
    });
  } else if (error instanceof UserError && error.code === "fails-on-head") {
    notify("error", error.problem, unchecked);
  } else if (!(error instanceof vscode.CancellationError)) {
    showError(error, { experiment: chosen.session.configPath });
  }
}

/** Git cannot see what is typed but not saved. */
async function refuseUnsavedEdits({ watch, root, commit, experiment, session }: Chosen): Promise<void> {
  // The editor may know the checkout by another path than git does, as through a link.
  const top = join(session.configPath, "..", experiment.workspace.prefix.replace(/[^/]+/g, ".."));
  const unsaved = new Set(vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.fsPath));
  const paths = (await filesChanged(watch, root, commit)).flatMap(({ before }) => before ?? []);
  const endangered = paths.filter((path) => unsaved.has(join(top, path)));
  if (endangered.length === 0) return;
  throw new UserError(
    `Your unsaved edits to ${namePaths(endangered)} would be overwritten, so nothing was changed.`,
    "Commit or revert them first, or make a branch instead.",
    "local-edits",
  );
}
