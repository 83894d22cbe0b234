const RULES = {
  escape: /^\\([\\`*_[\]])/,
  code: /^`([^`]+)`/,
  strong: /^\*\*(?!\s)([\s\S]+?)\*\*/,
  emphasis: /^\*(?!\s)([^*]+)\*/,
  link: /^\[([^\]]+)\]\(([^)\s]+)\)/,
  reference: /^\[([^\]]+)\]\[([^\]]*)\]/,
  text: /^(\w+|[\s\S])/,
};

/** Each span has its type, its text, the target if it is a link, and the source that it was read from. */
function parseInline(text) {
  const spans = [];
  let rest = text;
  while (rest !== "") {
    for (const [type, pattern] of Object.entries(RULES)) {
      const match = pattern.exec(rest);
      if (!match) continue;
      spans.push({ type, source: match[0], text: match[1], target: match[2] });
      rest = rest.slice(match[0].length);
      break;
    }
  }
  return spans;
}

module.exports = { parseInline };
