import type { Event } from "vscode";
import type { ExperimentWatch } from "../../api";
import type { CommitAction, RunAction } from "../../contract";

export type DashboardAction = RunAction | CommitAction | "diff-parent";

export type Results = Pick<
  ExperimentWatch,
  "status" | "job" | "islands" | "front" | "edits" | "importance" | "verification" | "arms"
>;

export interface Change {
  readonly reset: boolean;
  readonly jobs: readonly number[];
}

/** What the dashboard needs of the window's view of one experiment. */
export interface DashboardSession {
  /** The path of the config file. */
  readonly id: string;
  readonly name: string;
  /** Null before the first run. */
  readonly watch: Results | null;
  /** Why the experiment cannot be read. */
  readonly problem: string | null;
  readonly onDidChange: Event<Change>;
  /** The commit that the tree and the dashboard highlight. */
  readonly selection: string | null;
  readonly onDidSelect: Event<unknown>;
  select(commit: string | null): void;
  /** `commit` is null for an action on the run. */
  act(action: DashboardAction, commit: string | null): Promise<void>;
  showLog(ordinal: number): Promise<void>;
}
