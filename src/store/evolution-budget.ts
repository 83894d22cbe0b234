import type { Budget, Evolution } from "../contract";

/** The totals at which the current evolution ends: what came before it, and the config's budget once more. */
export function evolutionBudget(budget: Budget, evolution: Evolution | null): Budget {
  if (!evolution) return budget;
  const minutes = budget.minutes === null ? null : Math.round((budget.minutes + evolution.minutesBefore) * 1e4) / 1e4;
  return { ...budget, jobs: budget.jobs + evolution.jobsBefore, minutes };
}
