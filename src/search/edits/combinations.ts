import { highest } from "../arrays";
import type { FollowUpTurn } from "../operators/operator";
import { traitsOf } from "../operators/traits";
import type { CandidateFact } from "../standings/facts";
import type { Model } from "../standings/model";
import type { Standing, Standings } from "../standings/standings";
import type { Plan } from "../trial";
import { Obstacles } from "./obstacles";

/** Under noise, a combination that disappoints is held against its edits only after this many measurements. */
const MEASUREMENTS_TO_BLAME = 3;

/** The edits that a job may combine, and what is known of combining them. */
export class Combinations {
  readonly model: Model;
  readonly obstacles: Obstacles;
  private readonly usable: ReadonlySet<number>;
  private readonly tried = new Set<string>();
  private readonly holders = new Map<string, CandidateFact>();

  /** Null while there is nothing to combine. An island keeps to its own edits until the run is ending. */
  static of({ standings, plans, island, allowance }: FollowUpTurn): Combinations | null {
    const isLocal = (job: number | null): boolean =>
      job === null || allowance.isEnding || plans[job]?.island === island.id;
    const edits = standings.edits.filter(({ job, commit }) => {
      const standing = standings.of(commit);
      return isLocal(job) && standing && hasRun(standing) && !standings.faultOf(job);
    });
    if (edits.length < 2) return null;
    const bases = [...standings.all()].filter(({ fact }) => isLocal(fact.job) && standings.candidate(fact.commit));
    return new Combinations(
      standings,
      plans,
      edits.map(({ job }) => job),
      bases.map(({ fact }) => fact),
    );
  }

  private constructor(
    private readonly standings: Standings,
    plans: readonly Plan[],
    readonly edits: readonly number[],
    /** The candidates that a job may start from, or be measured beside. */
    readonly bases: readonly CandidateFact[],
  ) {
    this.model = standings.model();
    this.usable = new Set(edits);
    // Of several candidates with the same edits, the earliest counts.
    for (const fact of bases.toReversed()) this.holders.set(keyOf(fact.edits, fact.tuning), fact);
    const all = [...standings.all()];
    for (const { fact } of all) this.tried.add(keyOf(fact.edits, fact.tuning));
    for (const plan of plans) {
      if (plan.variation.kind !== "graft") continue;
      this.tried.add(keyOf(editsAfter(standings, plan), plan.variation.tuning ?? standings.factOf(plan.base).tuning));
    }

    const isFailedGraft = (standing: Standing): boolean => {
      const { job, commit, tree } = standing.fact;
      const plan = plans[job ?? -1];
      if (!plan || traitsOf(plan).role !== "graft" || standings.withTree(tree) !== standing) return false;
      if (!hasRun(standing)) return true;
      const isSure = !standings.isNoisy || this.model.evidenceOf(commit).count >= MEASUREMENTS_TO_BLAME;
      return isSure && this.model.disappoints(commit);
    };
    const basesOfEdits = new Map(standings.edits.map(({ job, base }) => [job, base]));
    const failed = new Set(all.filter(isFailedGraft));
    this.obstacles = new Obstacles({
      clashes: standings.clashes,
      mends: standings.mends(),
      worked: all.filter((standing) => hasRun(standing) && !failed.has(standing)).map(({ fact }) => fact.edits),
      failed: [...failed].map(({ fact }) => fact.edits),
      ancestorsOf: (edit) => standings.of(basesOfEdits.get(edit) ?? "")?.fact.edits ?? [],
    });
  }

  wasTried(edits: ReadonlySet<number>, tuning: number | null): boolean {
    return this.tried.has(keyOf([...edits], tuning));
  }

  /** The candidate that is this combination. */
  holderOf(edits: ReadonlySet<number>, tuning: number | null): CandidateFact | undefined {
    return this.holders.get(keyOf([...edits], tuning));
  }

  /** The ways to add an edit to a combination or take it out, as far as the edits are this job's to change. */
  stepsFrom(edits: ReadonlySet<number>, edit: number): Set<number>[] {
    const { obstacles, model, usable } = this;
    const toggled = obstacles.toggled(edits, edit);
    const detours = edits.has(edit) ? [] : obstacles.detoursFor(edit, toggled, model.balanced.worthOf);
    return [toggled, ...detours].filter((step) => [...step].every((one) => usable.has(one) || edits.has(one)));
  }

  /** The job that makes a combination, from the candidate that already holds most of it and nothing else. */
  graftOf(edits: ReadonlySet<number>, tuning: number | null): Pick<Plan, "base" | "variation"> {
    const parts = this.bases.filter((fact) => fact.tuning === tuning && fact.edits.every((edit) => edits.has(edit)));
    const base = highest(parts, (fact) => fact.edits.length) ?? this.standings.factOf(this.standings.root.commit);
    const added = [...edits].filter((edit) => !base.edits.includes(edit)).sort((a, b) => a - b);
    return {
      base: base.commit,
      variation: { kind: "graft", edits: added, tuning: base.tuning === tuning ? null : tuning },
    };
  }
}

/** The edits that a job's commit should hold, an agent's new one aside. */
export function editsAfter(standings: Standings, plan: Plan): number[] {
  return [...standings.factOf(plan.base).edits, ...traitsOf(plan).edits];
}

/** It passed its checks and gave every metric, even if one breaks a constraint. */
export function hasRun({ measured, rejection }: Standing): boolean {
  return measured !== null && (rejection === null || rejection.reason === "constraint");
}

function keyOf(edits: readonly number[], tuning: number | null): string {
  return `${tuning} ${edits.toSorted((a, b) => a - b)}`;
}
