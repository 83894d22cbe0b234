import type { Status } from "../contract";
import { type JobView, UserError } from "../contract";
import { estimateText, formatDuration, formatUsd, shortHash } from "../present";
import { ROOT_ORDINAL } from "../search";
import { type JobTexts, readJobTexts } from "../store";
import type { ExperimentWatch } from "./watch";

export interface JobLog extends JobTexts {
  /** Null for the baseline. */
  readonly job: JobView | null;
}

export function readJobLog(watch: ExperimentWatch, ordinal: number): JobLog {
  const job = watch.job(ordinal);
  if (!job && ordinal !== ROOT_ORDINAL)
    throw new UserError(`There is no job ${ordinal}.`, "`loreley jobs` lists them.", "bad-call");
  return { job, ...readJobTexts(watch.experiment.workspace.stateDir, ordinal) };
}

/** All that is known of a job, or of the baseline, as one text. */
export function jobLog(watch: ExperimentWatch, ordinal: number): string {
  const { job, prompt, log } = readJobLog(watch, ordinal);
  const hasEnded = job ? job.durationMs !== null : watch.state.header.experiment !== null;
  const sections: [string, string | null | undefined][] = [
    [job ? `Job ${ordinal}` : "Baseline", job && describe(job, watch.status())],
    ["Failure", job?.detail],
    ["Prompt", prompt],
    ["Summary", job?.summary],
    ["Log", log || (hasEnded ? "Nothing was logged." : "Nothing yet: a log is written when its job ends.")],
  ];
  return sections.flatMap(([title, text]) => (text ? [`== ${title} ==\n${text.trimEnd()}\n`] : [])).join("\n");
}

function describe(job: JobView, { objectives, baseline }: Status): string {
  const { usage, estimate } = job;
  const facts: [string, string | null | false][] = [
    ["state", job.reason ? `${job.state} (${job.reason})` : (job.activity?.stage ?? job.state)],
    ["island", job.island],
    ["operator", job.operator],
    ["base", job.base],
    ["migrant", job.migrant && `${job.migrant} from ${job.donorIsland}`],
    ["commit", job.commit],
    ["metrics", job.metrics && JSON.stringify(job.metrics)],
    ["beside", job.reference && `${shortHash(job.reference.commit)} ${JSON.stringify(job.reference.metrics)}`],
    [
      "estimate",
      estimate && objectives.map(({ name }) => `${name} ${estimateText(estimate, name, baseline)}`).join(", "),
    ],
    ["edits", job.edits.join(", ")],
    ["flagged", job.suspicion],
    ["took", job.durationMs !== null && `${formatDuration(job.durationMs)} on ${job.host}`],
    ["tokens", usage && `${usage.inputTokens} in, ${usage.outputTokens} out`],
    [
      "cost",
      usage && (usage.usd === null ? 'unknown: the agent reports none and has no "price"' : formatUsd(usage.usd)),
    ],
  ];
  return facts.flatMap(([name, value]) => (value ? [`${name.padEnd(9)}${value}`] : [])).join("\n");
}
