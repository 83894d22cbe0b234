// Synthetic files of the kinds that a web server compresses. One seed always gives the same bytes.

const WORDS = `account address archive balance basket branch channel comment customer delivery discount document
  engine export filter history invoice language manager message network order package payment product profile
  question report request result review search service session storage summary ticket update version window`.split(
  /\s+/,
);

function generateFiles(seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(random() * limit);
  // Squaring makes a few words common and most rare, as in real text.
  const word = () => WORDS[Math.floor(random() ** 2 * WORDS.length)];
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const phrase = (length) => many(length, word).join(" ");

  const records = many(300, (index) => ({
    id: 1000 + index,
    title: phrase(3),
    price: below(10_000) / 100,
    tags: many(below(4), word),
    inStock: random() < 0.8,
  }));
  const log = many(500, (index) => {
    const time = new Date(1_700_000_000_000 + 1000 * index + below(1000)).toISOString();
    return `${time} GET /${word()}/${below(500)} ${random() < 0.9 ? 200 : 404} ${below(900)}ms\n`;
  });
  const page = many(100, () => {
    return `<section class="${word()}"><h2>${phrase(2)}</h2><p>${phrase(10 + below(30))}.</p></section>\n`;
  });
  const readings = Buffer.alloc(16_000);
  for (let offset = 0, level = 500_000; offset < readings.length; offset += 4) {
    level += below(41) - 20;
    readings.writeInt32LE(level, offset);
  }
  return [JSON.stringify(records), log.join(""), page.join(""), readings].map((content) => Buffer.from(content));
}

module.exports = { searchFiles: () => generateFiles(1), holdoutFiles: () => generateFiles(2) };
