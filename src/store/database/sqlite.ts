import { setImmediate as yieldToEvents } from "node:timers/promises";
import initSqlJs, { type Database, type SqlJsStatic, type SqlValue } from "sql.js";

/** Reading this many rows takes a few milliseconds, after which the editor gets a turn. */
const ROWS_PER_TURN = 500;

let engine: Promise<SqlJsStatic> | undefined;

/** A database in memory; without bytes, an empty one. */
export async function openSqlite(bytes: Uint8Array | null): Promise<Database> {
  engine ??= initSqlJs();
  return new (await engine).Database(bytes);
}

export async function eachRow(database: Database, sql: string, use: (row: SqlValue[]) => void): Promise<void> {
  const statement = database.prepare(sql);
  try {
    for (let rows = 1; statement.step(); rows++) {
      use(statement.get());
      if (rows % ROWS_PER_TURN === 0) await yieldToEvents();
    }
  } finally {
    statement.free();
  }
}

/** A column that holds JSON or NULL, for a schema to check. */
export function jsonOf(value: SqlValue | undefined): unknown {
  return JSON.parse(String(value));
}

/** The number of the last journal entry that a database of any format holds. */
export function sequenceOf(database: Database): number {
  return Number(database.exec("SELECT sequence FROM journal_position")[0]?.values[0]?.[0]);
}

/** Each island with its elites, for a schema to check. These tables are the same in every format. */
export async function readIslands(database: Database): Promise<unknown[]> {
  const elites = new Map<SqlValue | undefined, unknown[]>();
  await eachRow(
    database,
    "SELECT island, cell, commit_hash, ordinal, scores, measures FROM elites ORDER BY rowid",
    (row) => {
      const [island, cell, commit, ordinal, scores, measures] = row;
      if (!elites.has(island)) elites.set(island, []);
      elites.get(island)?.push({ cell, commit, ordinal, scores: jsonOf(scores), measures: jsonOf(measures) });
    },
  );
  const islands: unknown[] = [];
  await eachRow(database, "SELECT id, state FROM islands", ([id, state]) =>
    islands.push({ kind: "island", state: jsonOf(state), elites: elites.get(id) ?? [] }),
  );
  return islands;
}
