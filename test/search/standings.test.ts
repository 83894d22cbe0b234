import { describe, expect, test } from "vitest";
import { Random } from "../../src/search/random";
import { NO_FACTS } from "../../src/search/standings/facts";
import { Standings } from "../../src/search/standings/standings";
import { factsOf, measurementOf, refutation } from "../support/facts";
import { simulatedConfig } from "../support/simulation";

function standingsOf(names, facts, terms = {}) {
  const objectives = names.map((name) => ({ name, direction: "min" }));
  const { search } = simulatedConfig({ goal: "Faster", objectives, agents: [{ type: "command", command: "none" }] });
  const standings = new Standings(search, terms);
  for (const some of facts) standings.add({ ...NO_FACTS, ...some });
  return standings;
}

const bestOf = (...args) => standingsOf(...args).front()[0].commit;
const exactRoot = (metrics) => factsOf({ commit: "root" }, [metrics, metrics, metrics]);
const child = (commit, job, edits, ...measured) => factsOf({ commit, job, edits, parent: "root" }, measured);

describe("refutations", () => {
  const facts = [exactRoot({ ms: 10 }), child("a", 0, [0], { ms: 5 }), child("b", 1, [1], { ms: 7 })];

  test("the refuted leader is passed over until a later verdict clears it", () => {
    const refuted = [...facts, { checks: [refutation("a")] }];
    const standings = standingsOf(["ms"], refuted);
    expect(standings.front().map(({ commit }) => commit)).toEqual(["b"]);
    expect([standings.candidate("a"), standings.passedOver().map(({ commit }) => commit)]).toEqual([null, ["a"]]);
    expect(bestOf(["ms"], [...refuted, { checks: [refutation("a", { result: "passed" })] }])).toBe("a");
  });

  test("a verdict counts only under the terms that it was reached under", () => {
    const refuted = [...facts, { checks: [refutation("a", { terms: { holdout: '"old"' } })] }];
    expect(['"old"', '"new"'].map((holdout) => bestOf(["ms"], refuted, { holdout }))).toEqual(["b", "a"]);
  });

  test("a shrunk commit shares the fate of its edits, and of a commit with the same files", () => {
    const shrunk = factsOf({ commit: "small", job: null, origin: "shrink", edits: [0], tree: "tree of a" }, []);
    const refuted = (...checks) => {
      const standings = standingsOf(["ms"], [...facts, shrunk, { checks }]);
      return ["a", "b", "small"].filter((commit) => standings.refutationOf(commit));
    };
    expect(refuted(refutation("small"))).toEqual(["a", "small"]);
    expect(refuted(refutation("a"))).toEqual(["a", "small"]);
    expect(refuted(refutation("small"), refutation("a", { result: "passed" }))).toEqual([]);
    expect(refuted(refutation("b", { edit: 0, name: "probe" }))).toEqual(["a", "b", "small"]);
  });

  test("a faulty edit takes every candidate that holds it along, and the root always stays", () => {
    const all = [...facts, child("both", 2, [0, 1], { ms: 3 }), { checks: [refutation("a", { edit: 0 })] }];
    expect(bestOf(["ms"], all)).toBe("b");
    expect(bestOf(["ms"], [...all, { checks: [refutation("b"), refutation("root")] }])).toBe("root");
  });
});

describe("equality", () => {
  test.for([1e-10, 1, 1e12])("is relative to the objective's size (%d)", (unit) => {
    const facts = (value) => [exactRoot({ ms: 9 * unit }), child("a", 0, [0], { ms: value * unit })];
    expect([2, 9 * (1 - 1e-14)].map((value) => bestOf(["ms"], facts(value)))).toEqual(["a", "root"]);
  });

  test("of equals, the one with fewer edits is best", () => {
    const facts = [exactRoot({ ms: 9 }), child("a", 1, [0, 1], { ms: 2 }), child("b", 0, [0], { ms: 2 })];
    expect(bestOf(["ms"], facts)).toBe("b");
  });
});

describe("under noise", () => {
  /** Two edits of the root, each measured six times beside it with 3% noise while the machine slows by `drift`. */
  function noisyFacts(seed, one, other, drift = 0) {
    const random = new Random(seed);
    const run = ([index, search], level = 1) => {
      const [a, b] = [index, search].map((value) => level * value * Math.exp(0.03 * random.normal()));
      return { index: a, search: b };
    };
    const beside = (values, level) => ({
      metrics: run(values, level),
      reference: { commit: "root", metrics: run([100, 100], level) },
    });
    const sixOf = (values, level) => Array.from({ length: 6 }, () => beside(values, level));
    return [
      factsOf({ commit: "root" }, [run([100, 100]), run([100, 100]), run([100, 100])]),
      child("one", 0, [0], ...sixOf(one, 1)),
      child("other", 1, [1], ...sixOf(other, 1 + drift)),
    ];
  }

  /** In how many of 20 seeds the other edit is best. */
  const winsOfOther = (...args) =>
    Array.from({ length: 20 }, (_, seed) => bestOf(["index", "search"], noisyFacts(seed, ...args))).filter(
      (best) => best === "other",
    ).length;

  test("a lead that noise explains gives way to a gain in another objective, and a clear one does not", () => {
    expect(winsOfOther([79.5, 100], [80, 70])).toBeGreaterThanOrEqual(19);
    expect(winsOfOther([60, 100], [80, 50])).toBe(0);
  });

  test("a machine that has slowed does not hide a later gain, and the stored values stay as measured", () => {
    expect(winsOfOther([90, 90], [80, 80], 0.4)).toBe(20);
    const standings = standingsOf(["index", "search"], noisyFacts(0, [90, 90], [80, 80], 0.4));
    expect(standings.of("other").measured.metrics.index).toBeGreaterThan(105);
    expect(standings.candidate("other").metrics.index / standings.root.metrics.index).toBeCloseTo(0.8, 1);
  });

  test("a value that was measured without a reference stands, with its interval around it", () => {
    const root = factsOf({ commit: "root" }, [{ ms: 95 }, { ms: 100 }, { ms: 105 }]);
    const standings = standingsOf(["ms"], [root, child("a", 0, [0], { ms: 90 })]);
    const { low, high } = standings.model().rangesOf("a").ms;
    expect([standings.candidate("a").metrics.ms, Math.sqrt(low * high)]).toEqual([90, expect.closeTo(90)]);
    expect(low).toBeLessThan(89);
  });

  test("a proof's measurements move no estimate", () => {
    const facts = noisyFacts(0, [90, 90], [80, 80]);
    const proof = { measurements: [measurementOf("one", { purpose: "verify", metrics: { index: 1, search: 1 } })] };
    const frontOf = (all) => standingsOf(["index", "search"], all).front();
    expect(frontOf([...facts, proof])).toEqual(frontOf(facts));
  });

  test("standings do not depend on how the facts were cut up, or on when they were asked for", () => {
    const facts = [...noisyFacts(1, [70, 100], [100, 70]), { checks: [refutation("one")] }];
    const stepwise = standingsOf(["index", "search"], []);
    for (const some of facts) {
      stepwise.add({ ...NO_FACTS, ...some });
      stepwise.front();
    }
    const joined = Object.keys(NO_FACTS).map((kind) => [kind, facts.flatMap((some) => some[kind] ?? [])]);
    expect(stepwise.front()).toEqual(standingsOf(["index", "search"], [Object.fromEntries(joined)]).front());
  });
});
