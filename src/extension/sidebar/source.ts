import type { ExperimentWatch } from "../../api";
import type { Status } from "../../contract";
import type { Row } from "./row-tree";

/** VS Code sends a row's children all at once, and nobody scrolls further than this. */
export const MAX_CHILDREN = 200;

/** What the rows are made from. */
export interface SidebarSource {
  /** The path of the config. */
  readonly experiment: string;
  readonly watch: ExperimentWatch;
  readonly status: Status;
}

/** A row for each item, up to the limit, and then one that leads to the dashboard. */
export function bounded<T>(
  { experiment }: SidebarSource,
  parentId: string,
  items: readonly T[],
  toRow: (item: T) => Row,
): Row[] {
  const overflow: Row = {
    id: `${parentId}/overflow`,
    label: `${items.length - MAX_CHILDREN} more in the dashboard`,
    icon: ["graph-scatter"],
    command: "loreley.openDashboard",
    target: { experiment },
  };
  return [...items.slice(0, MAX_CHILDREN).map(toRow), ...(items.length > MAX_CHILDREN ? [overflow] : [])];
}
