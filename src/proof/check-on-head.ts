// A candidate was judged on the root. Merged with what the user has committed since, it is other code.
import { type Experiment, type ProofOptions, UserError } from "../contract";
import { CommitFailed, type TrialCheckout, withTrialCheckout } from "../evaluation";
import { formatValue } from "../present";
import { dominates, judgeMeasurement, type Measurement, metricOf, toScores } from "../search";

export interface Mix {
  readonly head: string;
  /** The candidate's change on top of `head`. */
  readonly commit: string;
  readonly isNoisy: boolean;
}

const REMEDY =
  'Start a new experiment from HEAD, under a new "name". To take the change as it is and mend it yourself, pass --no-check.';

/**
 * Throws unless the mix passes the evaluator and its constraints. Under a deterministic evaluator it must also be no
 * worse than HEAD; under noise, one measurement of each could not tell.
 */
export function checkOnHead(experiment: Experiment, mix: Mix, options: ProofOptions): Promise<void> {
  const { search, evaluator } = experiment.config;
  return withTrialCheckout(experiment, options, 0, async (checkout) => {
    options.onProgress?.("HEAD is not the root, so the change is checked on top of it");
    const isMeasured = evaluator.command !== undefined;
    const mixed = await evaluate(checkout, mix.commit, isMeasured);
    const failure =
      mixed instanceof CommitFailed ? mixed.failure : mixed && judgeMeasurement({ ...search, measures: null }, mixed);
    if (!failure && (mix.isNoisy || !isMeasured)) return;

    options.onProgress?.("Evaluating HEAD without the change");
    const plain = await evaluate(checkout, mix.head, isMeasured);
    if (failure) {
      const who =
        plain instanceof CommitFailed ? "HEAD fails with and without the change" : "The change fails on top of HEAD";
      throw new UserError(
        `${who} (${failure.reason}), so nothing was changed: ${failure.detail}`,
        REMEDY,
        "fails-on-head",
      );
    }
    if (!plain || !mixed || plain instanceof CommitFailed || mixed instanceof CommitFailed) return;
    const scoresOf = ({ metrics }: Measurement): readonly number[] => toScores(search.objectives, metrics);
    if (!dominates(scoresOf(plain), scoresOf(mixed), search.archive.epsilon)) return;
    const values = search.objectives.map(({ name }) => {
      const [before, after] = [plain, mixed].map(({ metrics }) => formatValue(metricOf(metrics, name) ?? Number.NaN));
      return `${name} goes from ${before} to ${after}`;
    });
    throw new UserError(
      `The change makes HEAD worse, so nothing was changed: ${values.join(", ")}.`,
      REMEDY,
      "fails-on-head",
    );
  });
}

async function evaluate(
  checkout: TrialCheckout,
  commit: string,
  isMeasured: boolean,
): Promise<Measurement | CommitFailed | null> {
  try {
    await checkout.prepare(commit);
    return isMeasured ? await checkout.measure() : null;
  } catch (error) {
    if (error instanceof CommitFailed) return error;
    throw error;
  }
}
