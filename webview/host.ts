import type { PageMessage } from "../src/contract";

/** What the user has chosen on the page. VS Code keeps it while the tab is hidden and across a reload. */
export interface Preferences {
  /** By the name of a dropdown. A value that it no longer offers is ignored. */
  readonly choices: Readonly<Record<string, string>>;
  readonly filter: string;
  readonly sort: { readonly column: string; readonly descending: boolean } | null;
  readonly cell: { readonly island: string; readonly x: number; readonly y: number } | null;
  readonly selected: number | null;
  readonly pageScroll: number;
  readonly tableScroll: number;
}

const api = acquireVsCodeApi();
const listeners: (() => void)[] = [];

let current: Preferences = {
  choices: {},
  filter: "",
  sort: null,
  cell: null,
  selected: null,
  pageScroll: 0,
  tableScroll: 0,
  ...(api.getState() as Partial<Preferences> | undefined),
};

export function send(message: PageMessage): void {
  api.postMessage(message);
}

export function select(ordinal: number): void {
  send({ type: "select", ordinal });
}

export function preferences(): Preferences {
  return current;
}

/** Stores a change that needs no drawing. The extension reads `experiment` to bring the panel back after a reload. */
export function remember(change: Partial<Preferences>): void {
  current = { ...current, ...change };
  api.setState({ ...current, experiment: document.body.dataset.experiment });
}

export function prefer(change: Partial<Preferences>): void {
  remember(change);
  for (const listener of listeners) listener();
}

export function onPreference(listener: () => void): void {
  listeners.push(listener);
}
