const ZERO_WIDTH_SPACE = "\u200b";

/**
 * Makes a text from a repository, an evaluator or an agent safe for labels, quick picks, the status bar and
 * notifications, where VS Code would draw `$(name)` as an icon and make `[label](command:name)` a link.
 */
export function plain(text: string): string {
  return text.replace(/[$\]](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}

/** Like `plain`, on one line of bounded length. */
export function plainLine(text: string, maxLength = 120): string {
  return plain(shorten(text.replace(/\s+/g, " ").trim(), maxLength));
}

/** A text for Markdown, in which it starts no markup, no link and no new table cell. */
export function markdownText(text: string, maxLength = 600): string {
  // The space splits addresses, which are made links even when their punctuation is escaped.
  const unlinked = plainLine(text, maxLength).replace(/:(?=\/\/)|www(?=\.)|@/gi, `$&${ZERO_WIDTH_SPACE}`);
  return unlinked.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** The end of a command's output, as a Markdown block that it cannot close. */
export function markdownBlock(text: string, maxLines = 12): string {
  const lines = text.trim().split(/\r\n|\r|\n/);
  const kept = lines.length > maxLines ? [lines[0], "…", ...lines.slice(2 - maxLines)] : lines;
  return kept.map((line = "") => `    ${shorten(line, 200)}`).join("\n");
}

function shorten(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}
