import { join } from "node:path";
import { createScratchDir } from "../../host";
import { git, gitBytes } from "../run";

/**
 * Settings to turn off: with them, a temporary index would leave files in the user's repository or lack part of the
 * tree.
 */
const PLAIN_INDEX = ["core.splitIndex", "core.sparseCheckout", "index.sparse", "core.ignoreCase"].flatMap((name) => [
  "-c",
  `${name}=false`,
]);

export interface FileEntry {
  /** From the top of the tree; see `toRaw`. */
  readonly rawPath: string;
  /** In octal, such as "100644". */
  readonly mode: string;
  readonly id: string;
}

/** The regular files of a tree or commit, in all its folders. */
export async function listFiles(top: string, tree: string): Promise<FileEntry[]> {
  const listing = (await gitBytes(["ls-tree", "-r", "-z", "--full-tree", tree], { cwd: top })).toString("latin1");
  return [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)]
    .map(([, mode = "", id = "", rawPath = ""]) => ({ rawPath, mode, id }))
    .filter(({ mode }) => mode.startsWith("100"));
}

/** Writes the tree without the files `removed` and with those `added`, which replace whatever is in their way. */
export async function editTree(
  top: string,
  tree: string,
  { removed = [], added }: { readonly removed?: readonly FileEntry[]; readonly added: readonly FileEntry[] },
): Promise<string> {
  const entries = [...removed.map((entry) => ({ ...entry, mode: "0" })), ...added];
  const input = Buffer.from(entries.map(({ mode, id, rawPath }) => `${mode} ${id}\t${rawPath}\0`).join(""), "latin1");
  const scratch = createScratchDir();
  try {
    const call = { cwd: top, env: { GIT_INDEX_FILE: join(scratch.path, "index") } };
    await git([...PLAIN_INDEX, "read-tree", tree], call);
    await git([...PLAIN_INDEX, "update-index", "-z", "--index-info"], { ...call, input });
    return await git([...PLAIN_INDEX, "-c", "core.fsync=loose-object", "write-tree"], call);
  } finally {
    scratch.remove();
  }
}
