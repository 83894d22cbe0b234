import type { Client, QueryConfig } from "pg";
import { codeOf, type PostgresSource, UserError } from "../../contract";
import { connect, masked } from "./postgres-connection";
import type { Rows } from "./rows";

const ROWS_PER_FETCH = 2000;
const QUERY_CANCELED = "57014";

/** Streams a query's rows through a cursor in a read-only transaction. */
export async function readPostgres(
  { urlEnv, query }: PostgresSource,
  url: string | undefined,
  timeoutSeconds: number,
  rows: Rows,
): Promise<void> {
  if (!url || !/^postgres(ql)?:\/\//.test(url)) {
    throw new UserError(
      `The environment variable ${urlEnv} ${url ? "holds no postgres:// URL" : "is not set"}.`,
      "Set it to postgres://USER:PASSWORD@HOST:PORT/DATABASE.",
      "bad-config",
      { key: ["evaluator", "records", "postgres", "urlEnv"] },
    );
  }
  const timeoutMs = timeoutSeconds * 1000;
  const client = await connect(url, urlEnv, timeoutMs);
  try {
    await fetchAll(client, query, Date.now() + timeoutMs, rows);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const isLate = codeOf(error) === QUERY_CANCELED;
    throw new UserError(
      isLate
        ? `The query for the records did not end within evaluator.timeoutSeconds, ${timeoutSeconds} s.`
        : `The query for the records failed: ${masked(error, client)}.`,
      isLate
        ? "Select fewer rows, or raise the limit."
        : 'Make "evaluator.records.postgres.query" one SELECT that only reads.',
      "records-unavailable",
      { key: ["evaluator", "records", "postgres", "query"] },
    );
  } finally {
    await client.end();
  }
}

async function fetchAll(client: Client, query: string, deadlineMs: number, rows: Rows): Promise<void> {
  const limitTime = (): Promise<unknown> =>
    client.query(`SET LOCAL statement_timeout = ${Math.max(1, Math.ceil(deadlineMs - Date.now()))}`);
  await client.query("BEGIN READ ONLY; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres");
  await limitTime();
  // The extended protocol takes one statement, so that a query cannot end the transaction and then write.
  const declaration = { text: `DECLARE records NO SCROLL CURSOR FOR ${query}`, queryMode: "extended" };
  await client.query(declaration as QueryConfig);
  let row = 0;
  const place = (): string => `The query's row ${row}`;
  for (let fetched = ROWS_PER_FETCH; fetched === ROWS_PER_FETCH; ) {
    await limitTime();
    if (Date.now() > deadlineMs) throw Object.assign(new Error("timeout"), { code: QUERY_CANCELED });
    const batch = await client.query<object>(`FETCH ${ROWS_PER_FETCH} FROM records`);
    for (const object of batch.rows) {
      row++;
      rows.readObject(object, place);
    }
    fetched = batch.rows.length;
  }
}
