// Diffs as a prompt shows them.

const MAX_PLACES = 4;

interface Hunk {
  readonly path: string;
  readonly text: string;
}

/**
 * Whole hunks only, each under its file's name. When they do not all fit, those that share most words with the title
 * stay, and a last line names the files of the rest.
 */
export function cutAtHunks(diff: string, title: string, maxChars: number): string {
  const hunks = hunksOf(diff);
  const words = [...new Set(title.toLowerCase().match(/[\p{L}\p{N}_]{4,}/gu))];
  const relevance = ({ text }: Hunk): number => words.filter((word) => text.toLowerCase().includes(word)).length;
  const kept = new Set<Hunk>();
  let room = maxChars;
  for (const { hunk } of hunks.map((one) => ({ hunk: one, score: relevance(one) })).sort((a, b) => b.score - a.score)) {
    const chars = hunk.path.length + hunk.text.length + "--- \n".length;
    if (chars > room) continue;
    kept.add(hunk);
    room -= chars;
  }
  const shown = hunks.filter((hunk) => kept.has(hunk));
  const rest = placesOfHunks(hunks.filter((hunk) => !kept.has(hunk)));
  const parts = shown.map(({ path, text }, index) => (shown[index - 1]?.path === path ? text : `--- ${path}\n${text}`));
  return parts.join("") + (rest.length > 0 ? `(Too long to show: more at ${rest.join(", ")})\n` : "");
}

/** The first changed line of each of the first files, such as "src/parse.js:42". */
export function placesIn(diff: string): string[] {
  return placesOfHunks(hunksOf(diff));
}

function placesOfHunks(hunks: readonly Hunk[]): string[] {
  const firsts = hunks.filter(({ path }, index) => hunks[index - 1]?.path !== path).slice(0, MAX_PLACES);
  return firsts.map(({ path, text }) => {
    const [header = "", ...lines] = text.split("\n", 10);
    const start = Number(/^@@ -\S+ \+(\d+)/.exec(header)?.[1] ?? 0);
    return start > 0 ? `${path}:${start + lines.findIndex((line) => /^[+-]/.test(line))}` : path;
  });
}

/** A file without hunks, such as a renamed or binary one, counts as one hunk of what git says of it. */
function hunksOf(diff: string): Hunk[] {
  const files = `${diff.replace(/\n$/, "")}\n`.split(/(?<=^|\n)diff --git /).slice(1);
  return files.flatMap((file) => {
    const [head = "", ...hunks] = file.split(/(?<=\n)(?=@@ )/);
    const [names = "", ...notes] = head.split("\n");
    const path = (/ "?b\/(.*?)"?$/.exec(names)?.[1] ?? names).slice(-200);
    return (hunks.length > 0 ? hunks : [notes.join("\n")]).map((text) => ({ path, text }));
  });
}
