// Makes a damaged experiment readable, from what is whole in its home and in its copy.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Experiment, type Repair, UserError } from "../../contract";
import { seal } from "../database/checksum";
import { type Disk, folderDisk, replaceFile } from "../disk";
import { listSegments, newSegmentName, SNAPSHOT_FILE } from "../files";
import { encodeEntry, scanEntries } from "../journal";
import { lockArms, lockExperiment } from "../lock/holding";
import { listSegments as listOutcomeSegments, readSegment } from "../outcomes/entries";
import { emptyPool } from "../outcomes/journal";
import { loadState } from "../reader";
import { adoptCopy, datedName, isReadable, isResultFile } from "./adopt";
import { type Part, updateCopy } from "./copy";

const entrySchema = z.looseObject({ sequence: z.number(), changes: z.array(z.looseObject({ kind: z.string() })) });

export async function repairExperiment(experiment: Experiment): Promise<Repair> {
  const { workspace } = experiment;
  const keptIn = join(workspace.stateDir, datedName("damaged"));
  let repair: Repair = { keptIn: null, lostResults: 0, lostOutcomeEntries: 0, mayHoldWrongValue: false };
  for (const part of ["", "arms"] satisfies Part[]) {
    const [home, copy] = [folderDisk(join(workspace.stateDir, part)), folderDisk(join(workspace.copyDir, part))];
    if (await isReadable(home.location, part)) continue;
    const lock = await (part === "arms" ? lockArms(experiment) : lockExperiment(experiment, "edit"));
    try {
      mkdirSync(keptIn, { recursive: true });
      for (const name of home.list().filter(isResultFile)) copyFileSync(join(home.location, name), join(keptIn, name));
      await adoptCopy(workspace, part);
      repair = { ...repair, keptIn, ...(await (part === "arms" ? mendOutcomes(home, copy) : mendResults(home, copy))) };
      await updateCopy(workspace, part);
    } finally {
      lock.release();
    }
  }
  return repair;
}

/** Takes a whole database, and after it every journal entry up to the first that neither folder has. */
export async function mendResults(home: Disk, copy: Disk): Promise<Partial<Repair>> {
  const entries = new Map<number, z.infer<typeof entrySchema>>();
  for (const disk of [copy, home]) {
    for (const { name } of listSegments(disk)) {
      for (const entry of z.array(entrySchema).parse(scanEntries(disk.read(name)).entries))
        entries.set(entry.sequence, entry);
    }
  }
  const { bytes, sequence, mayHoldWrongValue } = await chooseDatabase(home, copy, entries.has(1));
  const kept = [];
  while (entries.has(sequence + 1 + kept.length)) kept.push(entries.get(sequence + 1 + kept.length));
  const lost = [...entries.values()].filter((entry) => entry.sequence > sequence + kept.length);

  const segments = listSegments(home);
  if (kept.length > 0) await replaceFile(home, newSegmentName(sequence + 1), Buffer.concat(kept.map(encodeEntry)));
  for (const { name } of segments) home.remove(name);
  if (bytes) await replaceFile(home, SNAPSHOT_FILE, bytes);
  else home.remove(SNAPSHOT_FILE);
  const lostResults = lost.flatMap(({ changes }) => changes).filter(({ kind }) => kind === "reported").length;
  return { lostResults, mayHoldWrongValue };
}

async function chooseDatabase(
  home: Disk,
  copy: Disk,
  hasWholeJournal: boolean,
): Promise<{ bytes: Buffer | null; sequence: number; mayHoldWrongValue: boolean }> {
  const stored = [home, copy].flatMap((disk) => disk.read(SNAPSHOT_FILE) ?? []);
  const choices = [
    ...[...stored, ...(hasWholeJournal ? [null] : [])].map((bytes) => ({ bytes, mayHoldWrongValue: false })),
    // The last resort is a database that fails its checksum, but whose rows all have their form.
    ...stored.map((bytes) => ({ bytes: seal(Buffer.from(bytes)), mayHoldWrongValue: true })),
  ];
  for (const choice of choices) {
    try {
      const alone = { ...home, list: () => [], read: () => choice.bytes && Buffer.from(choice.bytes) };
      const { database, state } = await loadState(alone, { forWriting: false });
      database.close();
      return { ...choice, sequence: state.sequence };
    } catch (error) {
      if (!(error instanceof UserError && error.code === "damaged")) throw error;
    }
  }
  throw new UserError(
    `Neither ${join(home.location, SNAPSHOT_FILE)} nor its copy can be read. The candidates' commits are still below refs/loreley/.`,
    `Put a backup in place of ${copy.location}, or start again with \`loreley clean\`.`,
    "damaged",
  );
}

/** Outcomes do not build on each other, so only an entry that is broken in both folders is lost. */
export async function mendOutcomes(home: Disk, copy: Disk): Promise<Partial<Repair>> {
  let lostOutcomeEntries = 0;
  let pool = emptyPool();
  for (const name of listOutcomeSegments(home)) {
    const [own, copied] = [home.read(name) ?? Buffer.alloc(0), copy.read(name) ?? Buffer.alloc(0)];
    const [alone, joined] = [scanEntries(own), scanEntries(Buffer.concat([copied, own.subarray(copied.length)]))];
    const { entries, brokenLines } = joined.entries.length > alone.entries.length ? joined : alone;
    // A segment begins with the pool, which is what the segment before it leads to.
    const lacksPool = entries.length === 0 || Array.isArray(entries[0]);
    await replaceFile(home, name, Buffer.concat([...(lacksPool ? [pool] : []), ...entries].map(encodeEntry)));
    lostOutcomeEntries += brokenLines;
    pool = readSegment(home, name, null)?.pool ?? pool;
  }
  return { lostOutcomeEntries };
}
