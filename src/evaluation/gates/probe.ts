// A probe is a challenger's program. Its files stand in the checkout only while it runs.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CHALLENGE_FOLDER, type Probe } from "../../contract";
import { removeTree } from "../../host";
import type { Checkout } from "../checkout/checkout";
import { type StepOptions, timeoutAfter } from "../commands";
import type { Sample, SampleCall } from "./sample";

/** Huge inputs can keep a probe busy for hours, and every measurement on the machine waits for it. */
const TIMEOUT_SECONDS = 120;

/** Runs the calls on the commit that the checkout holds, after the probe's build. The first failure ends them. */
export async function runProbe(
  checkout: Checkout,
  probe: Probe,
  calls: readonly SampleCall[],
  step: StepOptions,
): Promise<Sample[]> {
  const folder = writeProbe(checkout, probe);
  try {
    const built = probe.build === undefined ? null : await checkout.sample({ command: probe.build, seed: 0 }, step);
    if (built?.failure) return [{ ...built, output: "" }];
    const samples: Sample[] = [];
    for (const call of calls) {
      if (samples.at(-1)?.failure) break;
      samples.push(await checkout.sample({ ...call, limit: timeoutAfter(TIMEOUT_SECONDS) }, step));
    }
    return samples;
  } finally {
    removeTree(folder);
  }
}

/** Gives the folder. */
export function writeProbe({ dir }: Checkout, { files }: Pick<Probe, "files">): string {
  const folder = join(dir, CHALLENGE_FOLDER);
  removeTree(folder);
  mkdirSync(folder);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  }
  return folder;
}
