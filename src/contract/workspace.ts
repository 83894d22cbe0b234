import type { Config } from "./config/config";

/** Where an experiment lives. All but `prefix` are absolute paths. */
export interface Workspace {
  readonly configPath: string;
  /** The config's folder: genes, globs and commands are relative to it. */
  readonly dir: string;
  /** The top of the user's checkout. */
  readonly top: string;
  /** `dir` from `top`, with forward slashes: "" or, in a monorepo's subfolder, "packages/app/". */
  readonly prefix: string;
  /** The experiment's home, below `loreley/` in the git folder. */
  readonly stateDir: string;
  /** `.loreley/<name>` in `dir`, which follows the home as a copy. */
  readonly copyDir: string;
}

/** What `repair` did. */
export interface Repair {
  /** The folder that holds the files as they were. Null when nothing was damaged. */
  readonly keptIn: string | null;
  /** Results that came after a lost journal entry. Their jobs run again. */
  readonly lostResults: number;
  readonly lostOutcomeEntries: number;
  /** The only database there was failed its checksum, and was taken all the same. */
  readonly mayHoldWrongValue: boolean;
}

/** What every operation starts from. It is plain JSON, so it can be sent to a worker. */
export interface Experiment {
  readonly config: Config;
  readonly workspace: Workspace;
  /** Set during a run on this machine, in which every checkout must get the same files. */
  readonly copied?: Copied;
}

/** What `evaluator.copy` brings over. */
export interface Copied {
  /** The commit whose own files do not count. */
  readonly root: string;
  /** By glob. */
  readonly hashes: Readonly<Record<string, string>>;
}
