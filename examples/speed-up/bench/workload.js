/** Synthetic documents and queries. Some words are far commoner than others, and some query words are mistyped. */
function makeWorkload({ seed, letters, documentCount, documentLength, queryCount }) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];
  const many = (length, make) => Array.from({ length }, make);

  const vocabulary = many(2000, () => many(pick([2, 3, 3, 4]), () => pick(letters) + pick("aeiou")).join(""));
  const word = () => vocabulary[Math.floor(random() * random() * random() * vocabulary.length)];
  const prose = () => pick([word, word, word, () => `the ${word()},`, () => `${word().toUpperCase()}.`])();
  const mistyped = () => word().replace(pick("aeiou"), pick(["", "y", "ee"]));
  return {
    documents: many(documentCount, () => many(documentLength, prose).join(" ")),
    queries: many(queryCount, () => [word(), word(), mistyped()].join(" ")),
  };
}

module.exports = { makeWorkload };
