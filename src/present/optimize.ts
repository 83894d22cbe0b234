import type { Config, Optimized, OptimizePlan, RunEstimate } from "../contract";
import { labelled, noiseText } from "./diagnosis";
import { countOf, formatDuration, formatUsd, namePaths, shortHash } from "./format";
import { VERDICTS, verdictTitle } from "./verdicts";
import { changesText } from "./verification";

/** No agent tells its price or pace before it is called, so the plan shows a sum with these, and names them. */
const ASSUMED_CALL = { usd: 0.5, minutes: 3 };

export function planText(plan: OptimizePlan): string {
  return planRows(plan)
    .map(([label, text]) => labelled(label, text))
    .join("\n");
}

export function planRows({ experiment: { config }, diagnosis }: OptimizePlan): [label: string, text: string][] {
  const { setup, copy, keep, check, command } = config.evaluator;
  const aims = config.search.objectives.map(
    ({ name, direction }) => `${direction === "min" ? "lower" : "raise"} ${name}`,
  );
  const { estimate, noise, findings } = diagnosis;
  const rows: [string, string | null | undefined][] = [
    ["aim", aims.join(", ")],
    ["measure", command],
    ["check", check],
    ["set up", setup],
    ["copy", namePaths(copy)],
    ["keep", namePaths(keep)],
    ["protect", namePaths(config.protected)],
    ...Object.entries(noise).map(([name, of]): [string, string] => ["noise", noiseText(name, of)]),
    ["time", estimate && timeText(config, estimate)],
    ["cost", costText(config)],
    ...findings.map(({ level, problem, remedy }): [string, string] => [level, `${problem} ${remedy}`]),
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

function timeText({ budget, agentsAtOnce = Infinity }: Config, estimate: RunEstimate): string {
  const { totalMs, proofMs, processes, hasAgents } = estimate;
  const measuring = `About ${formatDuration(totalMs)} to evaluate candidates and ${formatDuration(proofMs)} to prove the best.`;
  if (!hasAgents || budget.agentCalls === null) return measuring;
  const minutes = Math.ceil(budget.agentCalls / Math.min(processes, agentsAtOnce)) * ASSUMED_CALL.minutes;
  return `${measuring}\nThe agent adds ${minutes} min if a call takes ${ASSUMED_CALL.minutes} min.`;
}

function costText({ agents, budget: { agentCalls, usd } }: Config): string {
  if (agents.length === 0 || agentCalls === null) return "None: no agent is called.";
  const calls = `${countOf(agentCalls, "call")} of the agent "${agents.map(({ name }) => name).join('" or "')}", and a few for the result`;
  if (usd !== null) return `${calls}. The search stops at ${formatUsd(usd)}.`;
  return `${calls}: ${formatUsd(agentCalls * ASSUMED_CALL.usd)} if a call costs ${formatUsd(ASSUMED_CALL.usd)}.`;
}

/** One or two sentences. */
export function outcomeText({ branch, verification }: Pick<Optimized, "branch" | "verification">): string {
  if (branch && verification) return `${verdictTitle(verification)}: ${changesText(verification)}.`;
  const why = verification
    ? `The last candidate tried, ${shortHash(verification.commit)}, ${VERDICTS[verification.verdict].finding}.`
    : "No candidate that passed the checks beat your code.";
  return `No gain was proven, so no branch was made. ${why}`;
}
