import type { Database, SqlValue, Statement } from "sql.js";
import { FACT_SCHEMAS, storedJobSchema } from "../../contract";
import { at, type Elite } from "../../search";
import { applyChange, type Change, changeSchema, emptyState, type State } from "../state";
import { seal } from "./checksum";
import { TABLES } from "./format";
import { eachRow, jsonOf, openSqlite, readIslands, sequenceOf } from "./sqlite";

const FACT_TABLES = ["candidates", "edits", "measurements", "checks"] as const;

/** The SQLite form of a `State`. */
export class ExperimentDatabase {
  private readonly statements = new Map<string, Statement>();
  /** How many of the state's facts each table holds. */
  private readonly factCounts = new Map<string, number>();

  static async create(): Promise<ExperimentDatabase> {
    const database = await openSqlite(null);
    database.exec(TABLES);
    return new ExperimentDatabase(database);
  }

  /** Takes a database of the present format. */
  constructor(private readonly database: Database) {
    database.exec("BEGIN");
  }

  async load(): Promise<State> {
    const { database } = this;
    const state = { ...emptyState(), sequence: sequenceOf(database) };
    const apply = (change: unknown): void => applyChange(state, changeSchema.parse(change));

    await eachRow(database, "SELECT key, value FROM header", ([key, value]) =>
      apply({ kind: "header", header: { [String(key)]: jsonOf(value) } }),
    );
    await eachRow(database, "SELECT ordinal, plan, expiries, result, ingestion FROM jobs ORDER BY ordinal", (row) => {
      const [ordinal, plan, expiries, result, ingestion] = row;
      if (ordinal !== state.jobs.length) throw new Error(`job ${state.jobs.length} is missing`);
      const job = { ordinal, plan: jsonOf(plan), expiries, result: jsonOf(result), ingestion: jsonOf(ingestion) };
      state.jobs.push(storedJobSchema.parse(job));
    });
    for (const table of FACT_TABLES) {
      const facts: unknown[] = state.facts[table];
      await eachRow(database, `SELECT fact FROM ${table} ORDER BY id`, ([fact]) =>
        facts.push(FACT_SCHEMAS[table].parse(jsonOf(fact))),
      );
      this.factCounts.set(table, facts.length);
    }
    await eachRow(database, "SELECT lease FROM leases", ([lease]) => apply({ kind: "leased", lease: jsonOf(lease) }));
    for (const island of await readIslands(database)) apply(island);
    await eachRow(database, "SELECT key, value FROM strategy", ([key, value]) =>
      apply({ kind: "strategy", key, value: jsonOf(value) }),
    );
    return state;
  }

  /** Mirrors a change that `state` already holds. */
  write(change: Change, state: State): void {
    switch (change.kind) {
      case "header":
        for (const [key, value] of Object.entries(change.header)) this.put("header", key, JSON.stringify(value));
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
      case "replaced":
        for (const table of [...FACT_TABLES, "jobs", "elites", "islands", "strategy"]) this.run(`DELETE FROM ${table}`);
        this.factCounts.clear();
        for (const { ordinal } of state.jobs) this.writeJob(ordinal, state);
        break;
      case "facts":
        break;
      default:
        this.writeJob(change.ordinal, state);
    }
    this.appendFacts(state);
  }

  /** The whole database as the bytes of a SQLite file. */
  export(sequence: number): Uint8Array {
    this.run("UPDATE journal_position SET sequence = ?", sequence);
    this.database.exec("COMMIT");
    // Exporting frees every prepared statement.
    this.statements.clear();
    const bytes = this.database.export();
    this.database.exec("BEGIN");
    return seal(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  }

  close(): void {
    this.database.close();
  }

  private writeJob(ordinal: number, state: State): void {
    if (!state.leases.has(ordinal)) this.run("DELETE FROM leases WHERE ordinal = ?", ordinal);
    if (ordinal < 0) return;
    const { plan, expiries, result, ingestion } = at(state.jobs, ordinal);
    const json = (value: object | null): SqlValue => value && JSON.stringify(value);
    this.put("jobs", ordinal, json(plan), expiries, json(result), json(ingestion));
  }

  private appendFacts({ facts }: State): void {
    for (const table of FACT_TABLES) {
      for (let id = this.factCounts.get(table) ?? 0; id < facts[table].length; id++) {
        this.put(table, id, JSON.stringify(facts[table][id]));
      }
      this.factCounts.set(table, facts[table].length);
    }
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
}
