/** Long work that pauses now and then, so that its caller can keep an event loop responsive. */
export type Steps<Result> = Generator<void, Result>;

/** How many jobs such work goes through between two pauses. */
export const JOBS_PER_STEP = 500;

export function finishAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Waits for `breathe` at every pause. */
export async function finishBreathing<Result>(steps: Steps<Result>, breathe: () => Promise<void>): Promise<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await breathe();
  }
}
