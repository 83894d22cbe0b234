import { join } from "node:path";
import { createScratchDir } from "../../host";
import { git, gitBytes } from "../run";
import { GitObjects } from "./objects";
import { fromRaw } from "./trees";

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
  return (await listEntries(top, tree)).filter(({ mode }) => mode.startsWith("100"));
}

/** The symbolic links of a tree or commit, with their paths from its top. */
export async function listLinks(top: string, tree: string): Promise<{ path: string; target: string }[]> {
  const links = (await listEntries(top, tree)).filter(({ mode }) => mode === "120000");
  if (links.length === 0) return [];
  const objects = new GitObjects(top);
  const targets = await Promise.all(links.map(({ id }) => objects.read(id))).finally(() => objects.close());
  return links.map(({ rawPath }, index) => ({ path: fromRaw(rawPath), target: String(targets[index]) }));
}

async function listEntries(top: string, tree: string): Promise<FileEntry[]> {
  const listing = (await gitBytes(["ls-tree", "-r", "-z", "--full-tree", tree], { cwd: top })).toString("latin1");
  const entries = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)];
  return entries.map(([, mode = "", id = "", rawPath = ""]) => ({ rawPath, mode, id }));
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
