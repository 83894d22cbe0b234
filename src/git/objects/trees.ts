import type { GitObjects } from "./objects";

export interface TreeEntry {
  readonly kind: "file" | "link" | "folder" | "submodule";
  readonly mode: number;
  readonly id: string;
  /** Where the id stands in the tree's bytes. */
  readonly offset: number;
}

/** One folder's entries by raw name. */
export type Tree = ReadonlyMap<string, TreeEntry>;

const KINDS: Readonly<Record<string, TreeEntry["kind"]>> = { 40000: "folder", 120000: "link", 160000: "submodule" };

/** A name need not be UTF-8, so a raw name or path has one character for each of its bytes. */
export function toRaw(path: string): string {
  return Buffer.from(path).toString("latin1");
}

export function fromRaw(raw: string): string {
  return Buffer.from(raw, "latin1").toString();
}

export async function readTree(objects: GitObjects, id: string): Promise<Tree> {
  return new Map(entriesOf(await objects.read(id), id.length / 2));
}

/** The entry at a path with forward slashes. */
export async function findEntry(objects: GitObjects, tree: string, path: string): Promise<TreeEntry | null> {
  let entry: TreeEntry | null = { kind: "folder", mode: 40000, id: tree, offset: 0 };
  for (const name of toRaw(path).split("/")) {
    if (entry?.kind !== "folder") return null;
    entry = entryNamed(await objects.read(entry.id), tree.length / 2, name);
  }
  return entry;
}

/** The tree in which the file at `path`, which must exist, holds another blob. */
export async function replaceBlob(objects: GitObjects, tree: string, path: string, blob: string): Promise<string> {
  const [name = "", ...rest] = path.split("/");
  const bytes = Buffer.from(await objects.read(tree));
  const entry = entryNamed(bytes, tree.length / 2, toRaw(name));
  if (!entry) throw new RangeError(`No ${name} in the tree ${tree}`);
  const id = rest.length === 0 ? blob : await replaceBlob(objects, entry.id, rest.join("/"), blob);
  if (id === entry.id) return tree;
  bytes.write(id, entry.offset, "hex");
  return objects.write("tree", bytes);
}

/** The paths at which two trees differ, up to `limit`. Null stands for an empty tree. */
export async function changedPaths(
  objects: GitObjects,
  trees: readonly [string | null, string | null],
  limit: number,
): Promise<string[]> {
  const read = async (id: string | null): Promise<Tree> => (id ? readTree(objects, id) : new Map());
  const [before, after] = await Promise.all([read(trees[0]), read(trees[1])]);
  const differs = (name: string): boolean =>
    before.get(name)?.id !== after.get(name)?.id || before.get(name)?.mode !== after.get(name)?.mode;
  const paths: string[] = [];
  for (const name of [...new Set([...before.keys(), ...after.keys()].filter(differs))].sort()) {
    if (paths.length >= limit) break;
    const sides = [before.get(name), after.get(name)];
    const [from = null, to = null] = sides.map((entry) => (entry?.kind === "folder" ? entry.id : null));
    if (sides.some((entry) => entry && entry.kind !== "folder")) paths.push(fromRaw(name));
    const inner = from || to ? await changedPaths(objects, [from, to], limit - paths.length) : [];
    paths.push(...inner.map((path) => `${fromRaw(name)}/${path}`));
  }
  return paths;
}

function entryNamed(bytes: Buffer, idBytes: number, rawName: string): TreeEntry | null {
  for (const [name, entry] of entriesOf(bytes, idBytes)) if (name === rawName) return entry;
  return null;
}

/** Each entry is an octal mode, a space, a name, a zero byte and a binary id. */
function* entriesOf(bytes: Buffer, idBytes: number): Generator<[string, TreeEntry]> {
  const text = bytes.toString("latin1");
  const hex = bytes.toString("hex");
  for (let start = 0; start < text.length; ) {
    const space = text.indexOf(" ", start);
    const offset = text.indexOf("\0", space) + 1;
    if (space < 0 || offset === 0) throw new RangeError("A git tree is damaged");
    const mode = Number(text.slice(start, space));
    const kind = KINDS[mode] ?? "file";
    start = offset + idBytes;
    yield [text.slice(space + 1, offset - 1), { kind, mode, id: hex.slice(2 * offset, 2 * start), offset }];
  }
}
