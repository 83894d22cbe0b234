const { words } = require("./words");

const WIDTH = 12;

/** The first stretch of twelve words that holds the most terms, with those in brackets. */
function snippet(text, terms) {
  const all = words(text);
  const stretches = all.map((_, start) => all.slice(start, start + WIDTH).join(" "));
  const countTerms = (stretch) => stretch.split(" ").filter((word) => terms.includes(word)).length;
  const best = stretches.reduce((a, b) => (countTerms(b) > countTerms(a) ? b : a), stretches[0] ?? "");
  return best
    .split(" ")
    .map((word) => (terms.includes(word) ? `[${word}]` : word))
    .join(" ");
}

module.exports = { snippet };
