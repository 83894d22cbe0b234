import { type ProofOptions, ProofStopped, UserError, type Verification } from "../../contract";
import { countOf, shortHash } from "../../present";
import {
  at,
  DEFAULT_MAX_ROUNDS,
  type Design,
  fewestRounds,
  planLooks,
  ROOT_ORDINAL,
  type Standings,
} from "../../search";
import { type ReadExperiment, requireComparable } from "../comparable";
import { CANDIDATES_AT_ONCE, Verifier } from "./verifier";

export const MAX_ROUNDS = 500;

export class VerifyStopped extends ProofStopped {
  constructor(
    /** The verdicts that were reached, and stored. */
    readonly verifications: readonly Verification[],
    unfinished: readonly { readonly commit: string; readonly rounds: number }[],
  ) {
    const kept = [
      ...(verifications.length > 0 ? [countOf(verifications.length, "verdict")] : []),
      ...unfinished.map(({ commit, rounds }) => `${countOf(rounds, "round")} of ${shortHash(commit)}`),
    ];
    super(
      kept.length > 0 ? `Interrupted. Kept: ${kept.join(", ")}.` : "Interrupted.",
      unfinished.length > 0 ? "Verify again to go on from there." : "Verify again to start over.",
    );
  }
}

export interface VerifyOptions extends ProofOptions {
  /** The cap; fewer rounds are taken when they settle the question. */
  readonly maxRounds?: number | undefined;
  /** Under noise, exactly this many. */
  readonly rounds?: number | undefined;
}

/**
 * Measures each commit against the root, and stores each verdict as it is reached. No commits means the front's. When
 * it is stopped it throws `VerifyStopped`, and the next call goes on from the rounds that were measured.
 */
export async function verifyCommits(
  source: ReadExperiment,
  commits: readonly string[],
  options: VerifyOptions = {},
): Promise<Verification[]> {
  const { experiment } = source;
  const standings = await requireComparable(source);
  if (experiment.config.evaluator.records && experiment.config.evaluator.holdout === undefined) {
    throw new UserError(
      "Scores from records cannot be measured again: the same records give the same estimate, which proves nothing.",
      'Serve the candidate with `loreley serve` and compare its outcomes, or set "evaluator.holdout".',
      "bad-call",
    );
  }
  const chosen = commits.length > 0 ? [...new Set(commits)] : defaultCandidates(standings);
  const design = designFor(chosen.length * experiment.config.search.objectives.length, options);
  const verifier = new Verifier(source, standings, chosen, design, options);
  const reached = (): Verification[] => chosen.flatMap((commit) => verifier.verdicts.get(commit) ?? []);
  try {
    await verifier.run();
    return reached();
  } catch (error) {
    if (!options.signal?.aborted) throw error;
    const open = [...verifier.rounds].filter(([commit, { length }]) => length > 0 && !verifier.verdicts.has(commit));
    throw new VerifyStopped(
      reached(),
      open.map(([commit, { length }]) => ({ commit, rounds: length })),
    );
  }
}

/** Spread evenly along the front, from the best on the first objective to the other end. */
function defaultCandidates(standings: Standings): string[] {
  const commits = standings.front().flatMap(({ commit, ordinal }) => (ordinal === ROOT_ORDINAL ? [] : [commit]));
  if (commits.length === 0) {
    throw new UserError(
      "No candidate has beaten the root, so there is nothing to verify.",
      "Search on with `loreley run --max-jobs N`, or name a commit.",
      "no-gain",
    );
  }
  if (commits.length <= CANDIDATES_AT_ONCE) return commits;
  const step = (commits.length - 1) / (CANDIDATES_AT_ONCE - 1);
  return Array.from({ length: CANDIDATES_AT_ONCE }, (_, index) => at(commits, Math.round(index * step)));
}

export function designFor(comparisons: number, { rounds, maxRounds = DEFAULT_MAX_ROUNDS }: VerifyOptions): Design {
  const fewest = fewestRounds(comparisons);
  if ((rounds ?? maxRounds) < fewest) {
    throw new UserError(
      `${countOf(rounds ?? maxRounds, "round")} cannot tell a gain from noise in ${countOf(comparisons, "comparison")}.`,
      `Allow at least ${fewest}. A deterministic evaluator stops sooner.`,
      "bad-call",
    );
  }
  return rounds === undefined ? planLooks(comparisons, maxRounds) : planLooks(comparisons, rounds, 1);
}
