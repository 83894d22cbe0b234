import type { Spend } from "../../contract";
import { traitsOf } from "../../search";
import type { State } from "../state";

export function spendOf({ jobs, header: { run } }: State): Spend {
  const spend = {
    agentCalls: 0,
    minutes: (run?.activeMs ?? 0) / 60_000,
    usd: run?.setbackUsd ?? 0,
    unpricedCalls: 0,
    inputTokens: 0,
    outputTokens: 0,
  };
  for (const { plan, result } of jobs) {
    if (traitsOf(plan).agent === null) continue;
    spend.agentCalls++;
    spend.usd += result?.usage?.usd ?? 0;
    spend.inputTokens += result?.usage?.inputTokens ?? 0;
    spend.outputTokens += result?.usage?.outputTokens ?? 0;
    if (result && result.failure?.reason !== "agent-failed" && (result.usage?.usd ?? null) === null)
      spend.unpricedCalls++;
  }
  return spend;
}
