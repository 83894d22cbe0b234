// How long a run of the command may take before its slowness alone shows that the candidate has lost.

import { BENCH_MS, CPU_MS, WALL_MS } from "../../contract";
import { msPerUnit } from "../../evaluation";
import { at, metricOf, type Standings } from "../../search";

const TOO_SLOW_FACTOR = 10;
/** A short command can stall for longer than it runs. A benchmark tool may also have to compile what the root did not. */
const SHORTEST_LIMIT_MS = { timed: 3000, tool: 60_000 };

/** Null where a slow candidate could be wanted: for another objective, for a measure, or to mend a constraint. */
export function timeLimitOf(standings: Standings): number | null {
  const { objectives, measures } = standings.settings;
  const { name, direction } = at(objectives, 0);
  const root = standings.of(standings.root.commit);
  if (!root?.measured || root.rejection || measures || objectives.length > 1 || direction !== "min") return null;
  const longestMs = Math.max(...root.measurements.map(({ longestRunMs = 0 }) => longestRunMs));
  if (longestMs === 0) return null;

  const { metrics, units } = root.measured;
  const reportedMs = (metricOf(metrics, name) ?? 0) * (msPerUnit(at(objectives, 0), units) ?? 0);
  // A time that the command reports says how long the command takes only if it makes up most of that.
  const isTimed = name === WALL_MS || (name !== CPU_MS && reportedMs >= longestMs / 2);
  if (!isTimed && name !== BENCH_MS) return null;
  return Math.max(TOO_SLOW_FACTOR * longestMs, SHORTEST_LIMIT_MS[isTimed ? "timed" : "tool"]);
}
