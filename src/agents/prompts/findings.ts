// What a prompt says of the search so far: where the job starts, the notebook, and other jobs' edits.

import type { Briefing, Config, NotebookEntry } from "../../contract";
import { clip, entryOutcome, formatGain, formatMagnitude, formatValue, hotShareText } from "../../present";
import { metricOf } from "../../search";
import { cutAtHunks } from "./diffs";
import { fenced } from "./fenced";

/** In characters. */
const LIMITS = { metrics: 1000, evaluatorSummary: 2000, hotSpots: 2000, notebook: 9000, entry: 800 };

export interface Findings {
  readonly config: Config;
  readonly briefing: Briefing;
  /** The edits that the base holds. */
  readonly held: readonly number[];
  /** Each of the briefing's `shown`, with its own diff. */
  readonly shown: readonly { readonly job: number; readonly isMigrant: boolean; readonly diff: string }[];
}

export function startingPoint({ config: { search }, briefing: { base, baseline, noise }, held }: Findings): string[] {
  const names = new Set([...search.objectives, ...search.constraints].map(({ name }) => name));
  const figures = [...names].flatMap((name) => {
    const [value, before] = [metricOf(base.metrics, name), metricOf(baseline, name)];
    if (value === undefined) return [];
    const isChanged = before !== undefined && (held.length > 0 || before !== value);
    const gain = isChanged ? ` (${formatGain(value, before, metricOf(base.margins, name) ?? 0)} on the original)` : "";
    const share = metricOf(noise, name);
    const doubt = share ? `; one comparison strays by up to ${formatMagnitude(share, 1)} by chance` : "";
    return [`- ${name} = ${Number.isInteger(value) ? value : formatValue(value)}${gain}${doubt}`];
  });
  return [
    clip(figures.join("\n"), LIMITS.metrics),
    base.evaluatorSummary ? `The evaluator said:\n${fenced(clip(base.evaluatorSummary, LIMITS.evaluatorSummary))}` : "",
  ];
}

export function whereTimeGoes({ briefing: { profile } }: Findings): string[] {
  if (!profile) return [];
  const caveat = profile.isOfBase ? "" : "This is from before the latest edits in your code.";
  if (profile.text !== null) return [caveat, fenced(profile.text)];
  const rows = profile.hotSpots.map(
    ({ name, file, line, share }) => `- ${hotShareText(share)} ${name}, ${file}:${line}`,
  );
  const head = "Shares of the time in the editable code.";
  return [caveat, clip([head, ...rows].join("\n"), LIMITS.hotSpots)];
}

/** As many whole entries as fit, in the briefing's order of importance. */
export function notebook({ briefing, held }: Findings): string[] {
  const groups = new Map<string, string[]>(Object.values(HEADINGS).map((heading) => [heading, []]));
  let room = LIMITS.notebook;
  for (const entry of briefing.notebook) {
    const line = `- ${describe(entry, briefing)}`;
    room -= line.length + 1;
    if (room < 0) break;
    groups.get(headingOf(entry, held))?.push(line);
  }
  return [...groups].flatMap(([heading, lines]) => (lines.length > 0 ? [[heading, ...lines].join("\n")] : []));
}

/** A short diff leaves the rest of its share to the longer ones. */
export function shownEdits({ briefing, shown }: Findings, maxChars: number): string[] {
  const texts = new Map<number, string>();
  let room = maxChars;
  for (const [index, { job, isMigrant, diff }] of shown.toSorted((a, b) => a.diff.length - b.diff.length).entries()) {
    const entry = briefing.notebook.find((one) => one.job === job);
    if (!entry) continue;
    const title = `### ${describe({ ...entry, places: [], dropped: null }, briefing)}${isMigrant ? " (from another island)" : ""}`;
    const text = `${title}\n${fenced(cutAtHunks(diff, entry.idea, room / (shown.length - index) - title.length), "diff")}`;
    room -= text.length;
    texts.set(job, text);
  }
  return shown.flatMap(({ job }) => texts.get(job) ?? []);
}

const HEADINGS = {
  struckOut: "The user has ruled these out. Do not try them in any form:",
  held: "In your code already:",
  gains: "Gains that your code lacks. The search can add them by itself, so do not make them again:",
  rest: "Tried without a sure gain. Repeat one only if you know what to do differently:",
  running: "Other agents are trying these right now:",
};

function headingOf({ job, state, gains }: NotebookEntry, held: readonly number[]): string {
  if (state === "struck-out") return HEADINGS.struckOut;
  if (state === "running") return HEADINGS.running;
  return held.includes(job) ? HEADINGS.held : gains ? HEADINGS.gains : HEADINGS.rest;
}

function describe(entry: NotebookEntry, { baseline }: Briefing): string {
  const { job, idea, places, state } = entry;
  const where = places.length > 0 ? ` [${places.join(", ")}]` : "";
  const outcome = state === "running" || state === "struck-out" ? "" : `: ${entryOutcome(entry, baseline)}`;
  return clip(`#${job} ${idea}${where}${outcome}`, LIMITS.entry);
}
