const { deepStrictEqual, strictEqual } = require("node:assert");
const { test } = require("node:test");
const { createSearch } = require("../src");

const search = createSearch([
  "The river runs past the rock.",
  "A boat on the river, a boat in the mist.",
  "Mist, MIST and more mist: 1824!",
  "",
  "coat moat",
]);
const ids = (query, limit) => search(query, limit).map(({ id }) => id);

test("frequent and rare words score more", () => {
  deepStrictEqual(search("boat mist"), [
    { id: 1, score: 13, snippet: "[boat] river [boat] [mist]" },
    { id: 2, score: 9, snippet: "[mist] [mist] more [mist] 1824" },
  ]);
});

test("equal scores keep the documents' order, up to the limit", () => {
  deepStrictEqual(ids("river"), [0, 1]);
  deepStrictEqual(ids("river", 1), [0]);
});

test("case, punctuation, stop words and repeats do not count", () => {
  deepStrictEqual(search("The ROCK... the rock!"), search("rock"));
  deepStrictEqual(ids("1824"), [2]);
  deepStrictEqual(ids("the of"), []);
  deepStrictEqual(ids(""), []);
});

test("up to two typing mistakes are forgiven", () => {
  deepStrictEqual(search("rivr"), search("river"));
  deepStrictEqual(search("xriverx"), search("river"));
  deepStrictEqual(ids("xxriverx"), []);
});

test("of equally near words, the first in the alphabet is meant", () => {
  deepStrictEqual(search("goat"), search("boat"));
});

test("a snippet is the first stretch with the most terms", () => {
  const filler = (count) => "x ".repeat(count);
  const [hit] = createSearch([`gold ${filler(20)}gold comb ${filler(20)}comb gold`])("gold comb");
  strictEqual(hit.snippet, `${filler(10)}[gold] [comb]`);
});

test("any word can be indexed, and indexes are independent", () => {
  const other = createSearch(["constructor café"]);
  deepStrictEqual(other("constructor"), [{ id: 0, score: 1, snippet: "[constructor] caf" }]);
  deepStrictEqual(other("river"), []);
  deepStrictEqual(ids("constructor"), []);
});
