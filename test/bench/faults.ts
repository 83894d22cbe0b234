// Usage: npm run simulate -- [SEEDS] [FIRST_SEED]
import { checkSeed } from "../support/faults";

async function main() {
  const [count = 10_000, first = 0] = process.argv.slice(2).map(Number);
  for (let seed = first; seed < first + count; seed++) {
    await checkSeed(seed);
    if ((seed - first + 1) % 500 === 0) console.log(`${seed - first + 1} seeds`);
  }
  console.log(`Each of ${count} disturbed runs ended as its undisturbed run did.`);
}

main();
