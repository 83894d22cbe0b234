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
  /** `.loreley/<name>` in `dir`. */
  readonly stateDir: string;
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
