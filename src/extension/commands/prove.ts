// Checking the set-up, and proving, shrinking and describing a gain. Each step's result leads to the next.
import * as vscode from "vscode";
import { runDoctor, shrinkCommit, VerifyStopped, verifyCommits, writeReport } from "../../api";
import { type ProofOptions, ProofStopped, type Verification } from "../../contract";
import {
  againstOriginalText,
  changesText,
  countOf,
  diagnosisText,
  shownText,
  shrunkText,
  slowerCasesText,
  unfinishedText,
  VERDICTS,
  verificationsText,
  warningsOf,
} from "../../present";
import { describeChanges, nameOf } from "../describe";
import { textUri } from "../documents";
import { askEditorModel } from "../language-model";
import { type Actions, commandButtons, notify, withProgress } from "../messages";
import type { Session } from "../session";
import { storedKeys } from "../settings/keys";
import { processesSetting } from "../settings/settings";
import { type Call, candidateOf, freshSession, ordinalOf, type Results, resultsOf } from "./call";
import { showDiff } from "./compare";

export async function doctor(call: Call): Promise<void> {
  const session = await freshSession(call);
  const processes = processesSetting(session.configPath);
  const diagnosis = await prove(call, session, "Checking the set-up", (options) =>
    runDoctor(session.loaded(), { ...options, processes, hasEditorModel: true }),
  );
  await showText("doctor.txt", diagnosisText(diagnosis));
}

/** The Front row names its experiment and no commit, which means the front's best. */
export async function verify(call: Call): Promise<void> {
  const isFront = call.target.experiment !== undefined && call.target.commit === undefined;
  const chosen = isFront ? null : await candidateOf(call, "Verify Gain");
  const results = chosen ?? (await resultsOf(call));
  const { session, watch } = results;
  const verifications = await prove(call, session, `Verifying ${chosen?.name ?? "the front"}`, (options) =>
    verifyCommits(watch, chosen ? [chosen.commit] : [], options).catch(async (error: unknown) => {
      if (error instanceof VerifyStopped) await announceStop(results, chosen?.commit, error);
      throw error;
    }),
  );
  await session.refresh();
  announceVerdict(results, verifications);
}

export async function shrink(call: Call): Promise<void> {
  const chosen = await candidateOf(call, "Shrink Patch");
  const { session, watch, name, root, status } = chosen;
  const target = { experiment: session.configPath, commit: chosen.commit };
  const again = commandButtons({ "Shrink Again": "loreley.shrink" }, target);
  const shrunk = await prove(call, session, `Shrinking ${name}`, (options) =>
    shrinkCommit(watch, chosen.commit, options).catch((error: unknown) => {
      if (error instanceof ProofStopped) notify("info", `${error.problem} ${error.remedy}`, again);
      throw error;
    }),
  );
  const { commit, hunksBefore, hunksAfter, isMinimal } = shrunk;
  await session.refresh();
  await showDiff({ ...chosen, commit, name: `${name} shrunk` }, root);
  const changes = describeChanges({ ...status, baseline: shrunk.baseline }, shrunk);
  const sentences = [
    `${name} ${isMinimal ? "needs" : "is down to"} ${hunksAfter} of its ${countOf(hunksBefore, "hunk")}: ${changes}.`,
    ...(hunksAfter < hunksBefore ? [`Against ${name}: ${againstOriginalText(shrunk)}.`] : []),
    ...(isMinimal ? [] : [unfinishedText(shrunk)]),
  ];
  const result = { ...target, commit };
  notify("info", sentences.join(" "), {
    ...commandButtons({ Verify: "loreley.verify" }, result),
    ...(isMinimal ? commandButtons({ "Create Branch": "loreley.branch" }, result) : again),
    Details: () => showText("shrink.txt", shrunkText(shrunk)),
  });
}

/** The report opens as a new document, to be edited, copied or saved. */
export async function report(call: Call): Promise<void> {
  const { watch, commit } = await candidateOf(call, "Write Report");
  const { markdown } = await writeReport(watch, commit);
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: "markdown", content: markdown }),
  );
}

async function announceStop({ session }: Results, commit: string | undefined, stop: VerifyStopped): Promise<void> {
  await session.refresh();
  const target = { experiment: session.configPath, ...(commit && { commit }) };
  notify("info", `${stop.problem} ${stop.remedy}`, {
    ...commandButtons({ "Verify Again": "loreley.verify" }, target),
    ...(stop.verifications.length > 0 && {
      Details: () => showText("verify.txt", verificationsText(stop.verifications)),
    }),
  });
}

function announceVerdict(results: Results, verifications: readonly Verification[]): void {
  const gains = verifications.filter(({ verdict }) => VERDICTS[verdict].isGain);
  const shown = gains.find(({ verdict }) => verdict === "improved") ?? gains[0] ?? verifications[0];
  if (!shown) return;
  const { commit, verdict, detail } = shown;
  const ordinal = ordinalOf(results, commit);
  const count = verifications.length > 1 ? `${gains.length} of ${verifications.length} candidates gain. ` : "";
  const evidence =
    detail?.slice(0, 300) ?? `${changesText(shown)}; ${shownText(shown)}. ${slowerCasesText(shown.cases)}`.trim();
  const second: Record<string, string> =
    ordinal === null ? { "Write Report": "loreley.report" } : { Shrink: "loreley.shrink" };
  const target = { experiment: results.session.configPath, commit };
  const successor = describeSuccessor(results);
  const next: Actions =
    gains.length > 0 ? commandButtons({ ...second, "Create Branch": "loreley.branch" }, target) : successor.actions;
  notify(
    gains.length > 0 && warningsOf(shown).length === 0 ? "info" : "warning",
    `${count}${nameOf({ commit, ordinal })}, ${VERDICTS[verdict].label}: ${evidence} ${successor.text}`.trim(),
    { ...next, Details: () => showText("verify.txt", verificationsText(verifications)) },
  );
}

/** What has taken the best's place, if the verification has just refuted it. */
function describeSuccessor({ session, status: before }: Results): { text: string; actions: Actions } {
  const { status, configPath: experiment } = session;
  if (!status?.passedOver.some(({ commit }) => commit === before.best?.commit)) return { text: "", actions: {} };
  const { best } = status;
  if (best?.ordinal == null) return { text: "No other candidate beats the baseline.", actions: {} };
  const target = { experiment, commit: best.commit, ordinal: best.ordinal };
  return {
    text: `The best is now ${nameOf(best)}: ${describeChanges(status, best)}.`,
    actions: best.verdict ? {} : commandButtons({ [`Verify ${nameOf(best)}`]: "loreley.verify" }, target),
  };
}

export async function prove<T>(
  { context }: Call,
  session: Session,
  title: string,
  work: (options: ProofOptions) => Promise<T>,
): Promise<T> {
  const env = await storedKeys(context.secrets, session.loaded().config);
  return withProgress(title, (signal, onProgress) => work({ signal, onProgress, env, askModel: askEditorModel }));
}

async function showText(name: string, text: string): Promise<void> {
  await vscode.window.showTextDocument(textUri(name, text));
}
