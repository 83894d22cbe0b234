import { createHash } from "node:crypto";
import { type Experiment, QUEUE_PROTOCOL } from "../../contract";

export type Digests = Readonly<Record<string, string>>;

export function digestOf(value: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(value ?? null))
    .digest("hex")
    .slice(0, 16);
}

/**
 * A digest of each key of the config. The budget is left out because only the scheduler uses it, and the root because
 * it is compared by commit.
 */
export function configDigests({ config, workspace }: Experiment): Digests {
  const { budget: _budget, root: _root, search, evaluator, ...rest } = config;
  const parts = {
    ...search,
    ...rest,
    ...Object.fromEntries(Object.entries(evaluator).map(([key, value]) => [`evaluator.${key}`, value])),
    "the config's folder": workspace.prefix,
    "Loreley's version": QUEUE_PROTOCOL,
  };
  return Object.fromEntries(Object.entries(parts).map(([key, value]) => [key, digestOf(value)]));
}

export function differingKeys(ours: Digests, theirs: Digests): string[] {
  return Object.keys({ ...ours, ...theirs }).filter((key) => ours[key] !== theirs[key]);
}
