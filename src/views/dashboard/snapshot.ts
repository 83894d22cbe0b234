// The dashboard as one file that needs no server.
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type HostMessage, messageOf, UserError, type VerifyVerdict } from "../../contract";
import { requireStarted } from "../../git";
import { ROOT_ORDINAL } from "../../search";
import type { ExperimentWatch } from "../watch";
import { chosenDetail } from "./digest";
import { Feed } from "./feed";
import { browserPageHtml } from "./page";
import { proposalOf, proposedCommit } from "./proposal";
import { Sharing } from "./sharing";

export interface PageOptions {
  /** The folder that holds `dist/`. */
  readonly packageDir: string;
  /** Whose diff the page shows. Null chooses what `finish` hands over. */
  readonly commit: string | null;
  /** Secrets to mask beside those of this process. */
  readonly env?: Readonly<Record<string, string>> | undefined;
}

export interface WrittenPage {
  /** The file's path. */
  readonly html: string;
  /** Null when nothing beats the root. */
  readonly commit: string | null;
  readonly verdict: VerifyVerdict | null;
}

export async function writePage(watch: ExperimentWatch, file: string, options: PageOptions): Promise<WrittenPage> {
  requireStarted(watch.experiment, watch.standings());
  const commit = options.commit ?? proposedCommit(watch.status());
  const proposal = commit === null ? null : await proposalOf(watch, commit);

  // Nothing is awaited from here to the page's data, so a run under way cannot move the results in between.
  const status = watch.status();
  const sharing = new Sharing(watch, options.env);
  const sent: HostMessage[] = [{ type: "update", parts: { proposal }, maps: [] }];
  const feed = new Feed({ name: status.name, watch, problem: null }, (message) => sent.push(message));
  feed.isPageDrawn = true;
  while (feed.step());
  const messages = sent.map((message) => sharing.message(message));
  const details = [ROOT_ORDINAL, ...watch.state.jobs.keys()]
    .flatMap((ordinal) => chosenDetail(watch, status, ordinal) ?? [])
    .map((detail) => sharing.detail(detail));
  const data = { kind: "snapshot", timeMs: Date.now(), messages, details } as const;

  const html = resolve(file);
  await writeFile(html, await browserPageHtml(options.packageDir, status.name, data)).catch((error: unknown) => {
    const remedy = "Name a file in a folder that exists and that you may write to.";
    throw new UserError(`Cannot write ${html}: ${messageOf(error)}.`, remedy, "cannot-write");
  });
  return { html, commit: proposal && commit, verdict: proposal?.verification?.verdict ?? null };
}
