import type { Request } from "../../contract";
import { upgradeRequest } from "../format-1/upgrade";
import type { Change, State } from "../state";
import type { Store } from "../store";
import type { Inbox, Letter } from "./inbox";

const MAX_HINTS = 20;

/** A request that changes the experiment, whether or not it runs. The others steer one run. */
export type StoredRequest = Extract<Request, { kind: "hint" | "add" | "facts" }>;
export type Steering = Exclude<Request, StoredRequest>;

export function isStored(request: Request): request is StoredRequest {
  return request.kind === "hint" || request.kind === "add" || request.kind === "facts";
}

export function toChange({ header }: State, request: StoredRequest): Change {
  switch (request.kind) {
    case "hint":
      return { kind: "header", header: { hints: [...header.hints, request.text].slice(-MAX_HINTS) } };
    case "add":
      return {
        kind: "header",
        header: { additions: [...header.additions, { commit: request.commit, island: request.island }] },
      };
    case "facts":
      return request;
  }
}

/** Stores each waiting request exactly once, and hands the steering ones to `steer`. */
export async function drainInbox(
  inbox: Inbox,
  store: Store,
  steer: (request: Steering, letter: Letter) => void,
): Promise<void> {
  const letters = inbox.peek();
  const { lastRequest } = store.state.header;
  if (letters.some(({ id }) => id === lastRequest)) inbox.remove(lastRequest ?? "");
  for (const letter of letters.filter(({ id }) => id !== lastRequest)) {
    const request =
      letter.request.kind === "verification" ? upgradeRequest(letter.request, store.state.header) : letter.request;
    if (isStored(request)) {
      store.commit(toChange(store.state, request), { kind: "header", header: { lastRequest: letter.id } });
      await store.durable();
    } else {
      steer(request, letter);
    }
    inbox.remove(letter.id);
  }
}
