// Taking a candidate out of the experiment.
import { join } from "node:path";
import * as vscode from "vscode";
import { applyCandidate, createBranch, defaultBranchName, filesChanged, openAsWorktree } from "../../api";
import { UserError } from "../../contract";
import { countOf, namePaths } from "../../present";
import { acknowledge, notify, showError } from "../messages";
import { askText } from "../questions";
import { type Call, type Chosen, candidateOf } from "./call";

export async function branch(call: Call): Promise<void> {
  const chosen = await candidateOf(call, "Create Branch");
  const name = await askBranchName(chosen);
  await makeBranch(chosen, name, false).catch((error) => offerBranchOnRoot(error, chosen, async () => name));
}

export async function apply(call: Call): Promise<void> {
  const chosen = await candidateOf(call, "Apply to Working Tree");
  await refuseUnsavedEdits(chosen);
  try {
    const { files, outcome } = await applyCandidate(chosen.watch, chosen.commit);
    if (files.length === 0)
      return notify(
        "info",
        `There is nothing to apply: ${outcome === "in-head" ? "HEAD" : "your working tree"} already holds ${chosen.name}.`,
      );
    const instead = outcome === "replaced" ? ", in place of the candidate that was applied before" : "";
    notify(
      "info",
      `Applied ${chosen.name} to ${countOf(files.length, "file")}${instead}. Nothing is staged or committed.`,
      {
        "Show Changes": () => vscode.commands.executeCommand("workbench.view.scm"),
      },
    );
  } catch (error) {
    offerBranchOnRoot(error, chosen, () => askBranchName(chosen));
  }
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

async function makeBranch({ watch, commit }: Chosen, name: string, asIs: boolean): Promise<void> {
  const { isReplayed } = await createBranch(watch, commit, { name, asIs });
  const caveat = isReplayed ? " HEAD has moved on, so the change was put on top of it; that mix is not measured." : "";
  notify("info", `Created the branch ${name}.${caveat}`);
}

/** A conflict with HEAD has a remedy on the command line, which is a button here. */
function offerBranchOnRoot(error: unknown, chosen: Chosen, name: () => Promise<string>): void {
  if (error instanceof UserError && error.code === "head-conflict") {
    notify("error", `${error.problem} You can branch from the root instead, and merge by hand.`, {
      "Branch from the Root": async () => makeBranch(chosen, await name(), true),
    });
  } else {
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
