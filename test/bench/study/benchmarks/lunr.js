// Indexes the paragraphs of some texts, and searches them. Usage: node bench/bench.js FOLDER [--print]
const fs = require("node:fs");
const path = require("node:path");
const lunr = require("../lunr.js");

const QUERIES = 600;

const [folder, flag] = process.argv.slice(2);
const documents = fs
  .readdirSync(folder)
  .sort()
  .flatMap((name) => fs.readFileSync(path.join(folder, name), "utf8").split("\n"))
  .filter((line) => line.trim() !== "")
  .map((body, id) => ({ id, title: body.split(" ").slice(0, 6).join(" "), body }));

const words = documents.flatMap(({ body }) => body.match(/[a-z]{4,}/g) ?? []);
const forms = [
  (a) => a,
  (a, b) => `${a} ${b}`,
  (a, b, c) => `${a} ${b} ${c}`,
  (a, b) => `+${a} ${b}`,
  (a, b) => `${a} -${b}`,
  (a, b) => `title:${a} ${b}^2`,
  (a) => `${a.slice(0, 4)}*`,
  (a) => `${a}~1`,
];
const queries = Array.from({ length: QUERIES }, (_, n) => {
  const at = Math.floor((n * (words.length - 3)) / QUERIES);
  return forms[n % forms.length](...words.slice(at, at + 3));
});

const start = performance.now();
const index = lunr(function () {
  this.ref("id");
  this.field("title", { boost: 2 });
  this.field("body");
  for (const document of documents) this.add(document);
});
const results = queries.map((query) => index.search(query));
const elapsed = performance.now() - start;

if (flag === "--print") for (const found of results) console.log(found.length, JSON.stringify(found.slice(0, 10)));
else console.log(JSON.stringify({ time_ms: elapsed }));
