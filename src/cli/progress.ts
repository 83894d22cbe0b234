import type { Status } from "../contract";
import { countOf, estimateText, formatDuration, formatUsd } from "../present";
import { printable, say } from "./output";

/** A terminal has one line that is drawn again; a log gets a line now and then. */
const INTERVAL_MS = { terminal: 500, log: 5000 };

export interface Progress {
  /** Prints a message above the progress line. */
  say(message: string): void;
  end(): void;
}

export function showProgress(readStatus: () => Status): Progress {
  const isTerminal = process.stderr.isTTY === true;
  const first = readStatus();
  const clear = (): void => void (isTerminal && process.stderr.write("\r\x1b[K"));
  let lastCounts = "";
  const draw = (): void => {
    const status = readStatus();
    const line = progressLine(first, status);
    const counts = JSON.stringify([status.root, status.state, status.jobs]);
    if (isTerminal) process.stderr.write(`\r${printable(line).slice(0, (process.stderr.columns || 120) - 1)}\x1b[K`);
    else if (counts !== lastCounts) say(line);
    lastCounts = counts;
  };
  draw();
  const timer = setInterval(draw, INTERVAL_MS[isTerminal ? "terminal" : "log"]);
  return {
    say(message) {
      clear();
      say(message);
    },
    end() {
      clearInterval(timer);
      if (!isTerminal && readStatus().root) draw();
      clear();
    },
  };
}

/** Rates count only this run, from `first` on. */
function progressLine(first: Status, status: Status): string {
  const { jobs, budget, spend, best, objectives, baseline, state } = status;
  if (!status.root) return "Measuring the baseline…";
  const done = jobs.succeeded + jobs.failed;
  const minutes = spend.minutes - first.spend.minutes;
  const perMinute = minutes > 0 ? (done - first.jobs.succeeded - first.jobs.failed) / minutes : 0;
  const callsLeft = budget.agentCalls === null ? Infinity : budget.agentCalls - spend.agentCalls + jobs.unfinished;
  const jobsPerCall = spend.agentCalls > 0 ? jobs.total / spend.agentCalls : 1;
  const minutesLeft = Math.min(
    Math.min(budget.jobs - done, callsLeft * jobsPerCall) / perMinute,
    (budget.minutes ?? Infinity) - spend.minutes,
  );
  const [primary] = objectives;
  return [
    budget.agentCalls === null
      ? `${done}/${budget.jobs} jobs`
      : `${spend.agentCalls}/${budget.agentCalls} calls, ${countOf(done, "job")}`,
    jobs.failed > jobs.skipped && `${jobs.failed - jobs.skipped} failed`,
    best && primary && `best ${primary.name} ${estimateText(best, primary.name, baseline)}`,
    spend.usd > 0 && formatUsd(spend.usd),
    perMinute > 0 && (perMinute >= 60 ? `${(perMinute / 60).toFixed(1)} jobs/s` : `${perMinute.toFixed(1)} jobs/min`),
    state === "running" &&
      perMinute > 0 &&
      minutesLeft > 0 &&
      `${status.generations.length > 0 ? "at most" : "about"} ${formatDuration(Math.max(1000, minutesLeft * 60_000))} left`,
    (state === "paused" || state === "stopping") && state,
  ]
    .filter(Boolean)
    .join(" · ");
}
