// Reading what a job did.
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { type ChangedFile, filesChanged, ROOT_ORDINAL } from "../../api";
import { UserError } from "../../contract";
import { nameOf } from "../describe";
import { fileAtCommitUri, jobLogUri } from "../documents";
import { acknowledge } from "../messages";
import { plain } from "../plain-text";
import { choose } from "../questions";
import { type Call, type Chosen, candidateOf, ordinalOf, pickElite, resultsOf, sessionOf } from "./call";

const MAX_JOBS_OFFERED = 500;

export async function diff(call: Call): Promise<void> {
  const chosen = await candidateOf(call, "Compare with Root");
  chosen.session.select(chosen.commit);
  await showDiff(chosen, chosen.root);
}

export async function diffParent(call: Call): Promise<void> {
  const chosen = await candidateOf(call, "Compare with Parent");
  await showDiff(chosen, chosen.watch.job(chosen.ordinal ?? ROOT_ORDINAL)?.base ?? chosen.root);
}

export async function diffOther(call: Call): Promise<void> {
  const chosen = await candidateOf(call, "Compare Two Elites");
  await showDiff(chosen, await pickElite(chosen, `Compare ${chosen.name} with`, chosen.commit));
}

export async function showLog(call: Call): Promise<void> {
  const ordinal = call.target.ordinal ?? (await pickJob(call));
  await vscode.commands.executeCommand("vscode.open", jobLogUri((await sessionOf(call)).configPath, ordinal), {
    preview: true,
    preserveFocus: true,
  });
}

/** The focus stays where it is, so that the arrow keys go on walking the tree. */
export async function showDiff(chosen: Chosen, from: string): Promise<void> {
  const { watch, commit, root, name } = chosen;
  const { top } = chosen.experiment.workspace;
  const fromName = from === root ? "root" : nameOf({ commit: from, ordinal: ordinalOf(chosen, from) });
  const files = await filesChanged(watch, from, commit);
  const pathOf = ({ before, after }: ChangedFile): string => after ?? before ?? "";
  const [first] = files;
  if (!first) return acknowledge(`${name} does not differ from ${fromName}`);
  if (files.length === 1) {
    const left = fileAtCommitUri(top, from, first.before ?? pathOf(first));
    const right = fileAtCommitUri(top, commit, pathOf(first));
    const title = plain(`${basename(pathOf(first))} (${fromName} ↔ ${name})`);
    await vscode.commands.executeCommand("vscode.diff", left, right, title, { preview: true, preserveFocus: true });
  } else {
    const resources = files.map((file) => [
      vscode.Uri.file(join(top, pathOf(file))),
      file.before === null ? undefined : fileAtCommitUri(top, from, file.before),
      file.after === null ? undefined : fileAtCommitUri(top, commit, file.after),
    ]);
    await vscode.commands.executeCommand("vscode.changes", `${fromName} ↔ ${name}`, resources);
  }
}

async function pickJob(call: Call): Promise<number> {
  const jobs = (await resultsOf(call)).watch.jobs().slice(-MAX_JOBS_OFFERED).reverse();
  if (jobs.length === 0) throw new UserError("No job has run yet.", 'Run "Loreley: Start Experiment".', "no-results");
  const choices = jobs.map(({ ordinal, reason, state, subject, operator }) => ({
    value: ordinal,
    label: `#${ordinal} ${reason ?? state}`,
    description: subject ?? operator,
  }));
  return choose("Show Job Log", "Choose a job", choices);
}
