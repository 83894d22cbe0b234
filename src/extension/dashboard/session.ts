import type { Event } from "vscode";
import type { FeedSource, WatchChange } from "../../api";
import type { CommitAction, RunAction } from "../../contract";

export type DashboardAction = RunAction | CommitAction | "diff-parent";

/** What the dashboard needs of the window's view of one experiment. */
export interface DashboardSession extends FeedSource {
  /** The path of the config file. */
  readonly id: string;
  readonly onDidChange: Event<WatchChange>;
  /** The commit that the tree and the dashboard highlight. */
  readonly selection: string | null;
  readonly onDidSelect: Event<unknown>;
  select(commit: string | null): void;
  /** `commit` is null for an action on the run. */
  act(action: DashboardAction, commit: string | null): Promise<void>;
  showLog(ordinal: number): Promise<void>;
}
