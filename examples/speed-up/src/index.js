const { buildPostings } = require("./postings");
const { rank } = require("./ranking");
const { snippet } = require("./snippet");
const { correct } = require("./spelling");
const { words } = require("./words");

/** Indexes texts, and gives a function that searches them, forgiving typing mistakes. */
function createSearch(documents) {
  const entries = buildPostings(documents);
  return function search(query, limit = 5) {
    const vocabulary = entries.map(({ word }) => word);
    const terms = [...new Set(words(query).map((word) => correct(word, vocabulary)))].filter((term) => term !== null);
    const postingLists = terms.map((term) => entries.find(({ word }) => word === term).postings);
    const hits = rank(postingLists, documents.length, limit);
    return hits.map(({ id, score }) => ({ id, score, snippet: snippet(documents[id], terms) }));
  };
}

module.exports = { createSearch };
