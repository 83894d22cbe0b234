import * as vscode from "vscode";
import { plainLine } from "../plain-text";
import type { Target } from "../target";

/** VS Code queues redraws, so a slow window would fall ever further behind if they came faster. */
const REST_MS = 900;

export interface Row {
  /** Unique in its tree, and the same from one update to the next. */
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  /** A codicon, and the theme colour to draw it in. */
  readonly icon?: readonly [name: string, color?: string];
  /** Markdown. */
  readonly tooltip?: () => string;
  /** Words that the manifest's menus match. */
  readonly kinds?: readonly (
    | "front"
    | "root"
    | "candidate"
    | "commit"
    | "job"
    | "idea"
    | "struck"
    | "continued"
    | "pinned"
    | "banned"
  )[];
  /** What a click runs. It and the row's menus are given `target`. */
  readonly command?: string;
  readonly target?: Target;
  readonly children?: () => readonly Row[];
  readonly expanded?: boolean;
}

/** What VS Code holds on to. Children exist only once it has asked for them. */
class Node {
  children: Node[] | null = null;

  constructor(
    public row: Row,
    readonly parent: Node | null,
  ) {}

  get target(): Target | undefined {
    return this.row.target;
  }
}

/** A tree view of plain rows. It redraws only what changed, since a redraw closes the hover that is being read. */
export class RowTree implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly root = new Node({ id: "", label: "" }, null);
  private readonly changed = new vscode.EventEmitter<Node[] | undefined>();
  readonly onDidChangeTreeData: vscode.Event<Node[] | undefined> = this.changed.event;
  readonly view: vscode.TreeView<Node>;
  private waiting: (() => readonly Row[]) | null = null;
  private rest: NodeJS.Timeout | null = null;

  constructor(viewId: string) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
  }

  show(rows: () => readonly Row[]): void {
    this.waiting = rows;
    if (!this.rest) this.redraw();
  }

  /** Selects the row at the end of a path of ids, if there is one, and leaves the focus where it is. */
  async reveal(path: readonly string[]): Promise<void> {
    let node: Node | undefined = this.root;
    for (const id of path) node = node && this.getChildren(node).find(({ row }) => row.id === id);
    // During a run the row can leave the tree before the window has found it. VS Code then rejects, and nothing is lost.
    if (node) await this.view.reveal(node, { select: true, focus: false }).then(undefined, () => {});
  }

  getChildren(node: Node = this.root): Node[] {
    node.children ??= (node.row.children?.() ?? []).map((row) => new Node(row, node));
    return node.children;
  }

  getParent({ parent }: Node): Node | null {
    return parent === this.root ? null : parent;
  }

  getTreeItem({ row }: Node): vscode.TreeItem {
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    const [icon, color] = row.icon ?? [];
    const [label, description] = [plainLine(row.label), plainLine(row.description ?? "")];
    return {
      id: row.id,
      label,
      description,
      accessibilityInformation: { label: `${label}, ${description}` },
      collapsibleState: row.children ? (row.expanded ? Expanded : Collapsed) : None,
      iconPath: icon && new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined),
      contextValue: row.kinds && `loreley.${row.kinds.join(".")}`,
      command: row.command ? { command: row.command, title: label, arguments: [row.target] } : undefined,
    };
  }

  resolveTreeItem(item: vscode.TreeItem, { row }: Node): vscode.TreeItem {
    return { ...item, tooltip: row.tooltip && new vscode.MarkdownString(row.tooltip()) };
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
    clearTimeout(this.rest ?? undefined);
  }

  private redraw(): void {
    const children = this.waiting;
    this.waiting = null;
    this.rest = null;
    const stale = children ? update(this.root, { ...this.root.row, children }) : [];
    if (stale.length === 0) return;
    this.changed.fire(stale.includes(this.root) ? undefined : stale);
    this.rest = setTimeout(() => this.redraw(), REST_MS);
  }
}

/** Gives `node` its new row, and returns the topmost nodes that now look different. */
function update(node: Node, row: Row): Node[] {
  const looksSame = JSON.stringify(node.row) === JSON.stringify(row);
  node.row = row;
  const before = node.children;
  if (!before) return looksSame ? [] : [node];
  const known = new Map(before.map((child) => [child.row.id, child]));
  const stale: Node[] = [];
  node.children = (row.children?.() ?? []).map((childRow) => {
    const child = known.get(childRow.id);
    if (child) stale.push(...update(child, childRow));
    return child ?? new Node(childRow, node);
  });
  const sameChildren = before.length === node.children.length && node.children.every((child, i) => child === before[i]);
  return looksSame && sameChildren ? stale : [node];
}
