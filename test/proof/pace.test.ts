import { expect, onTestFinished, test, vi } from "vitest";
import { Pace } from "../../src/proof/pace";

test("the time that is left follows the measurements, and one long wait does not inflate it", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const measurements = [0, 1000, 2000].map((timeMs) => ({ job: null, timeMs }));
  const pace = new Pace({ root: { commit: "root" }, of: () => ({ measurements }) });
  const texts = [600_000, 2000, 4000].map((tookMs) => {
    vi.advanceTimersByTime(tookMs);
    pace.tick();
    return pace.leftText(10);
  });
  expect(texts).toEqual([", about 10 s left", ", about 20 s left", ", about 30 s left"]);
});
