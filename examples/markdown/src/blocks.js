const BULLET = /^(?:[-*]|\d+\.) /;

const cellsOf = (row) =>
  row
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => cell.trim());

/** The first rule that matches at the start of the remaining text wins. One that gives nothing leaves no block. */
const RULES = [
  [/^ *(?:\n+|$)/, () => null],
  [/^```(\w*)\n([\s\S]*?)(?:\n```(?:\n|$)|$)/, ([, language, text]) => ({ type: "code", language, text })],
  [/^(#{1,6}) +(.+)/, ([, marks, text]) => ({ type: "heading", level: marks.length, text: text.trim() })],
  [/^-{3,}(?:\n|$)/, () => ({ type: "rule" })],
  [
    /^\[([^\]\n]+)\]: *(\S+)/,
    ([, label, url], definitions) => {
      definitions.push({ label, url });
      return null;
    },
  ],
  [
    /^(?:>.*(?:\n|$))+/,
    ([text], definitions) => ({ type: "quote", blocks: parseBlocks(text.replace(/^> ?/gm, ""), definitions) }),
  ],
  [
    /^(\|.+)\n\|[ |:-]+\n((?:\|.+(?:\n|$))*)/,
    ([, head, body]) => ({ type: "table", head: cellsOf(head), rows: body.split("\n").filter(Boolean).map(cellsOf) }),
  ],
  [
    /^(?:(?:[-*]|\d+\.) .*(?:\n {2,}.*)*(?:\n|$))+/,
    ([text], definitions) => ({
      type: "list",
      isOrdered: /^\d/.test(text),
      items: text
        .split(/\n(?=\S)/)
        .map((item) => parseBlocks(item.replace(BULLET, "").replace(/^ {2,3}/gm, ""), definitions)),
    }),
  ],
  [/^[^\n]+(?:\n(?!#{1,6} |>|```|(?:[-*]|\d+\.) )[^\n]+)*/, ([text]) => ({ type: "paragraph", text: text.trim() })],
];

/** Link definitions are added to `definitions`, wherever they stand. */
function parseBlocks(text, definitions) {
  const blocks = [];
  let rest = text;
  while (rest !== "") {
    const [pattern, build] = RULES.find(([candidate]) => candidate.test(rest));
    const match = pattern.exec(rest);
    blocks.push(build(match, definitions));
    rest = rest.slice(match[0].length);
  }
  return blocks.filter(Boolean);
}

module.exports = { parseBlocks };
