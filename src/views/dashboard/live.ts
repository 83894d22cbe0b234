// The dashboard as a server shows it: an empty page, a stream of changes, and the detail of a selected job.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Detail, type HostMessage, messageOf } from "../../contract";
import type { ExperimentWatch, WatchChange } from "../watch";
import { chosenDetail } from "./digest";
import { Feed, type FeedSource } from "./feed";
import { browserPageHtml } from "./page";
import { proposalOf, proposedCommit } from "./proposal";
import { Sharing } from "./sharing";

export interface PageSource extends FeedSource {
  readonly watch: ExperimentWatch;
  /** Gives the function that ends the calls. */
  onChange(listener: (change: WatchChange) => void): () => void;
}

/** `served` names all the server's experiments, to which the page links. */
export function livePage(packageDir: string, name: string, served: readonly string[]): Promise<string> {
  return browserPageHtml(packageDir, name, { kind: "live", name, served });
}

export function liveDetail({ watch }: PageSource, ordinal: number): Detail | null {
  const detail = chosenDetail(watch, watch.status(), ordinal);
  return detail && new Sharing(watch).detail(detail);
}

/** Sends everything and then each change, until `signal` aborts. It waits for `send`, so a slow reader fills no memory. */
export async function streamPage(
  source: PageSource,
  send: (message: HostMessage) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const due: HostMessage[] = [{ type: "reset" }];
  const feed = new Feed(source, (message) => due.push(message));
  feed.isPageDrawn = true;
  let changes: WatchChange | null = null;
  let wake = (): void => {};
  let shownProposal: string | null = null;

  async function flush(): Promise<void> {
    const sharing = new Sharing(source.watch);
    for (const message of due.splice(0).map((one) => sharing.message(one))) {
      if (message.type === "reset") shownProposal = null;
      await send(message);
    }
  }

  /** Its diff takes calls to git, so it is read again only when its commit or its verdict has changed. */
  async function renewProposal(): Promise<void> {
    const { watch } = source;
    const commit = proposedCommit(watch.status());
    const key = JSON.stringify(commit && [commit, watch.verification(commit)]);
    if (key === shownProposal) return;
    shownProposal = key;
    due.push({
      type: "update",
      parts: { proposal: commit === null ? null : await proposalOf(watch, commit) },
      maps: [],
    });
  }

  const stop = source.onChange(({ reset, jobs }) => {
    changes = { reset: reset || (changes?.reset ?? false), jobs: [...new Set([...(changes?.jobs ?? []), ...jobs])] };
    wake();
  });
  signal.addEventListener("abort", () => wake());
  try {
    // It stands at the top of the page, and would push the charts down if it came after them.
    await flush().then(renewProposal);
    while (!signal.aborted) {
      if (changes) feed.changed(changes);
      changes = null;
      const hasMore = feed.step();
      await flush();
      if (!hasMore) await renewProposal().then(flush);
      if (hasMore || changes || signal.aborted) await nextTurn();
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } catch (error) {
    // The page connects again by itself.
    due.push({ type: "empty", name: source.name, problem: messageOf(error) });
    await flush();
  } finally {
    stop();
  }
}
