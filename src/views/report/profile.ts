import type { ProfileView } from "../../contract";
import { hotShareText, profileRows, SHARES_NOTE } from "../../present";
import { codeBlock, table, text } from "./markdown";

const TITLE = "## Where the time went";

/** `job` is the one whose commit is reported. */
export function whereTimeWent(view: ProfileView | null, job: number | null): string[] {
  if (!view) return [];
  const { root, elite } = view;
  const side = elite?.job === job ? "This change" : "An earlier version of it";
  if (root.text !== null) {
    return [
      TITLE,
      "Root:",
      codeBlock("text", root.text),
      ...(elite?.text ? [`${side}:`, codeBlock("text", elite.text)] : []),
    ];
  }
  const rows = profileRows(view).map((row) =>
    [row.name, row.place, hotShareText(row.root), hotShareText(row.elite)].map(text),
  );
  const shown = (cells: string[]): string[] => (elite ? cells : cells.slice(0, -1));
  return [TITLE, table(shown(["Function", "Place", "Root", side]), rows.map(shown)), SHARES_NOTE];
}
