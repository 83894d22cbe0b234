import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "../../src/contract/errors";
import { encodeText } from "../../src/host/files/text-encoding";
import { readNumber, readTime } from "../../src/records/sources/cells";
import { configOf, gather } from "./read";

const GENES = {
  cache: { type: "bool" },
  chain: { type: "list", values: ["a", "b", "c"] },
  model: { type: "choice", values: ["größe", "small"] },
  shares: { type: "map", keys: ["x"], of: { type: "float", min: 0, max: 1 } },
  timeout_ms: { type: "int", min: 0, max: 5000 },
};
const config = configOf(GENES, { file: "records.csv" });
const HEADER = "cache,chain,model,shares.x,timeout_ms,quality";
const CLEAN = `${HEADER}\ntrue,a|b,größe,0.5,1500,0.85\nfalse,c,small,0.25,200,1.125\nfalse,c,small,0.25,200,\n`;
const EXPECTED = {
  points: [
    { leaves: [false, ["c"], "small", 0.25, 200], records: 2, counts: [1], means: [1.125] },
    { leaves: [true, ["a", "b"], "größe", 0.5, 1500], records: 1, counts: [1], means: [0.85] },
  ],
  ranges: [[0.85, 1.125]],
  noise: [0],
  changedMs: null,
};
const german = CLEAN.replaceAll(",", ";").replace(/(\d)\.(\d)/g, "$1,$2");
const OBJECTS = [
  '{"cache":true,"chain":["a","b"],"model":"größe","shares":{"x":0.5},"timeout_ms":1500,"quality":0.85,"note":"NaN"}',
  '{"configuration":{"cache":false,"chain":["c"],"model":"small","shares":{"x":0.25},"timeout_ms":"200"},"metrics":{"quality":1.125}}',
  '{"Cache":0,"chain":"c","model":"small","shares.x":0.25,"timeoutMs":200,"quality":NaN}',
];
const SMALL = { cache: false, chain: ["c"], model: "small", shares: { x: 0.25 }, timeout_ms: 200 };
const RECORDS = [JSON.parse(OBJECTS[0]), { ...SMALL, quality: 1.125 }, { ...SMALL, quality: null }];
const quoted = (object) => `"${JSON.stringify(object).replaceAll('"', '""')}"`;

test.each(
  Object.entries({
    "a clean file": CLEAN,
    "semicolons and decimal commas": german,
    "points between thousands": german.replace("1500", "1.500"),
    "commas between thousands": CLEAN.replace("1500", '"1,500"'),
    "a percentage": CLEAN.replace("0.85", "85%"),
    "a BOM and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
    "UTF-16 with tabs": encodeText({ text: CLEAN.replaceAll(",", "\t"), encoding: "utf16le-bom" }),
    "colour codes": CLEAN.replace("small", "\x1b[32msmall\x1b[0m"),
    "Latin-1": encodeText({ text: CLEAN, encoding: "latin1" }),
    "other cases and spaces": CLEAN.replace(HEADER, "Cache, CHAIN, Model, Shares X, Timeout (ms), Quality")
      .replace("true", "TRUE")
      .replaceAll("small", " Small "),
    "a title and empty rows": `Quality by model, May\n,,,,,\n\n${CLEAN.replace("\nfalse", "\n,,,,,\n\nfalse")}\n\n`,
    "a sep= line": `sep=;\n${german}`,
    "a repeated header": CLEAN.replace("\nfalse", `\n${HEADER}\nfalse`),
    "other columns and another order": `id,quality,${HEADER.replace(",quality", "")}\n"x\n""y""",N/A,false,c,small,0.25,200\n2,1.125,no,{c},small,0.25,200\n3,0.85,yes,"['a', 'b']",größe,.5,1.5e3`,
    "a map as JSON": CLEAN.replace("shares.x", "shares").replace(/,(0\.2?5),/g, ',"{""x"": $1}",'),
    "jsonb exported to CSV, with one field repeated": [
      "Config,model,metrics",
      ...RECORDS.map(({ quality, ...genes }) => [quoted(genes), genes.model, quoted({ quality })].join()),
    ].join("\n"),
    "JSON as text within JSON Lines": RECORDS.map(({ quality, shares, ...genes }) =>
      JSON.stringify({ params: JSON.stringify(genes), shares: JSON.stringify(shares), quality }),
    ).join("\n"),
    intervals: CLEAN.replace("1500", "00:00:01.5").replaceAll(",200,", ",PT0.2S,"),
    "JSON Lines": `\uFEFF${OBJECTS.join("\r\n\r\n")}`,
  }),
)("%s gives the same snapshot", async (_, content) => {
  const { snapshot, warnings } = await gather(config, content);
  expect(snapshot).toEqual(EXPECTED);
  expect(warnings).toEqual([]);
});

test.each([
  [`Title\n\n${CLEAN.replace("1500", "1.5 s")}`, /records.csv, row 4, column "timeout_ms": cannot read "1.5 s"/],
  [CLEAN.replace(/größe|small/g, ""), /row 2, column "model": the value is missing.\nEvery row lacks/],
  [OBJECTS[0].replace("model", "modle"), /row 1: there is no column "model"; the most similar is "modle"/],
  ['config,quality\n"{""model"": ""sm",1', /row 2, column "config": the JSON is not whole/],
  [CLEAN.replace("0.85", "#DIV/0!"), /row 2, column "quality": cannot read "#DIV\/0!"/],
  [CLEAN.replace("0.85", "0,85"), /row 2 has a value in column 7, but the header has 6/],
  [CLEAN.replace("small", '"small'), /row 3, column 3: a quote is opened/],
  [CLEAN.replace("quality", "qualty"), /row 1: there is no column "quality"; the most similar is "qualty"/],
  [CLEAN.replace("quality", "quality,Quality"), /there are 2 columns "quality"/],
  [`${HEADER}\ntrue,a,small,1,"1,500",1\n`, /row 2, column "timeout_ms": cannot read "1,500"/],
  [`${OBJECTS[0]}\n{"cache":`, /row 2 is not a JSON object/],
  [`[${OBJECTS.join(",")}]`, /holds a JSON array/],
  [OBJECTS[2], /No record has a value for the metric "quality"/],
  [Buffer.from("PK\x03\x04\x14\0\0\0"), /is not text/],
  ["x".repeat(2_000_000), /a line of more than 1 MiB/],
  [`${HEADER}\n`, /There are no records: 0 records from records.csv/],
  [undefined, /it does not exist/],
])("mistake %# is named with its place", async (content, message) => {
  const error = await gather(config, content).catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(message);
});

test("a value that is no longer on offer is kept, with a warning", async () => {
  const { snapshot, warnings } = await gather(config, CLEAN.replace("größe", "retired"));
  expect(snapshot.points[1].leaves[2]).toBe("retired");
  expect(warnings).toEqual([expect.stringContaining('row 2, column "model": "retired" is none of')]);
});

test.each([
  ...["cache", "chain", "model", "shares", "timeout_ms"].map((gene) => [
    gene,
    [JSON.stringify({ ...RECORDS[0], [gene]: null }), ...OBJECTS].join("\n"),
  ]),
  ["cache", ['{"config": null, "quality": 0}', ...OBJECTS].join("\n")],
  ["model", `${CLEAN}true,a,NULL,0.5,1500,0\n`],
  ["timeout_ms", `${CLEAN}true,a,small,0.5,\\N,0\n`],
])("a row that has no %s is left out with a warning", async (gene, content) => {
  const { snapshot, warnings } = await gather(config, content);
  expect(snapshot).toEqual(EXPECTED);
  expect(warnings).toEqual([expect.stringMatching(`^Left out 1 incomplete row. records.csv, row .*"${gene}`)]);
});

test("an interval is read in the unit of its column's name, and else in seconds with a warning", async () => {
  const timed = configOf({ x: { type: "bool" } }, { file: "records.csv", metrics: { waitMinutes: {} } });
  const { snapshot, warnings } = await gather(timed, "x,quality,wait_minutes\ntrue,-00:01:00.25,1 day 02:00:30");
  expect(snapshot.points[0].means).toEqual([-60.25, 1560.5]);
  expect(warnings).toEqual([expect.stringContaining('"quality": intervals are read as seconds')]);
});

test("many values beyond a stated range give a warning, and an odd one does not", async () => {
  const ranged = configOf({ x: { type: "bool" } }, { file: "records.csv", metrics: { quality: { min: 0, max: 1 } } });
  expect((await gather(ranged, "x,quality\ntrue,90\nfalse,20")).warnings).toEqual([
    expect.stringMatching(/^"quality" lies outside.* 2 of 2 records, which go from 20 to 90/),
  ]);
  expect((await gather(ranged, `x,quality\ntrue,1.1${"\ntrue,0.9".repeat(99)}`)).warnings).toEqual([]);
});

test("characters and line ends survive the borders of chunks", async () => {
  const text = `${HEADER}\r\n${"true,a|b,größe,0.5,1500,0.85\r\n".repeat(20_000)}`;
  for (const encoding of ["utf8", "utf16be-bom"]) {
    const { snapshot } = await gather(config, encodeText({ text, encoding }));
    expect(snapshot.points).toEqual([{ ...EXPECTED.points[1], records: 20_000, counts: [20_000] }]);
  }
});

test("old records are left out", async () => {
  const recent = configOf({ x: { type: "bool" } }, { file: "records.csv", maxAgeDays: 7 });
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  const rows = [`${daysAgo(8).toISOString()},true,1`, `${Math.round(daysAgo(6).getTime() / 1000)},true,2`];
  const { snapshot, warnings } = await gather(recent, ["Time,x,quality", ...rows, ",true,3"].join("\n"));
  expect(warnings).toEqual([expect.stringContaining('row 4, column "Time": the value is missing')]);
  expect(snapshot.points).toEqual([{ leaves: [true], records: 1, counts: [1], means: [2] }]);
  await expect(gather(recent, "time,x,quality\n01/02/2025,true,1")).rejects.toThrow(/row 2, column "time"/);
  for (const text of ["2025-01-31 9:30", "31.01.2025 09:30:00", "2025-01-31T10:30:00.000+01", "1738315800000"]) {
    expect(readTime(text), text).toBe(Date.UTC(2025, 0, 31, 9, 30));
  }
});

test("a change shows whatever the time's column is called, and a time that is not read gets a warning", async () => {
  const history = (column, timeOf, settings = {}) => {
    const rows = Array.from({ length: 40 }, (_, i) => `${timeOf(1738315800 + i)},true,${i < 30 ? 9 : 2}.${i % 2}`);
    const config = configOf({ x: { type: "bool" } }, { file: "records.csv", ...settings });
    return gather(config, [`${column},x,quality`, ...rows].join("\n"));
  };
  for (const [column, timeOf] of [
    ["createdAt", (seconds) => new Date(seconds * 1000).toISOString()],
    ["timestamp", (seconds) => `${seconds}000000000`],
  ]) {
    expect(await history(column, timeOf)).toMatchObject({ snapshot: { points: [{ means: [2.05] }] }, warnings: [] });
  }
  expect((await history("time", () => "1234.5")).warnings).toEqual([]);
  expect((await history("time", () => "1/2/2025 9:30")).warnings).toEqual([expect.stringContaining("is not a time")]);
  expect((await history("ran_at", String, { timeColumn: "run_at" })).warnings).toEqual([
    expect.stringContaining('no column "run_at"; the most similar is "ran_at"'),
  ]);
});

test("a number is read as each locale prints it", () => {
  const locales = fc.constantFrom(["en-US", "."], ["de-DE", ","], ["fr-FR", ","], ["de-CH", "."], ["sv-SE", ","]);
  fc.assert(
    fc.property(fc.integer(), locales, (thousandths, [locale, mark]) => {
      expect(readNumber((thousandths / 1000).toLocaleString(locale), mark)).toBe(thousandths / 1000);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a damaged file gives records or a message, and never a crash", async () => {
  const edit = fc.tuple(fc.nat(400), fc.nat(5), fc.constantFrom(...'",;|\n\r{}[]\\\0\uFEFF é'));
  const property = fc.asyncProperty(
    fc.constantFrom(CLEAN, german, OBJECTS.join("\n")),
    fc.array(edit),
    async (start, edits) => {
      const content = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), start);
      const result = await gather(config, content).catch((error) => error);
      expect(result instanceof UserError || result.snapshot?.points.length > 0, String(result.stack)).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
