const { words } = require("./words");

/** For each word, in order of first appearance, the documents that hold it and how often. */
function buildPostings(documents) {
  const entries = [];
  documents.forEach((text, id) => {
    for (const word of words(text)) {
      let entry = entries.find((candidate) => candidate.word === word);
      if (!entry) {
        entry = { word, postings: [] };
        entries.push(entry);
      }
      const posting = entry.postings.find((candidate) => candidate.id === id);
      if (posting) posting.count++;
      else entry.postings.push({ id, count: 1 });
    }
  });
  return entries;
}

module.exports = { buildPostings };
