// From a search's results to a branch. Each step looks at the stored facts first, so a second call goes on where the
// first one stopped.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Optimized, type ProofOptions, ProofStopped, UserError, type Verification } from "../../contract";
import { requireStarted, treeOf } from "../../git";
import { whileAwake } from "../../host";
import { changesText, outcomeText, shortHash, VERDICTS, verdictLabel, warningsOf } from "../../present";
import { shrinkCommit, verifyCommits } from "../../proof";
import { at } from "../../search";
import { forgetDetached } from "../../store";
import { type Description, type ExperimentWatch, suspicionOf, writeReport } from "../../views";
import { branchByEdits } from "./branch";
import { describeChange, wholeChange } from "./describe";
import { type FinishOptions, mendRefuted } from "./mend";

/** Each further leader is one more chance for noise to pass as a gain, and costs a verification. */
const MAX_LEADERS = 10;
/** Each takes two calls beyond the search's: its own, and a new challenge. Giving up may lose the whole gain. */
const MAX_MENDS = 4;
const GO_ON = "Run the same command again to go on from there.";

/** Verifies the best candidate, and mends it or takes the next while one is refuted. Then shrinks and hands over. */
export function finishExperiment(watch: ExperimentWatch, options: FinishOptions): Promise<Optimized> {
  return whileAwake(() => finish(watch, options));
}

async function finish(watch: ExperimentWatch, options: FinishOptions): Promise<Optimized> {
  const { experiment } = watch;
  forgetDetached(experiment);
  await watch.refresh();
  requireStarted(experiment, watch.standings());
  const verification = await proveBest(watch, options).catch((error: unknown) => {
    throw error instanceof ProofStopped ? new ProofStopped(error.problem, GO_ON) : error;
  });
  const { stateDir, top } = experiment.workspace;
  if (!verification || !isGain(verification)) {
    const report = join(stateDir, "report.md");
    const details = verification && (await writeReport(watch, verification.commit)).markdown;
    await writeFile(report, `${[outcomeText({ branch: null, verification }), details].filter(Boolean).join("\n\n")}\n`);
    const verdict = verification?.verdict ?? "no-difference";
    return { verdict, commit: null, branch: null, report, subjects: [], verification, suspicion: null };
  }
  let described: Promise<Description | null> | undefined;
  const describe = (): Promise<Description | null> =>
    (described ??= describeChange(watch, wholeChange(watch, verification.commit), options));
  const { branch, commit, subjects, isNew } = await branchByEdits(watch, verification, describe, options);
  const report = join(stateDir, `report-${shortHash(verification.commit)}.md`);
  if (isNew || !existsSync(report)) {
    options.onProgress?.("Writing the report");
    const description = await describe();
    // On top of a HEAD that is not the root, the branch has other files than those that were measured.
    const isSame = (await treeOf(top, commit)) === (await treeOf(top, verification.commit));
    const { markdown } = await writeReport(watch, isSame ? commit : verification.commit, description);
    await writeFile(report, `${markdown}\n`);
  }
  const suspicion = suspicionOf(watch, verification.commit);
  return { verdict: verification.verdict, commit, branch, report, subjects, verification, suspicion };
}

function isGain({ verdict }: Verification): boolean {
  return VERDICTS[verdict].isGain;
}

/** The verification of the commit to hand over, or else of the last one that was refuted. */
async function proveBest(watch: ExperimentWatch, options: FinishOptions): Promise<Verification | null> {
  const { top } = watch.experiment.workspace;
  let refuted: Verification | null = null;
  for (let tried = 0, mends = 0; tried < MAX_LEADERS + mends; tried++) {
    while (mends < MAX_MENDS && (await mendRefuted(watch, options))) mends++;
    const { best, root } = watch.status();
    if (!best || best.commit === root) break;
    const whole = await verified(watch, best.commit, options);
    if (!isGain(whole)) {
      refuted = whole;
      continue;
    }
    const shrunk = await shrunkFormOf(watch, best.commit, options);
    if (shrunk === null) return whole;
    const small = await verified(watch, shrunk, options);
    // The same files with two verdicts have proven nothing.
    if (isGain(small) || (await treeOf(top, shrunk)) === (await treeOf(top, best.commit))) return small;
    // A challenger may have found fault with an edit that both hold.
    if (watch.standings()?.candidate(best.commit)) return whole;
    refuted = small;
  }
  const earlier = watch.status().passedOver.flatMap(({ commit }) => watch.verification(commit) ?? []);
  return refuted ?? earlier.findLast((verification) => !isGain(verification)) ?? null;
}

/** A commit is verified once: repeating until the answer pleases would void the confidence. */
async function verified(watch: ExperimentWatch, commit: string, options: ProofOptions): Promise<Verification> {
  const known = watch.verification(commit);
  if (known) return known;
  const verification = at(await verifyCommits(watch, [commit], options), 0);
  await watch.refresh();
  const evidence = verification.detail?.split("\n", 1)[0] ?? changesText(verification);
  options.onProgress?.(
    `${shortHash(commit)}, ${verdictLabel(verification.verdict, warningsOf(verification))}: ${evidence}`,
  );
  return verification;
}

/** Null when shrinking, which measures less closely than `verify`, cannot see the gain. */
async function shrunkFormOf(watch: ExperimentWatch, commit: string, options: ProofOptions): Promise<string | null> {
  // One without a verdict may be from a call that was stopped. Shrinking again reuses its measurements.
  const known = watch.status().shrunk.find(({ original, verdict }) => original === commit && verdict !== null);
  if (known) return known.commit;
  try {
    const shrunk = await shrinkCommit(watch, commit, options);
    if (shrunk.isStopped) throw new ProofStopped("Interrupted while shrinking.", GO_ON);
    await watch.refresh();
    return shrunk.commit;
  } catch (error) {
    if (error instanceof UserError && error.code === "no-gain") return null;
    throw error;
  }
}
