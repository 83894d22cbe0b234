// The words for a whole change and for its commits, made from the edits that it still holds.
import { changesSubject, joinTitles } from "../../present";
import { type CandidateFact, type EditFact, type Standings, valueChanges } from "../../search";
import { DROPPED } from "../../store";
import type { ExperimentWatch } from "../watch";

/** A pull request's title and summary, as plain text. */
export interface Description {
  readonly title: string;
  readonly summary: string;
}

/** The candidate, be it from the search or shrunk. */
export function factOf({ state }: ExperimentWatch, commit: string): CandidateFact | undefined {
  return state.facts.candidates.findLast((fact) => fact.commit === commit);
}

/** In the order in which they were made. */
export function editsOf(standings: Standings, fact: CandidateFact | undefined): EditFact[] {
  return standings.edits.filter(({ job }) => fact?.edits.includes(job)).sort((a, b) => a.job - b.job);
}

/** Null when the search has changed no gene's value. */
export function tuningSubject({ settings, root }: Standings, fact: CandidateFact | undefined): string | null {
  const values = fact && fact.tuning !== null ? valueChanges(settings.genes, root.genome, fact.genome) : [];
  return values.length > 0 ? changesSubject(values) : null;
}

/** Null for a candidate without edits. */
export function editsTitle(standings: Standings, fact: CandidateFact | undefined): string | null {
  const titles = editsOf(standings, fact).map(({ title }) => title);
  return titles.length > 0 ? joinTitles(titles.concat(tuningSubject(standings, fact) ?? [])) : null;
}

/** An agent's summary starts with the line that became the title, and may end with one for later agents. */
export function reasonsOf({ title, reasons }: Pick<EditFact, "title" | "reasons">): string {
  const lines = (reasons ?? "").replace(DROPPED, "").split("\n");
  const titleLine = lines.findIndex((line) => line.includes(title));
  const isOnlyTitle = !/[\p{L}\p{N}]/u.test(
    lines[titleLine]?.replace(title, "").replace(/summary|subject/i, "") ?? "x",
  );
  return (isOnlyTitle ? lines.toSpliced(titleLine, 1) : lines).join("\n").trim();
}

/**
 * An agent's words for a commit message, where code hosts know no escapes. They must close no issue, mention nobody,
 * sign for nobody and skip no build, and a job's number means nothing to their reader.
 */
export function inertText(words: string): string {
  return words
    .replace(/^[\w-]+-by:.*$|^skip-checks:.*$/gim, "")
    .replace(/\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]/gi, "($1)")
    .replace(/\bjobs? #?\d+(?:(?:, | and )\d+)*/gi, "earlier work")
    .replace(/(?:#|\bGH-|\/(?:issues|pull|merge_requests)\/)(?=\d)|(?<!\w)@(?=\w)/gi, "$& ")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
