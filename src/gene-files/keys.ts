import type { MapNode, ValueNode } from "./nodes";

export interface KeyPath {
  readonly parts: readonly string[];
  /** In a dotted key, neighbouring parts may also be one name with a dot in it. */
  readonly isDotted: boolean;
}

export function parseKey(key: string): KeyPath {
  if (!key.startsWith("/")) return { parts: key.split("."), isDotted: true };
  const parts = key.split("/").slice(1);
  return { parts: parts.map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~")), isDotted: false };
}

export function printKey(parts: readonly string[]): string {
  if (!parts.some((part) => part.includes(".") || part.startsWith("/") || part.trim() === "")) return parts.join(".");
  return parts.map((part) => `/${part.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** Every node that the key could mean. */
export function findNodes(node: ValueNode, { parts, isDotted }: KeyPath): ValueNode[] {
  if (parts.length === 0) return [node];
  return (isDotted ? parts : parts.slice(0, 1)).flatMap((_, last) => {
    const rest = { parts: parts.slice(last + 1), isDotted };
    return childrenNamed(node, parts.slice(0, last + 1).join(".")).flatMap((child) => findNodes(child, rest));
  });
}

function childrenNamed(node: ValueNode, name: string): readonly ValueNode[] {
  if (node.kind === "map") return node.entries.get(name) ?? [];
  return node.kind === "list" && /^\d+$/.test(name) ? node.items.slice(Number(name), Number(name) + 1) : [];
}

/** The deepest map on the way to a key that is not set, and the parts of the key below it. */
export function deepestMap(node: MapNode, parts: readonly string[]): { map: MapNode; rest: readonly string[] } {
  for (let count = parts.length - 1; count > 0; count--) {
    const [child] = node.entries.get(parts.slice(0, count).join(".")) ?? [];
    if (child?.kind === "map") return deepestMap(child, parts.slice(count));
  }
  return { map: node, rest: parts };
}

/** For `Format.alsoMeans`: a key may leave out the blocks around its name, and may be in another case. */
export function endsWithKey(key: string, name: string): boolean {
  return `.${name}`.toLowerCase().endsWith(`.${key}`.toLowerCase());
}

/** Every value below a node, each before those that it holds. */
export function* descendants(node: ValueNode, parts: readonly string[] = []): Generator<[string[], ValueNode]> {
  const children =
    node.kind === "map"
      ? [...node.entries]
      : (node.kind === "list" ? node.items : []).map((item, index): [string, ValueNode[]] => [String(index), [item]]);
  for (const [name, nodes] of children) {
    for (const child of nodes) {
      yield [[...parts, name], child];
      yield* descendants(child, [...parts, name]);
    }
  }
}
