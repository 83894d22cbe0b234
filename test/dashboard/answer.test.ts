import { expect, test } from "vitest";
import { answer } from "../../webview/answer";
import { follow } from "./page";
import { commitOf, jobView, syntheticResults } from "./synthetic";

/** The baseline has a speed of 100 and a size of 50. */
function answerTo(data) {
  const { title, advice, steps } = answer(follow(syntheticResults(data)).model());
  return { title, advice, next: steps[0]?.message };
}

const faster = [jobView(0, { speed: 110, size: 50 }), jobView(1, { speed: 125, size: 60 })];

function verification(ordinal, verdict, change, low, high) {
  return {
    commit: commitOf(ordinal),
    verdict,
    objectives: { speed: { baseline: 100, value: 100 + change, change, low, high } },
  };
}

test("before any result it says what is being waited for", () => {
  expect(answerTo({ status: { root: null, baseline: {}, best: null } }).title).toBe("Measuring the baseline");
  expect(answerTo({}).title).toBe("No candidates yet");
});

test("when every job fails it leads to a log of the commonest reason", () => {
  const jobs = [jobView(0, null), jobView(1, null), jobView(2, null, { reason: "timeout" })];
  expect(answerTo({ jobs })).toEqual({
    title: "No valid candidate yet",
    advice: "2 of 3 finished jobs ended in check-failed.",
    next: { type: "log", ordinal: 1 },
  });
});

test("a tie on the first objective is no gain in it", () => {
  const result = answerTo({ jobs: [jobView(0, { speed: 100, size: 40 })], status: { state: "finished" } });
  expect(result.title).toBe("Nothing beats the baseline on speed");
  expect(result.advice).toContain("gains in size");
  expect(result.next).toEqual({ type: "run", action: "extend-budget" });
});

test("a measured gain asks to be verified, and a gain that costs nothing is named beside it", () => {
  const result = answerTo({ jobs: faster });
  expect(result.title).toBe("speed is 25.0% higher than the baseline");
  expect(result.advice).toContain("Job 0 gains 10.0% and gives up nothing");
  expect(result.next).toEqual({ type: "act", action: "verify", ordinal: 1 });
});

test.each([
  [-200, -250, "loss is 25.0% lower than the baseline"],
  [0, -3, "loss is 3 lower than the baseline"],
])("a minimised objective that goes from %d to %d", (from, to, title) => {
  const objectives = [{ name: "loss", direction: "min" }];
  expect(answerTo({ objectives, baseline: { loss: from }, jobs: [jobView(0, { loss: to })] }).title).toBe(title);
});

test("a flagged jump asks to be read first", () => {
  const result = answerTo({ jobs: [jobView(0, { speed: 9000, size: 50 }, { suspicion: "It is 90 times as fast." })] });
  expect(result.title).toMatch(/looks too good$/);
  expect(result.next).toMatchObject({ action: "diff" });
});

test("verified figures replace those of the search", () => {
  const result = answerTo({ jobs: faster, verifications: [verification(1, "improved", 12, 9, 15)] });
  expect(result.title).toBe("Verified gain: speed is 12.0% higher than the baseline");
  expect(result.advice).toContain("+9.0% to +15.0%");
  expect(result.next).toMatchObject({ action: "branch", ordinal: 1 });
});

test("an interval that includes zero is never claimed as a gain", () => {
  const titleFor = (verdict) => answerTo({ jobs: faster, verifications: [verification(1, verdict, 2, -1, 5)] }).title;
  expect(titleFor("improved")).toBe("Verified gain: another objective is better");
  for (const refuting of ["no-difference", "failed"])
    expect(titleFor(refuting)).toBe("speed is 10.0% higher than the baseline");
});

test("under noise the headline gives the estimate with its margin, not the lucky measurement", () => {
  const estimate = { objectives: { speed: 104, size: 50 }, intervals: { speed: { low: 99, high: 109 } } };
  const result = answerTo({ jobs: [jobView(0, { speed: 125, size: 50 }, { estimate })], status: { noisy: true } });
  expect(result.title).toBe("speed is 4.0% ± 5.0% higher than the baseline");
  expect(result.advice).toContain("within the noise");
});

test("a commit that is measured again stays one candidate, at the job that made it", () => {
  const again = jobView(2, { speed: 124, size: 60 }, { commit: commitOf(1), measuresAgain: 1, operator: "remeasure" });
  const page = follow(syntheticResults({ jobs: [...faster, again] }));
  page.feed.select({ commit: commitOf(1) });
  page.settle();
  expect(page.model().candidates.map(({ ordinal }) => ordinal)).toEqual([0, 1]);
  expect([page.model().selected, page.model().rows.get(2).subject]).toEqual([1, "Measure job 1 again"]);
});

test("once the best is shrunk, the next step is on the small patch, unless that was refuted", () => {
  const nextFor = (verdict, refutation = null) => {
    const shrunk = [{ commit: "abc123", original: commitOf(1), originalOrdinal: 1, verdict, refutation }];
    return answerTo({ jobs: faster, status: { shrunk } }).next;
  };
  expect(nextFor(null)).toEqual({ type: "act-on-shrunk", action: "verify", commit: "abc123" });
  expect(nextFor("improved")).toEqual({ type: "act-on-shrunk", action: "branch", commit: "abc123" });
  const onBest = { type: "act", action: "verify", ordinal: 1 };
  expect(nextFor("worse", { check: "verdict", verdict: "worse" })).toEqual(onBest);
  expect(nextFor("improved", { check: "probe", verdict: null })).toEqual(onBest);
});

test("when every gain is refuted it says so", () => {
  const verifications = [0, 1].map((ordinal) => verification(ordinal, "worse", -2, -3, -1));
  expect(answerTo({ jobs: faster, verifications }).title).toBe("No gain in speed has held up");
});

test("once the best is refuted, a confirmed candidate takes its place", () => {
  const verifications = [verification(1, "no-difference", 2, -1, 5), verification(0, "improved", 8, 6, 10)];
  const result = answerTo({ jobs: faster, verifications });
  expect(result.title).toBe("Verified gain: speed is 8.0% higher than the baseline");
  expect(result.next).toMatchObject({ ordinal: 0 });
});

test("a case that is clearly slower is named beside the verdict", () => {
  const slower = { baseline: 1, value: 3, change: 2, low: 1.9, high: 2.1 };
  const unsure = { baseline: 1, value: 1.2, change: 0.2, low: -0.1, high: 0.4 };
  const verifications = [{ ...verification(1, "improved", 12, 9, 15), cases: { unsure, slower } }];
  const { caution } = answer(follow(syntheticResults({ jobs: faster, verifications })).model());
  expect(caution).toBe("1 of 2 cases is clearly slower: slower +200%.");
});
