// Stands in for the extension when the page is in a browser.
import type { Detail, HostMessage, PageData, PageMessage } from "../../src/contract";
import { el } from "../dom";
import type { Host } from "../host";
import { liveSource, snapshotSource } from "./sources";

export function browserHost(): Host {
  const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const source = data.kind === "live" ? liveSource(data) : snapshotSource(data);
  let receive = (_: HostMessage): void => {};
  let selected: number | null = null;
  document.body.prepend(el("header", { id: "masthead" }, el("strong", {}, "Loreley"), ...source.masthead));
  followColourScheme();

  async function showSelected(): Promise<void> {
    const detail: Detail | null = selected === null ? null : await source.detail(selected);
    if (detail?.ordinal === selected) receive({ type: "update", parts: { detail }, maps: [] });
  }

  /** The source knows of no selection, and always sends the leader's detail. */
  function pass(message: HostMessage): void {
    if (message.type === "reset") selected = null;
    if (message.type !== "update" || selected === null) {
      receive(message);
      return;
    }
    const { detail: _, ...parts } = message.parts;
    receive({ ...message, parts });
    if (parts.status) void showSelected();
  }

  return {
    listen(listener) {
      receive = listener;
    },
    postMessage(message: PageMessage) {
      if (message.type === "ready") source.start(pass);
      if (message.type !== "select") return;
      selected = message.ordinal;
      void showSelected();
    },
    getState: () => undefined,
    setState() {},
  };
}

/** The toolkit reads its colours again when the body's class changes, and the charts when the root's style does. */
function followColourScheme(): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", ({ matches }) => {
    const scheme = matches ? "dark" : "light";
    document.body.className = scheme;
    document.documentElement.style.colorScheme = scheme;
  });
}
