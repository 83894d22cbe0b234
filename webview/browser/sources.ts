// Where a page in a browser gets its results: from its own file, or from `loreley serve`.
import type { Detail, HostMessage, PageData } from "../../src/contract";
import { el, setText } from "../dom";

interface Source {
  /** Says how fresh the results are. */
  readonly masthead: readonly HTMLElement[];
  start(receive: (message: HostMessage) => void): void;
  detail(ordinal: number): Promise<Detail | null>;
}

export function snapshotSource({ timeMs, messages, details }: PageData & { kind: "snapshot" }): Source {
  const time = new Date(timeMs).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return {
    masthead: [el("span", { class: "freshness" }, `As of ${time}`)],
    start(receive) {
      receive({ type: "reset" });
      for (const message of messages) receive(message);
    },
    detail: async (ordinal) => details.find((detail) => detail.ordinal === ordinal) ?? null,
  };
}

export function liveSource({ name, served }: PageData & { kind: "live" }): Source {
  // Not a relative URL, which would carry along a password from the address bar, and which `fetch` then refuses.
  const urlOf = (path: string, experiment = name): string =>
    `${location.origin}${location.pathname}${path}?${new URLSearchParams({ experiment })}`;
  const state = el("span", { class: "freshness", role: "status" }, "Connecting…");
  const links = served.map((other) =>
    el("a", { href: urlOf("", other), "aria-current": other === name ? "page" : "false" }, other),
  );
  const show = (text: string, isLost: boolean): void => {
    setText(state, text);
    state.classList.toggle("warning", isLost);
  };
  return {
    masthead: links.length > 1 ? [el("nav", { "aria-label": "Experiments" }, ...links), state] : [state],
    start(receive) {
      const events = new EventSource(urlOf("/events"));
      events.addEventListener("open", () => show("Live", false));
      events.addEventListener("message", ({ data }) => receive(JSON.parse(data)));
      events.addEventListener("error", () => {
        const next = events.readyState === EventSource.CLOSED ? "Reload the page." : "Trying again…";
        show(`The connection to the server is lost. ${next}`, true);
      });
    },
    async detail(ordinal) {
      // The masthead already says when the server is gone.
      const response = await fetch(urlOf(`/jobs/${ordinal}`)).catch(() => null);
      return response?.ok ? response.json() : null;
    },
  };
}
