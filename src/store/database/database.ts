import { setImmediate as yieldToEvents } from "node:timers/promises";
import initSqlJs, { type Database, type SqlJsStatic, type SqlValue, type Statement } from "sql.js";
import { at, type Elite } from "../../search";
import { applyChange, type Change, emptyState, ordinalOf, type State } from "../state";
import { migrate } from "./format";

/** Reading this many rows takes a few milliseconds, after which the editor gets a turn. */
const ROWS_PER_TURN = 500;

let engine: Promise<SqlJsStatic> | undefined;

/** The SQLite form of a `State`. */
export class ExperimentDatabase {
  private readonly statements = new Map<string, Statement>();

  private constructor(
    private readonly database: Database,
    /** It is new, or its file has an older format. */
    readonly wasMigrated: boolean,
  ) {
    database.exec("BEGIN");
  }

  /** Without bytes, a new database. `path` names the file in errors. */
  static async open(bytes: Uint8Array | null, path: string): Promise<ExperimentDatabase> {
    engine ??= initSqlJs();
    const database = new (await engine).Database(bytes);
    try {
      return new ExperimentDatabase(database, migrate(database, { isNew: bytes === null, path }));
    } catch (error) {
      database.close();
      throw error;
    }
  }

  async load(): Promise<State> {
    const state = emptyState();
    const elites = new Map<SqlValue, Elite[]>();
    await this.eachRow("SELECT sequence FROM journal_position", ([sequence]) => {
      state.sequence = Number(sequence);
    });
    await this.eachRow("SELECT key, value FROM facts", ([key, value]) =>
      applyChange(state, { kind: "facts", facts: { [String(key)]: parse(value) } }),
    );
    await this.eachRow("SELECT ordinal, plan, expiries, result, verdict FROM jobs ORDER BY ordinal", (row) => {
      const [ordinal, plan, expiries, result, verdict] = row;
      if (ordinal !== state.jobs.length) throw new Error(`job ${state.jobs.length} is missing`);
      state.jobs.push({
        ordinal,
        plan: parse(plan),
        expiries: Number(expiries),
        result: parse(result),
        verdict: parse(verdict),
      });
    });
    await this.eachRow("SELECT lease FROM leases", ([lease]) =>
      applyChange(state, { kind: "leased", lease: parse(lease) }),
    );
    await this.eachRow(
      "SELECT island, cell, commit_hash, ordinal, scores, measures FROM elites ORDER BY rowid",
      (row) => {
        const [island = null, cell, commit, ordinal, scores, measures] = row;
        const elite = { cell: Number(cell), commit: String(commit), ordinal: Number(ordinal) };
        if (!elites.has(island)) elites.set(island, []);
        elites.get(island)?.push({ ...elite, scores: parse(scores), measures: parse(measures) });
      },
    );
    await this.eachRow("SELECT id, state FROM islands", ([id = null, island]) =>
      applyChange(state, { kind: "island", state: parse(island), elites: elites.get(id) ?? [] }),
    );
    await this.eachRow("SELECT key, value FROM strategy", ([key, value]) =>
      state.strategy.set(String(key), parse(value)),
    );
    await this.eachRow("SELECT verification FROM verifications", ([verification]) =>
      applyChange(state, { kind: "verified", verification: parse(verification) }),
    );
    return state;
  }

  /** Mirrors a change that `state` already holds. */
  write(change: Change, state: State): void {
    switch (change.kind) {
      case "facts":
        for (const [key, value] of Object.entries(change.facts)) this.put("facts", key, JSON.stringify(value));
        break;
      case "leased":
        this.put("leases", change.lease.ordinal, JSON.stringify(change.lease));
        break;
      case "island":
        this.put("islands", change.state.id, change.state.fingerprint, JSON.stringify(change.state));
        this.run("DELETE FROM elites WHERE island = ?", change.state.id);
        this.insertElites(change.state.id, change.elites);
        break;
      case "cell":
        this.run("DELETE FROM elites WHERE island = ? AND cell = ?", change.island, change.cell);
        this.insertElites(change.island, change.front);
        break;
      case "strategy":
        this.put("strategy", change.key, JSON.stringify(change.value));
        break;
      case "verified":
        this.put("verifications", change.verification.commit, JSON.stringify(change.verification));
        break;
      case "search-cleared":
        this.database.exec("DELETE FROM elites; DELETE FROM islands; DELETE FROM strategy");
        break;
      case "verifications-cleared":
        this.database.exec("DELETE FROM verifications");
        break;
      default:
        this.writeJob(ordinalOf(change) ?? Number.NaN, state);
    }
  }

  /** The whole database as the bytes of a SQLite file. */
  export(sequence: number): Uint8Array {
    this.run("UPDATE journal_position SET sequence = ?", sequence);
    this.database.exec("COMMIT");
    // Exporting frees every prepared statement.
    this.statements.clear();
    const bytes = this.database.export();
    this.database.exec("BEGIN");
    return bytes;
  }

  close(): void {
    this.database.close();
  }

  private writeJob(ordinal: number, state: State): void {
    if (!state.leases.has(ordinal)) this.run("DELETE FROM leases WHERE ordinal = ?", ordinal);
    if (ordinal < 0) return;
    const { plan, expiries, result, verdict } = at(state.jobs, ordinal);
    this.put(
      "jobs",
      ordinal,
      JSON.stringify(plan),
      expiries,
      result && JSON.stringify(result),
      verdict && JSON.stringify(verdict),
    );
  }

  private insertElites(island: string, elites: readonly Elite[]): void {
    for (const { cell, commit, ordinal, scores, measures } of elites) {
      const row = [island, cell, commit, ordinal, JSON.stringify(scores), JSON.stringify(measures)];
      this.run("INSERT INTO elites VALUES (?, ?, ?, ?, ?, ?)", ...row);
    }
  }

  private put(table: string, ...row: SqlValue[]): void {
    this.run(`INSERT OR REPLACE INTO ${table} VALUES (${row.map(() => "?").join()})`, ...row);
  }

  private run(sql: string, ...values: SqlValue[]): void {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    statement.run(values);
  }

  private async eachRow(sql: string, use: (row: SqlValue[]) => void): Promise<void> {
    const statement = this.database.prepare(sql);
    try {
      for (let rows = 1; statement.step(); rows++) {
        use(statement.get());
        if (rows % ROWS_PER_TURN === 0) await yieldToEvents();
      }
    } finally {
      statement.free();
    }
  }
}

/** A column that `write` filled, so its type is the caller's to name. */
function parse<T>(value: SqlValue | undefined): T {
  return JSON.parse(String(value)) as T;
}
