const WORDS = `the a of to in is for with that each when server request option value file default client cache returns
  path header error timeout stream buffer config module handler response token retry queue worker`.split(/\s+/);
const TITLES = ["Options", "Example", "Returns", "Errors", "Notes"];

/** A synthetic reference manual. The same seed gives the same text. */
function writeManual(seed, sections) {
  let state = Math.abs(seed) % 2 ** 31;
  const below = (limit) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (items) => items[below(items.length)];
  const several = (least, make) => Array.from({ length: least + below(least + 1) }, make);
  const words = (least) => several(least, () => pick(WORDS)).join(" ");
  const marked = [
    () => `\`${pick(WORDS)}()\``,
    () => `**${words(1)}**`,
    () => `*${words(1)}*`,
    () => `[${words(1)}](/api/${pick(WORDS)})`,
    () => `[${words(1)}][Topic ${below(sections)}]`,
    () => `"${words(1)}" & <${pick(WORDS)}>`,
  ];
  const sentence = () => `${words(3)} ${pick(marked)()}, ${words(3)}.`;
  const blocks = [
    () => several(2, sentence).join("\n"),
    () => several(3, sentence).join(" "),
    () => several(2, () => `- ${sentence()}\n  - ${words(3)}`).join("\n"),
    () => `> ${sentence()}`,
    () => `\`\`\`js\n${several(3, () => `if (${pick(WORDS)} < 1) log("${words(2)}");`).join("\n")}\n\`\`\``,
    () => ["| Key | Meaning |", "| --- | --- |", ...several(2, () => `| ${words(1)} | ${sentence()} |`)].join("\n"),
  ];
  return Array.from({ length: sections }, (_, index) =>
    [
      `## ${words(2)}`,
      ...several(2, () => `### ${pick(TITLES)}\n\n${pick(blocks)()}`),
      `[topic ${index}]: /topics/${index}`,
    ].join("\n\n"),
  ).join("\n\n");
}

module.exports = { writeManual };
