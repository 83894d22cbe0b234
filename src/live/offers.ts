// Turns an experiment's stored candidates into what the server may offer.

import { createHash } from "node:crypto";
import type { Config } from "../contract";
import { goalOf, knownMetricsOfArm, type Ranges } from "../records";
import { assuredScore, at, type GeneSpace, type Genome, genomeKey, isAllowed, type Standings } from "../search";
import type { Offer, State } from "../store";
import { genesByFile } from "../views";
import type { Policy } from "./arms";
import type { Field } from "./lineup";

const ARM_ID_LENGTH = 12;

export function toOffer(space: GeneSpace, { commit, genome }: { commit: string; genome: Genome }): Offer {
  // The genes are part of the name, since a rebuild may read other genes from the same commit.
  const id = createHash("sha256").update(commit).update(genomeKey(genome)).digest("hex").slice(0, ARM_ID_LENGTH);
  return { id, commit, genes: genesByFile(space, genome) ?? {} };
}

/** A gene that was added after the offer was made does not count against it. */
export function isOfferAllowed(space: GeneSpace, { genes }: Offer): boolean {
  return space.every((slot) => {
    const value = genes[slot.file]?.[slot.key];
    return value === undefined || isAllowed([slot], [value]);
  });
}

export function policyOf(
  config: Config,
  root: string | null,
  ranges: Ranges,
  limits: Pick<Policy, "maxArms" | "trialShare">,
): Policy {
  const { search, evaluator } = config;
  return {
    goal: goalOf(search, evaluator.records, ranges),
    root,
    maxArms: limits.maxArms,
    trialShare: limits.trialShare,
    knownMetrics: (arm) => knownMetricsOfArm(config, arm),
  };
}

/** Whether a check has refuted the candidate, or the present genes and rules exclude it. */
export function isBarred(standings: Standings, commit: string): boolean {
  return standings.refutationOf(commit) !== null || standings.exclusionOf(standings.of(commit)?.fact) !== null;
}

/** `config` is the present one, whose genes may differ from those of the stored results. */
export function fieldOf(config: Config, { jobs, header }: State, standings: Standings): Field {
  const { genes } = standings.settings;
  const front = standings.front().map(({ commit }) => commit);
  const unscored = new Set(
    jobs.flatMap(({ result }) => (result?.failure?.reason === "no-evidence" ? [result.commit] : [])),
  );
  const contenders = [...standings.all()]
    .flatMap(({ fact, measured }) => {
      const candidate = standings.candidate(fact.commit);
      if (!candidate && (!unscored.has(fact.commit) || isBarred(standings, fact.commit))) return [];
      const offer = toOffer(genes, fact);
      if (!isOfferAllowed(config.search.genes, offer)) return [];
      const evidence = measured?.evidence ?? { hasRun: candidate !== null, error: 0 };
      const score = candidate && assuredScore(at(candidate.scores, 0), evidence);
      const place = front.includes(fact.commit) ? front.indexOf(fact.commit) : front.length;
      return [{ offer, genome: fact.genome, score, hasRun: evidence.hasRun, place }];
    })
    .sort((a, b) => a.place - b.place || (b.score ?? -Number.MAX_VALUE) - (a.score ?? -Number.MAX_VALUE));

  const root = toOffer(genes, standings.root);
  // A root that breaks a constraint still runs today, so it stays until something that has run can take its place.
  const isNeeded = config.evaluator.records !== undefined && !contenders.some(({ hasRun }) => hasRun);
  const mayServeRoot =
    isOfferAllowed(config.search.genes, root) && (isNeeded || standings.candidate(root.commit) !== null);
  return { contenders, root: mayServeRoot ? root : null, trials: header.evolution?.trials ?? [] };
}
