import type { Database } from "sql.js";
import { UserError } from "../../contract";

/** Marks the file as Loreley's: "LRLY". */
const APPLICATION_ID = 0x4c524c59;

/**
 * Step N takes a database from format N to format N + 1, so a new database runs them all. A released step never
 * changes. A crashed run leaves journal records behind, so a later format must go on reading every `Change` too.
 */
const MIGRATIONS: readonly string[] = [
  `PRAGMA application_id = ${APPLICATION_ID};
  CREATE TABLE journal_position (sequence INTEGER NOT NULL);
  INSERT INTO journal_position VALUES (0);
  CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE jobs (
    ordinal INTEGER PRIMARY KEY, plan TEXT NOT NULL, expiries INTEGER NOT NULL, result TEXT, verdict TEXT
  );
  CREATE TABLE leases (ordinal INTEGER PRIMARY KEY, lease TEXT NOT NULL);
  CREATE TABLE islands (id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, state TEXT NOT NULL);
  CREATE TABLE elites (
    island TEXT NOT NULL, cell INTEGER NOT NULL, commit_hash TEXT NOT NULL,
    ordinal INTEGER NOT NULL, scores TEXT NOT NULL, measures TEXT NOT NULL,
    PRIMARY KEY (island, cell, commit_hash), UNIQUE (island, commit_hash)
  );
  CREATE TABLE strategy (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE verifications (commit_hash TEXT PRIMARY KEY, verification TEXT NOT NULL);`,
];

export const FORMAT_VERSION: number = MIGRATIONS.length;

/** Brings a database in memory to the current format, and tells whether that changed it. Its file is not written. */
export function migrate(
  database: Database,
  { isNew, path }: { readonly isNew: boolean; readonly path: string },
): boolean {
  const pragma = (name: string): number => Number(database.exec(`PRAGMA ${name}`)[0]?.values[0]?.[0]);
  const version = pragma("user_version");
  if (version > FORMAT_VERSION) {
    throw new UserError(
      `${path} has format ${version}, which is newer than this Loreley reads (${FORMAT_VERSION}). It was not changed.`,
      "Upgrade Loreley to open this experiment.",
      "newer-format",
    );
  }
  if (!isNew && pragma("application_id") !== APPLICATION_ID) throw new Error("it is not a Loreley database");
  for (const step of MIGRATIONS.slice(version)) database.exec(step);
  database.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
  return version < FORMAT_VERSION;
}
