/** The fewest insertions, deletions and replacements that turn one word into another. */
function editDistance(a, b) {
  const table = Array.from({ length: a.length + 1 }, (_, row) => [row]);
  for (let column = 1; column <= b.length; column++) table[0].push(column);
  for (let row = 1; row <= a.length; row++) {
    for (let column = 1; column <= b.length; column++) {
      const replace = table[row - 1][column - 1] + (a[row - 1] === b[column - 1] ? 0 : 1);
      table[row].push(Math.min(replace, table[row - 1][column] + 1, table[row][column - 1] + 1));
    }
  }
  return table[a.length][b.length];
}

/** The known word within two edits that is nearest; of equals, the first in the alphabet. Null if there is none. */
function correct(word, vocabulary) {
  if (vocabulary.includes(word)) return word;
  const near = vocabulary
    .map((known) => ({ known, distance: editDistance(word, known) }))
    .filter(({ distance }) => distance <= 2)
    .sort((a, b) => a.distance - b.distance || (a.known < b.known ? -1 : 1));
  return near.length > 0 ? near[0].known : null;
}

module.exports = { correct };
