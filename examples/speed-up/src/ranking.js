/**
 * The best documents for some words' postings, as {id, score}. A rare word weighs more; of equal scores, the lower
 * id comes first.
 */
function rank(postingLists, documentCount, limit) {
  let hits = [];
  for (const postings of postingLists) {
    for (const { id, count } of postings) {
      const weight = Math.ceil(documentCount / postings.length);
      const earlier = hits.find((hit) => hit.id === id);
      const score = (earlier ? earlier.score : 0) + count * weight;
      hits = [...hits.filter((hit) => hit.id !== id), { id, score }];
    }
  }
  return hits.sort((a, b) => b.score - a.score || a.id - b.id).slice(0, limit);
}

module.exports = { rank };
