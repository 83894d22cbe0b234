import { caseOf, type Diagnosis, type Noise, type RunEstimate } from "../contract";
import { countOf, formatDuration, formatValue } from "./format";

const LABEL_WIDTH = 9;
const MAX_METRICS_LISTED = 12;

export function diagnosisText({ ok, findings, passed, metrics, units, noise, estimate }: Diagnosis): string {
  const facts = [
    ...passed.map((text) => labelled("ok", text)),
    ...(Object.keys(metrics).length > 0 ? [labelled("metrics", metricsText(metrics, units))] : []),
    ...Object.entries(noise).map(([name, ofObjective]) => labelled("noise", noiseText(name, ofObjective))),
    ...(estimate ? [labelled("time", estimateText(estimate))] : []),
  ];
  const errors = findings.filter(({ level }) => level === "error").length;
  const counts = `${countOf(errors, "error")}, ${countOf(findings.length - errors, "warning")}`;
  return [
    facts.join("\n"),
    ...findings.map(({ level, problem, remedy }) => `${labelled(level, problem)}\n${labelled("remedy", remedy)}`),
    `${ok ? "Ready to run" : "Not ready to run"}: ${counts}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function labelled(label: string, text: string): string {
  return label.padEnd(LABEL_WIDTH) + text.replaceAll("\n", `\n${" ".repeat(LABEL_WIDTH)}`);
}

function metricsText(metrics: Diagnosis["metrics"], units: Diagnosis["units"]): string {
  const unitOf = new Map(Object.entries(units));
  const lines = Object.entries(metrics).map(([name, value]) =>
    `${name} = ${formatValue(value)} ${unitOf.get(name) ?? ""}`.trimEnd(),
  );
  const more =
    lines.length > MAX_METRICS_LISTED ? [`and ${lines.length - MAX_METRICS_LISTED} more; --json lists all`] : [];
  // Cases mostly come from a tool that runs for a fixed time, whose totals are refused as objectives.
  const offer = Object.keys(metrics).some((name) => caseOf(name) !== null)
    ? "Any of these but wall_ms makes an objective or a constraint; so does peak_rss_mb. For speed, take bench_ms."
    : "Any of these can be an objective or a constraint; so can cpu_ms, peak_rss_mb and instructions.";
  return [...lines.slice(0, MAX_METRICS_LISTED), ...more, offer].join("\n");
}

export function noiseText(name: string, noise: Noise): string {
  const value = `${name} is ${formatValue(noise.median)}`;
  if (noise.deviation === 0) return `${value} every time, so any gain can be detected.`;
  const gain = shareText(noise.detectableGain, noise);
  return `${value} ± ${shareText(noise.deviation, noise)}; the smallest gain that verify can detect is about ${gain}.`;
}

function estimateText({ jobs, processes, evaluationMs, totalMs, hasAgents }: RunEstimate): string {
  const run = `${countOf(jobs, "job")}, ${processes} at a time, take about ${formatDuration(totalMs)}`;
  return `One evaluation takes ${formatDuration(evaluationMs)}. ${run}${hasAgents ? ", plus the agents' own time" : ""}.`;
}

/** An amount as a share of the median, such as "2.1%"; the plain amount when the median is 0. */
export function shareText(amount: number, { median }: Noise): string {
  return median === 0 ? formatValue(amount) : `${Number(((100 * amount) / Math.abs(median)).toPrecision(2))}%`;
}
