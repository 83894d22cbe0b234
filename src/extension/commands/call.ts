import * as vscode from "vscode";
import type { ExperimentWatch } from "../../api";
import { type Experiment, type FrontMember, type Status, UserError } from "../../contract";
import { describeChanges, describePassedOver, nameOf, verdictIcon } from "../describe";
import type { Experiments } from "../experiments";
import { choose } from "../questions";
import type { Session } from "../session";
import type { Target } from "../target";

const MAX_CHOICES = 500;

/** What a command is given. */
export interface Call {
  readonly context: vscode.ExtensionContext;
  readonly experiments: Experiments;
  readonly target: Target;
}

/** An experiment whose root has been measured. */
export interface Results {
  readonly session: Session;
  readonly experiment: Experiment;
  readonly watch: ExperimentWatch;
  readonly status: Status;
  readonly root: string;
}

export interface Chosen extends Results {
  readonly commit: string;
  /** Null for a commit that no job made. */
  readonly ordinal: number | null;
  readonly name: string;
}

export async function sessionOf({ experiments, target }: Call): Promise<Session> {
  const configPath = target.experiment ?? experiments.current?.configPath;
  if (configPath) return experiments.open(configPath);
  throw new UserError(
    "This workspace has no experiment yet.",
    'Run "Loreley: Set Up This Repository" first.',
    "no-config",
  );
}

/** Like `sessionOf`, with the config as it now stands in the editor. It must be valid. */
export async function freshSession(call: Call): Promise<Session> {
  const session = await sessionOf(call);
  await vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.fsPath === session.configPath)?.save();
  await session.reload();
  if (session.configError) throw session.configError;
  return session;
}

export async function resultsOf(call: Call): Promise<Results> {
  const session = await sessionOf(call);
  const { watch, status } = session;
  if (watch && status?.root) return { session, experiment: session.loaded(), watch, status, root: status.root };
  throw (
    session.problem ??
    new UserError("This experiment has no results yet.", 'Run "Loreley: Start Experiment".', "no-results")
  );
}

/** The candidate that was clicked, or else the one that the user picks. */
export async function candidateOf(call: Call, title: string): Promise<Chosen> {
  const results = await resultsOf(call);
  const commit = call.target.commit ?? (await pickElite(results, title));
  const ordinal = call.target.ordinal ?? ordinalOf(results, commit);
  return { ...results, commit, ordinal, name: nameOf({ commit, ordinal }) };
}

export function ordinalOf({ watch }: Results, commit: string): number | null {
  return watch.jobs().find((job) => job.commit === commit && job.reason !== "duplicate")?.ordinal ?? null;
}

/** The selected elite is offered first, then shrunk patches, the front and the other elites. */
export async function pickElite({ session, watch, status }: Results, title: string, except?: string): Promise<string> {
  const shrunk = status.shrunk.filter(({ refutation }) => !refutation).map((patch) => ({ ...patch, ordinal: null }));
  const members: (FrontMember | (typeof shrunk)[number])[] = [
    ...shrunk,
    ...watch.front(),
    ...watch.islands().flatMap(({ elites }) => elites),
  ];
  const offered = [...new Map(members.map((member) => [member.commit, member])).values()]
    .filter(({ commit }) => commit !== status.root && commit !== except)
    .sort((a, b) => Number(b.commit === session.selection) - Number(a.commit === session.selection));
  if (offered.length === 0) {
    throw new UserError(
      `There is no ${except ? "other " : ""}elite yet.`,
      "Let the experiment run for longer.",
      "no-gain",
    );
  }
  const choices = offered.slice(0, MAX_CHOICES).map((member) => ({
    value: member.commit,
    label: describeChanges("baseline" in member ? { ...status, baseline: member.baseline } : status, member),
    description: `${nameOf(member)} ${member.subject}`,
    icon: member.verdict ? verdictIcon(member.verdict, member.warnings)[0] : "git-commit",
  }));
  return choose(title, ["Choose an elite", describePassedOver(status)].filter(Boolean).join(". "), choices);
}
