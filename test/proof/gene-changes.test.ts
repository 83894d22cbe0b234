import { expect, test } from "vitest";
import { changedGenes } from "../../src/proof/shrink/gene-changes";

function describeChange(gene, before, after) {
  const experiment = { config: { search: { genes: [{ file: "f", key: "k", gene }] } }, workspace: { prefix: "" } };
  return changedGenes(experiment, [before], [after]).map(({ description }) => description);
}

test("each flag that is exchanged, added or removed is a change of its own", () => {
  const gene = { type: "flags", options: [["-O2", "-O3"], ["", "-march=native"], "-g", "-flto"] };
  expect(describeChange(gene, ["-O2", "-g", "-flto"], ["-O3", "-march=native", "-flto"])).toEqual([
    "k -O2|-O3: -O2 -> -O3",
    "k -march=native: none -> -march=native",
    "k -g: on -> off",
  ]);
});

test("two long values are shown from where they differ", () => {
  const start = Array.from({ length: 30 }, (_, index) => index);
  expect(describeChange({ type: "list" }, [...start, 1, 2], [...start, 2, 1])).toEqual([
    "k: …,27,28,29,1,2] -> …,27,28,29,2,1]",
  ]);
});
