import type { Question } from "../strategy";
import type { Outcome, Plan } from "../trial";
import { traitsOf } from "./traits";

/** Under noise a job measures its own commit and a reference, so three jobs are six measurements. */
const JOBS_PER_CALL = { noisy: 3, exact: 2.5 };
/** The root's three measurements, in jobs. */
const BASELINE_JOBS = 2;
const GENE_JOBS_PER_FOLLOW_UP = 3;
/** A graft that conflicts or fails its check measures nothing, but must not go on for ever either. */
const MAX_FOLLOW_UPS_PER_VARIATION = 4;
/** Under noise, a run that its budget of jobs ends gives this last share of them to follow-ups. */
const LAST_SHARE = 0.2;
/** These are kept for the combination of all that the run has found. */
const CLOSING_JOBS = 2;
/** After the last call, so few jobs are open at once that each is planned with nearly all results in. */
const MAX_OPEN_SETTLING_JOBS = 3;

/** How much room there is for jobs that follow up on what was found. */
export interface Allowance {
  /** How many more of them may be planned now. */
  readonly jobs: number;
  /** Of those, the ones that nothing later in the run needs, and that may go to sharpening estimates. */
  readonly spareJobs: number;
  /** Few or no variations are still to come, so what is left to do is to settle on a result. */
  readonly isEnding: boolean;
}

/** Counts the jobs, and keeps follow-ups in proportion to the variations that they follow. */
export class Spending {
  private calls = 0;
  private geneJobs = 0;
  private followUps = 0;
  /** The calls and follow-ups that have measured, or still may. */
  private measuring = 0;

  notePlanned(plan: Plan): void {
    const { role, agent } = traitsOf(plan);
    if (role === "challenge") return;
    if (agent !== null || role === "addition") this.calls++;
    else if (role === "variation") this.geneJobs++;
    else this.followUps++;
    if (!isGeneJob(plan)) this.measuring++;
  }

  noteOutcome(plan: Plan, outcome: Outcome): void {
    const hasMeasured = outcome.valid || [null, "constraint", "screened-out", "duplicate"].includes(outcome.reason);
    if (hasMeasured || isGeneJob(plan) || traitsOf(plan).role === "challenge") return;
    // After a failure the root may be measured once, to see whether the machine is at fault.
    this.measuring -= outcome.reason === "conflict" ? 1 : 0.5;
  }

  allowance(question: Question, isNoisy: boolean, open: readonly Plan[]): Allowance {
    const { ordinal, finishing, jobsLeft = Infinity, callsLeft = 0 } = question;
    const { calls, geneJobs, followUps, measuring } = this;
    const earned = calls * JOBS_PER_CALL[isNoisy ? "noisy" : "exact"] + geneJobs / GENE_JOBS_PER_FOLLOW_UP;
    const jobs = Math.floor(
      Math.min(
        earned - measuring - (isNoisy && calls > 0 ? BASELINE_JOBS : 0),
        MAX_FOLLOW_UPS_PER_VARIATION * (calls + geneJobs) - followUps,
        jobsLeft,
      ),
    );
    const isEnding = finishing || jobsLeft <= Math.max(1, isNoisy ? LAST_SHARE * (ordinal + jobsLeft) : 0);
    // A measurement tells of every edit that exists by then, so most are best taken late.
    if (!isEnding) return { jobs, spareJobs: Math.min(jobs - calls, jobsLeft - 2 * callsLeft), isEnding };
    const mustWait = finishing && (open.length >= MAX_OPEN_SETTLING_JOBS || open.some((plan) => traitsOf(plan).agent));
    return { jobs, spareJobs: mustWait ? 0 : jobs - CLOSING_JOBS, isEnding };
  }
}

function isGeneJob(plan: Plan): boolean {
  return traitsOf(plan).genome !== null;
}
