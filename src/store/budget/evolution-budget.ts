import type { Budget, Evolution } from "../../contract";

/** Each evolution gets the config's whole budget, so its limits are that budget plus what earlier ones used. */
export function evolutionBudget(budget: Budget, evolution: Evolution | null): Budget {
  if (!evolution) return budget;
  const minutes = budget.minutes === null ? null : Math.round((budget.minutes + evolution.minutesBefore) * 1e4) / 1e4;
  return { ...budget, jobs: budget.jobs + evolution.jobsBefore, minutes };
}
