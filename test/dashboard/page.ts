import { Feed } from "../../src/views/dashboard/feed";
import { buildModel, unpackRows } from "../../webview/model";

/** A feed, and what a page makes of its messages. */
export function follow(watch) {
  const source = { name: "default", problem: null, watch };
  let [parts, rows, maps] = [{}, new Map(), new Map()];
  let messages = [];
  const feed = new Feed(source, (sent) => {
    const message = JSON.parse(JSON.stringify(sent));
    messages.push(message);
    if (message.type === "reset") [parts, rows, maps] = [{}, new Map(), new Map()];
    for (const row of unpackRows(message.json ?? "[]")) rows.set(row.ordinal, row);
    for (const map of message.maps ?? []) maps.set(map.id, map);
    Object.assign(parts, message.parts);
    feed.isPageDrawn ||= message.type === "update";
  });
  /** Tells the feed of a change, lets it finish, and returns what it sent. */
  const settle = (change = {}) => {
    messages = [];
    feed.changed({ reset: false, jobs: [], ...change });
    while (feed.step());
    return messages;
  };
  return { source, feed, settle, first: settle(), model: () => buildModel(parts, rows, maps, true) };
}
