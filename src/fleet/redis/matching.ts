import { type Announcement, type Experiment, readMessage, UserError } from "../../contract";
import { findCommit } from "../../git";
import type { Connection } from "./connection";
import { configDigests, differingKeys } from "./digests";
import { announcementsKey, SILENCE_MS } from "./layout";

export interface Match extends Announcement {
  readonly id: string;
  /** False when its scheduler is down. Its queued jobs are still worth running. */
  readonly isLive: boolean;
}

/** Finds the announced experiment that this clone can serve. */
export function createMatcher(
  connection: Connection,
  experiment: Experiment,
): (currentId: string | undefined) => Promise<Match | null> {
  const digests = configDigests(experiment);
  const knownRoots = new Set<string>();
  /** Other experiments of the same name, known as such because they were announced together with one that fits. */
  const namesakes = new Set<string>();

  async function objection({ root, digests: theirs }: Announcement): Promise<string | null> {
    if (!knownRoots.has(root) && (await findCommit(experiment.workspace.top, root))) knownRoots.add(root);
    const keys = differingKeys(digests, theirs);
    const objections = [
      ...(knownRoots.has(root) ? [] : [`This clone lacks the scheduler's root commit ${root}.`]),
      ...(keys.length === 0 ? [] : [`This config differs from the scheduler's in: ${keys.join(", ")}.`]),
    ];
    return objections.join(" ") || null;
  }

  /**
   * Null while no experiment is announced. Throws when a scheduler of this name is running and this clone has another
   * config or lacks its root.
   */
  return async (currentId) => {
    const [now, texts] = await Promise.all([
      connection.now(),
      connection.redis.hgetall(announcementsKey(experiment.config.name)),
    ]);
    const announced = Object.entries(texts).flatMap(([id, text]): Match[] => {
      const announcement = readMessage("announcement", text);
      return announcement ? [{ ...announcement, id, isLive: now - announcement.seenAt < SILENCE_MS }] : [];
    });
    const objections = await Promise.all(announced.map(objection));
    const rank = ({ id, isLive }: Match): number => 2 * Number(isLive) + Number(id === currentId);
    const [best] = announced.filter((_, index) => objections[index] === null).sort((a, b) => rank(b) - rank(a));
    if (best) {
      for (const [index, { id }] of announced.entries()) if (objections[index]) namesakes.add(id);
      return best;
    }
    const refusal = objections[announced.findIndex(({ id, isLive }) => isLive && !namesakes.has(id))];
    if (!refusal) return null;
    throw new UserError(
      refusal,
      'Fetch the root and copy the scheduler\'s config. If that is another experiment, give this one a "name" of its own.',
      "queue-mismatch",
    );
  };
}
