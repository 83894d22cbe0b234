// Why the root could not be measured, which is the first error that most new users meet.
import { type Config, type ConfigPlace, type Failure, SCREEN_FAILED, UserError } from "../contract";
import { namePaths, shortHash } from "../present";
import { type Measurement, metricOf } from "../search";

const CORRECT_NAME = "Correct the name in the config, or make the evaluator report it.";
const SEE_LOG = "`loreley logs baseline` shows its whole output.";

/** `uncommitted` are the evaluator's programs that are new or edited in the user's checkout. */
export function rootError(
  config: Config,
  root: string,
  { failure, measurement }: { readonly failure: Failure | null; readonly measurement: Measurement | null },
  uncommitted: readonly string[],
): UserError {
  const failed = `The root ${shortHash(root)} could not be evaluated (${failure?.reason})`;
  // A failed check may also be a failed set-up.
  const key = failure?.reason === "check-failed" ? ["evaluator"] : ["evaluator", "command"];
  if (uncommitted.length > 0) {
    return new UserError(
      `${failed}, and what the evaluator runs is not committed: ${namePaths(uncommitted)}.`,
      `Commit it, since the evaluator runs in a fresh checkout of the root. ${SEE_LOG}`,
      "evaluation-failed",
      { key },
    );
  }
  // The frames of a stack trace would push the cause out of a notification, and the log keeps them.
  const problem = `${failed}: ${failure?.detail.replace(/\n[ \t]+at .*/g, "")}`;
  const misfit = measurement && findMisfit(config, measurement);
  if (misfit) return new UserError(problem, misfit.remedy, "evaluation-failed", { key: misfit.key });
  if (failure?.detail.startsWith(SCREEN_FAILED)) {
    const remedy = `Make the screen succeed and report every objective, or remove it. ${SEE_LOG}`;
    return new UserError(problem, remedy, "evaluation-failed", { key: ["evaluator", "screen"] });
  }
  if (failure?.reason === "missing-metric") {
    const index = config.search.objectives.findIndex(({ name }) => failure.detail.includes(`no metric "${name}"`));
    return new UserError(problem, CORRECT_NAME, "evaluation-failed", { key: ["objectives", index, "name"] });
  }
  const remedy = `The evaluator runs in a fresh checkout of the root, so commit what it needs, or list ignored files in "evaluator.copy". ${SEE_LOG}`;
  return new UserError(problem, remedy, "evaluation-failed", { key });
}

/** The key of the config that disagrees with what the evaluator reported. */
function findMisfit(
  { search }: Config,
  { metrics, nonFinite, directions }: Measurement,
): { key: ConfigPlace["key"]; remedy: string } | undefined {
  const named = [
    ...search.objectives.map(({ name }, index) => ({ name, key: ["objectives", index, "name"] })),
    ...search.constraints.map(({ name }, index) => ({ name, key: ["constraints", index, "name"] })),
    ...(search.measures ?? []).map(({ name }, index) => ({ name, key: ["behavior", "measures", index, "name"] })),
  ];
  const missing = named.find(({ name }) => metricOf(metrics, name) === undefined);
  if (missing && nonFinite.includes(missing.name)) {
    return { key: ["evaluator", "command"], remedy: `Make the evaluator report a number for it. ${SEE_LOG}` };
  }
  if (missing) return { key: missing.key, remedy: CORRECT_NAME };
  const opposed = search.objectives.findIndex(
    ({ name, direction }) => Object.hasOwn(directions, name) && directions[name] !== direction,
  );
  if (opposed === -1) return undefined;
  return {
    key: ["objectives", opposed, "direction"],
    remedy: "Correct the direction in the config, or in the evaluator.",
  };
}
