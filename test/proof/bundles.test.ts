import { expect, test } from "vitest";
import { bundleHunks } from "../../src/proof/shrink/bundles";
import { Random } from "../../src/search";

/** A file's hunks from [first line, old text, new text]. `rest` is its unchanged text. */
function fileOf(changes, rest = "") {
  const textOf = (side) => [rest, ...changes.map((change) => change[side])].join("\n");
  const file = { before: textOf(1), after: textOf(2) };
  return changes.map(([start, before, after]) => ({ file, start, end: start + 1, before, after }));
}

test("hunks with at most six lines between them are one bundle, but not across files", () => {
  const near = fileOf([0, 7, 15].map((line) => [line, "a", "b"]));
  expect(bundleHunks([...near, ...fileOf([[16, "a", "b"]]), null])).toEqual([[0, 1], [2], [3], [4]]);
});

test.each([
  ["def helper(x):", "    return helper(1)"],
  ["import gc", "gc.disable()"],
  ["      seen = Object.create(null),", "seen[key] = true"],
  ["static const char *skip(const char *at)", "at = skip(at);"],
  ["#define FAST 1", "if (FAST) return;"],
  ["width := 4", "return width"],
])("%s goes with its use, whether both come or both go", (definition, use) => {
  const lines = [definition, "other()", use];
  expect(
    bundleHunks(
      fileOf(
        lines.map((text, place) => [place * 50, "", text]),
        "at",
      ),
    ),
  ).toEqual([[0, 2], [1]]);
  expect(
    bundleHunks(
      fileOf(
        lines.map((text, place) => [place * 50, text, ""]),
        "at",
      ),
    ),
  ).toEqual([[0, 2], [1]]);
});

test("a name joins nothing if the file had it, if each hunk has its own, or if it is a plain word elsewhere", () => {
  const adding = (...texts) => texts.map((text, place) => [place * 50, "", text]);
  expect(bundleHunks(fileOf(adding("size = 1", "use(size)"), "var size"))).toHaveLength(2);
  expect(bundleHunks(fileOf(adding("size = 1", "size = 2")))).toHaveLength(2);
  expect(bundleHunks([...fileOf(adding("size = 1")), ...fileOf(adding("use(size)"))])).toHaveLength(2);
  expect(bundleHunks([...fileOf(adding("maxSize = 1")), ...fileOf(adding("use(maxSize)"))])).toHaveLength(1);
});

test("every hunk is in one bundle, which also holds the definition of each new name that it uses", () => {
  for (let seed = 0; seed < 100; seed++) {
    const random = new Random(seed, "bundles");
    const order = random.shuffled([...Array(20).keys()]);
    const used = order.map((other) => (other % 3 === 0 ? null : other));
    const hunks = fileOf(used.map((other, place) => [place * 50, "", `name${place} = name${other}`]));
    const bundles = bundleHunks(hunks);
    expect(bundles.flat().toSorted((a, b) => a - b)).toEqual([...order.keys()]);
    for (const bundle of bundles) {
      for (const place of bundle) if (used[place] !== null) expect(bundle).toContain(used[place]);
    }
  }
});
