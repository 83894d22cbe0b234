import type { Database } from "sql.js";
import { UserError } from "../../contract";
import { CHECKSUM_TABLE } from "./checksum";

/** Marks the file as Loreley's: "LRLY". */
const APPLICATION_ID = 0x4c524c59;

/** To change the tables or a stored schema after a release, raise this, and add an upgrade and a fixture. */
export const FORMAT_VERSION = 2;

export const TABLES: string = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
  ${CHECKSUM_TABLE}
  CREATE TABLE journal_position (sequence INTEGER NOT NULL);
  INSERT INTO journal_position VALUES (0);
  CREATE TABLE header (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE jobs (
    ordinal INTEGER PRIMARY KEY, plan TEXT NOT NULL, expiries INTEGER NOT NULL, result TEXT, ingestion TEXT
  );
  CREATE TABLE leases (ordinal INTEGER PRIMARY KEY, lease TEXT NOT NULL);
  CREATE TABLE candidates (id INTEGER PRIMARY KEY, fact TEXT NOT NULL);
  CREATE TABLE edits (id INTEGER PRIMARY KEY, fact TEXT NOT NULL);
  CREATE TABLE measurements (id INTEGER PRIMARY KEY, fact TEXT NOT NULL);
  CREATE TABLE checks (id INTEGER PRIMARY KEY, fact TEXT NOT NULL);
  CREATE TABLE islands (id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, state TEXT NOT NULL);
  CREATE TABLE elites (
    island TEXT NOT NULL, cell INTEGER NOT NULL, commit_hash TEXT NOT NULL,
    ordinal INTEGER NOT NULL, scores TEXT NOT NULL, measures TEXT NOT NULL,
    PRIMARY KEY (island, cell, commit_hash), UNIQUE (island, commit_hash)
  );
  CREATE TABLE strategy (key TEXT PRIMARY KEY, value TEXT NOT NULL);`;

/** Throws for a file that this version cannot read. `path` names it in the error. */
export function formatOf(database: Database, path: string): number {
  const pragma = (name: string): number => Number(database.exec(`PRAGMA ${name}`)[0]?.values[0]?.[0]);
  const version = pragma("user_version");
  if (version > FORMAT_VERSION) {
    throw new UserError(
      `${path} has format ${version}, which is newer than this Loreley reads (${FORMAT_VERSION}). It was not changed.`,
      "Upgrade Loreley to open this experiment.",
      "newer-format",
    );
  }
  if (pragma("application_id") !== APPLICATION_ID) throw new Error("it is not a Loreley database");
  return version;
}
