import type { HostMessage, PageMessage } from "../src/contract";
import { browserHost } from "./browser/host";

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

export interface Host extends ReturnType<typeof acquireVsCodeApi> {
  listen(receive: (message: HostMessage) => void): void;
}

/** Only the editor can act on an experiment. In a browser the page is for reading and selecting. */
export const canAct: boolean = typeof acquireVsCodeApi === "function";

const api: Host = canAct
  ? { ...acquireVsCodeApi(), listen: (receive) => window.addEventListener("message", ({ data }) => receive(data)) }
  : browserHost();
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

export function onMessage(receive: (message: HostMessage) => void): void {
  api.listen(receive);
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
