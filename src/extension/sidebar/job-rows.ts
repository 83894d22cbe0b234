import { ROOT_ORDINAL } from "../../api";
import { isSkip, type JobView, type Stage, type Status } from "../../contract";
import { estimateOf, formatDuration } from "../../present";
import { describeChanges, paragraphs } from "../describe";
import { markdownBlock } from "../plain-text";
import { candidateTooltip } from "./elite-rows";
import type { Row } from "./row-tree";
import type { SidebarSource } from "./source";

const MAX_JOBS_LISTED = 50;

const STAGES: Record<Stage, string> = {
  checkout: "checking out",
  setup: "setting up",
  planning: "planning",
  editing: "editing",
  repairing: "repairing",
  "rate-limited": "waiting for the provider",
  challenging: "challenging",
  waiting: "waiting to measure",
  check: "checking",
  comparing: "comparing output",
  measuring: "measuring",
  profiling: "profiling",
};

export interface JobRowOptions {
  readonly nowMs: number;
  readonly isLive: boolean;
  /**
   * This host's name, which its workers' rows leave out. Null when jobs go to a queue: then every row names its host.
   */
  readonly host: string | null;
}

export function jobRows(shown: SidebarSource, options: JobRowOptions): Row[] {
  const { jobs, workers } = shown.status;
  const waiting = Math.max(0, jobs.unfinished - workers.length);
  const running: Row = {
    id: "running",
    label: "Running",
    description: `${workers.length}${waiting > 0 ? ` · ${waiting} waiting` : ""}`,
    expanded: true,
    children: () => workers.toSorted((a, b) => a.job - b.job).map((worker) => runningRow(shown, worker, options)),
  };
  const group = (label: string, count: number, belongs: (job: JobView) => boolean): Row[] => {
    const description = count > MAX_JOBS_LISTED ? `latest ${MAX_JOBS_LISTED} of ${count}` : String(count);
    const children = (): Row[] => latest(shown, count, belongs).map((job) => finishedRow(shown, job));
    return count === 0 ? [] : [{ id: label, label, description, children, expanded: label === "Failed" }];
  };
  return [
    ...(options.isLive ? [running] : []),
    ...group("Succeeded", jobs.succeeded, ({ state }) => state === "succeeded"),
    ...group("Skipped", jobs.skipped, ({ reason }) => isSkip(reason)),
    ...group("Failed", jobs.failed - jobs.skipped, ({ reason }) => reason !== null && !isSkip(reason)),
  ];
}

function latest({ watch, status }: SidebarSource, count: number, belongs: (job: JobView) => boolean): JobView[] {
  const found: JobView[] = [];
  for (
    let ordinal = status.jobs.total - 1;
    ordinal >= 0 && found.length < Math.min(count, MAX_JOBS_LISTED);
    ordinal--
  ) {
    const job = watch.job(ordinal);
    if (job && belongs(job)) found.push(job);
  }
  return found;
}

function runningRow(
  { experiment, watch }: SidebarSource,
  activity: Status["workers"][number],
  options: JobRowOptions,
): Row {
  const { job: ordinal, stage, startedAt, host, worker } = activity;
  const elapsed = formatDuration(Math.max(1, Math.round((options.nowMs - startedAt) / 1000)) * 1000);
  const job = watch.job(ordinal);
  return {
    id: `running/${ordinal}`,
    label: ordinal === ROOT_ORDINAL ? "Baseline" : `#${ordinal} ${job?.operator}`,
    description: `${STAGES[stage]} · ${elapsed}${host === options.host ? "" : ` · ${host}`}`,
    icon: ["loading~spin"],
    kinds: ["job"],
    command: "loreley.showLog",
    target: { experiment, ordinal },
    tooltip: () => markdownBlock(`worker ${worker} on ${host}${job ? `, island ${job.island}` : ""}`),
  };
}

function finishedRow(shown: SidebarSource, job: JobView): Row {
  const { ordinal, reason, commit, detail } = job;
  const common = {
    id: `job/${ordinal}`,
    command: "loreley.showLog",
    target: { experiment: shown.experiment, ordinal, commit: commit ?? undefined },
  };
  if (reason === null) {
    return {
      ...common,
      label: `#${ordinal} ${job.operator}`,
      description:
        job.measuresAgain === null
          ? describeChanges(shown.status, estimateOf(job))
          : job.operator === "challenge"
            ? `challenged #${job.measuresAgain}`
            : `measured ${job.measuresAgain === ROOT_ORDINAL ? "the root" : `#${job.measuresAgain}`} again`,
      icon: job.improved ? ["arrow-up", "testing.iconPassed"] : ["check"],
      kinds: ["candidate", "job"],
      tooltip: () => candidateTooltip(shown, job.measuresAgain ?? ordinal),
    };
  }
  return {
    ...common,
    label: `#${ordinal} ${reason}`,
    description: detail ?? "",
    icon: isSkip(reason) ? ["debug-step-over", "testing.iconSkipped"] : ["error", "testing.iconFailed"],
    kinds: commit ? ["commit", "job"] : ["job"],
    tooltip: () => paragraphs(`**\\#${ordinal} ${reason}**`, detail && markdownBlock(detail), "Click for the log."),
  };
}
