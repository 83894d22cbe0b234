import { formatDuration } from "../../present";

/** Half the limit, since an agent judges time poorly and one that overruns is killed. */
export function timeText(timeoutSeconds: number): string {
  return `You have about ${formatDuration(timeoutSeconds * 500)}.`;
}
