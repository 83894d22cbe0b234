import { expect, test } from "vitest";
import { UserError } from "../../src/contract/errors";
import { findGeneAt } from "../../src/gene-files/find";
import { writeGenes } from "../../src/gene-files/gene-file";
import { abc, bool, choice, describeWrites, float, graph, int, list, map, read, write } from "./cases";

const cases = [
  ["p.json", '{ // "n": 1\n "a": {"n": «2→7»,}, /* c */ "n": 3 }', "a.n", int, 7],
  ["p.json", '{"a.b": {"c/d": [1, «2→7»]}}', "/a.b/c~1d/1", int, 7],
  ["p.json", '{"a.b": «0.5→2.0»}', "a.b", float, 2],
  ["p.json", '{"l": [\n  «"b"→"a"», // first\n  "b"«→,\n  "c"»\n]}', "l", abc, ["a", "b", "c"]],
  ["p.json", '{"l": ["a"«, "b"→»]}', "l", abc, ["a"]],
  ["p.json", '{"l": [«→"a", "b"»]}', "l", abc, ["a", "b"]],
  ["p.json", '{"m": {"b": «1→4», "z": 1, "a": 3}}', "m", map, { a: 3, b: 4 }],
  [".babelrc", '{"n": «1→2»}', "n", int, 2],
  ["p.yaml", "# n: 1\na:\n  n: &x «2→7» # why\n  t: |\n    n: 3\n", "a.n", int, 7],
  ["p.yml", "rate: «0.1→1.0e-7»\n", "rate", float, 1e-7],
  ["p.yml", "on: «Yes→No»\n", "on", bool, false],
  ["p.yml", 'c: «a→"no"»\n', "c", choice("a", "no"), "no"],
  ["p.yml", "c: '«a→it''s»'\n", "c", choice("a", "it's"), "it's"],
  ["p.yml", "x:\n  l:\n  - a # first\n  - b«→\n  - c»\n  y: 1\n", "x.l", abc, ["a", "b", "c"]],
  ["p.yml", "l:\n«- a\n- b→  []»\ny: 1\n", "l", abc, []],
  ["p.yml", "a: 1\n---\nb: «2→3»\n", "b", int, 3],
  ["p.toml", 't = """\nn = 1\n"""\n[a]\n# n = 2\nb.n = «1_000→7» # why\n', "a.b.n", int, 7],
  ["p.toml", "[[s]]\nr = 1.0\n[[s]]\nr = «0.5→2.0»\n", "s.1.r", float, 2],
  ["p.toml", "m = { a = «1→2», b = 2 }\n", "m", map, { a: 2, b: 2 }],
  ["p.toml", "l = ['a'«→, 'b'»]\n", "l", abc, ["a", "b"]],
  [".env", '# N=1\nT="x\nN=2\n"\nexport N=«3→7» # why\nNN=4\n', "N", int, 7],
  [".env.test", 'N="«3→7»"\n', "N", int, 7],
  ["a.env", "B=«1→0»\n", "B", bool, false],
  [".env", "C=«a→'$(b) c'»\n", "C", choice("a", "$(b) c"), "$(b) c"],
  [".env", "C=«1→02»\n", "C", choice("1", "02"), "02"],
  [".env", "L=«→a,b»\nX=1\n", "L", abc, ["a", "b"]],
  ["p.ini", "[a]\n; n = 1\nn = «2→7»\n[b]\nn = 3\n", "a.n", int, 7],
  ["t.h", '// #define N 1\n/* N = 2 */\n#define NN 3\n# define N «16u→7u» // why\n*p = "N = 4;";\n', "N", int, 7],
  ["t.h", "#define N (-«1→2»)\n", "N", int, -2],
  ["t.h", "#define FAST «1→0»\n", "FAST", bool, false],
  ["t.h", "#define SORT «QUICK→MERGE»\n", "SORT", choice("QUICK", "MERGE"), "MERGE"],
  ["t.c", "static const float R = «1.5f→2.0f»;\nint f() { return R == 1 || p->R; }", "R", float, 2],
  ["t.c", "const int M = 0x«1f→ff»;", "M", int, 255],
  ["t.c", "int L[] = {1«, 2→»};", "L", list(1, 2), [1]],
  ["t.cc", 'auto s = R"x(\nN = 1;\n)x"; int big = 1\'000, N = «2→7»;', "N", int, 7],
  ["t.rs", "fn f<'a>() {} /* /* */ const N: u8 = 1; */\npub const N: usize = «16usize→7usize»; // it's", "N", int, 7],
  ["t.rs", "const R: f64 = «0.5_f64→2.0_f64»;", "R", float, 2],
  ["t.rs", 'const L: &[&\'static str] = &["a"«→, "b"»];', "L", abc, ["a", "b"]],
  ["t.go", "const (\n\tM = 1\n\tN int64 = «2→7»\n)\nvar s = `\nN = 3\n`\n", "N", int, 7],
  ["t.go", "var L = []int{«1→2»}\n", "L", list(1, 2), [2]],
  ["t.hpp", "constexpr int N{«2→7»};", "N", int, 7],
  ["t.js", "let $N = 1, N = «2→7»;", "N", int, 7],
  ["T.java", "private static final long N = «16L→7L»;", "N", int, 7],
  [
    "t.ts",
    "const r = /[\"'`]/;\nconst t = `\x24{`\nN = 1\n`}`;\nexport const N: Map<a, b> = «2→7» as const\nf(N)",
    "N",
    int,
    7,
  ],
  ["t.js", "const C = { size: 2 * 3, deep: { n: «1→7» } };", "C.deep.n", int, 7],
  ["t.js", "const S = '«a→it\\'s»';", "S", choice("a", "it's"), "it's"],
  ["t.js", "const N = «1→7»;\nswitch (x) { case N: y = 2; }\nother.N = 3;", "N", int, 7],
  ["t.py", '"""\nN = 1\n"""\n# N = 2\nN: Final[int] = «3→7»  # why\nrun(N=N)\nx = N // 2\n', "N", int, 7],
  ["t.py", "B = «True→False»\n", "B", bool, false],
  ["t.py", 'C = «"auto"→True»\n', "C", choice("auto", true), true],
  ["t.py", 'L = ("a",« "b"→»)\n', "L", abc, ["a"]],
  ["t.py", 'M = {"a": «1→5», "b": 2}\n', "M", map, { a: 5, b: 2 }],
  ["t.sh", "cat <<EOF\nN=1\nEOF\necho $# it\\'s\nN=«2→7»\n", "N", int, 7],
  ["t.lua", "--[[\nN = 1\n]]\nlocal N = «2→7» -- why\n", "N", int, 7],
  ["t.R", "N <- «2L→7L»\n", "N", int, 7],
  ["Makefile", "# N = 1\nN ?= «2→7»\nall:\n", "N", int, 7],
  ["t.unknown", "% N = 1\n# N = 1\nN = «2→7»;\n", "N", int, 7],
];

describeWrites(cases);

test.each([
  ["p.json", '{"level": 1}', "levle", int, /does not set "levle". Did you mean "level"/],
  ["p.json", '{"n": 1,\n"n": 2}', "n", int, /2 times, on lines 1, 2/],
  ["p.json", '{"a.n": 1,\n"a": {"n": 2}}', "a.n", int, /2 times/],
  ["p.json", '{\n"n": "a"}', "n", int, /p.json:2: "n" is "a", but its gene needs a whole number/],
  ["p.json", '{"n": 1.5}', "n", int, /whole number/],
  ["p.json", '{"n": 1}', "n", bool, /true or false/],
  ["p.json", '{"m": {"a": 1}}', "m", map, /does not set "m.b"/],
  ["p.json", '{\n"n" 1}', "n", int, /p.json:2 is not valid JSON/],
  ["p.yml", "a: &x 1\nn: *x\n", "n", int, /alias/],
  ["p.yml", "n: 1\nn: 2\n", "n", int, /lines 1, 2/],
  ["p.toml", "n = 1\nn = 2\n", "n", int, /p.toml:2 is not valid TOML/],
  [".env", "N=1\n\nN=2\n", "N", int, /lines 1, 3/],
  [".env", "N=1,5\n", "N", float, /is 1,5, but/],
  ["t.h", "// #define N 1\n", "N", int, /does not set/],
  ["t.h", "#if A\n#define N 1\n#else\n#define N 2\n#endif\n", "N", int, /lines 2, 4/],
  ["t.h", "#define N 1 << 4\n", "N", int, /expression/],
  ["t.h", "#define N 1 \\\n + 4\n", "N", int, /expression/],
  ["t.c", "int N = 010;", "N", int, /expression/],
  ["t.js", "const N = 16\n  * 1024;", "N", int, /expression/],
  ["t.js", "const S = other;", "S", choice("a"), /expression other/],
  ["t.py", "N = None\n", "N", choice("None", 5), /expression None/],
  ["t.py", "M, N = 1, 2\n", "N", int, /expression/],
  ["t.py", "N = 1 if x else 2\n", "N", int, /expression/],
  ["t.py", 'S = f"{a}"\n', "S", choice("a"), /expression/],
])("refuses %s %j", (file, text, key, gene, message) => {
  expect(() => read(file, text, key, gene)).toThrow(UserError);
  expect(() => read(file, text, key, gene)).toThrow(message);
});

test.each([
  ["t.sh", 'S="a"', choice("a", "$(b)"), "$(b)"],
  ["t.kt", 'val S = "a"', choice("a", "$b"), "$b"],
  ["t.js", "const S = `a`", choice("a", "`"), "`"],
  ["t.rs", "const S: u8 = 1u8;", float, 1.5],
  [".env", "S=a", choice("a", "b\nX=1"), "b\nX=1"],
  [".env", "S=a", list("a", "b,c"), ["b,c"]],
  ["p.yml", Buffer.from("S: é", "latin1"), choice("é", "λ"), "λ"],
])("does not write what %s cannot hold (%#)", (file, text, gene, value) => {
  expect(() => write(file, text, "S", gene, value)).toThrow(UserError);
});

test("a value outside its range is read as it is", () => {
  expect(read("p.json", '{"n": 99}', "n", int)).toBe(99);
  expect(read("p.json", '{"c": "z"}', "c", choice("a"))).toBe("z");
});

test("two genes cannot share a value", () => {
  const slots = ["n", "/n"].map((key) => ({ file: "p.json", key, gene: int }));
  expect(() => writeGenes("p.json", Buffer.from('{"n": 1}'), slots, [2, 3])).toThrow(/Two genes/);
});

test.each([
  ["p.json", '{\n  "net": null,\n  "n": 1\n}'],
  ["p.yml", "net:\nn: 1\n"],
  ["p.yml", "net: # grown\nn: 1\n"],
  ["p.yml", "net:\n  nodes: []\n  connections: []\nn: 1\n"],
  ["p.toml", "net = {}\nn = 1\n"],
  ["t.py", "net = {}\nn = 1\n"],
])("a graph starts empty and is written whole in %s %j", (file, text) => {
  const net = {
    nodes: [
      { id: 0, kind: "input" },
      { id: 1, kind: "output" },
    ],
    connections: [{ innovation: 0, from: 0, to: 1, weight: -2, enabled: true }],
  };
  expect(read(file, text, "net", graph)).toEqual({ nodes: [], connections: [] });
  const written = write(file, text, "net", graph, net);
  expect([read(file, written, "net", graph), read(file, written, "n", int)]).toEqual([net, 1]);
});

test.each([
  ["t.h", "#define BLO|CK 16\n#define B 2", { key: "BLOCK", value: 16 }],
  ["t.js", "const A = 1, B = 0.|5;", { key: "B", value: 0.5 }],
  ["t.js", "const A = 1, |BBBBBB = 2;", { key: "BBBBBB", value: 2 }],
  ["t.js", "// A = |1\nconst B = 2;", null],
  ["t.js", "const A = |2 * 3;", null],
  ["p.json", '{"a": {\n"o|n": true}}', { key: "a.on", value: true }],
  ["p.json", '{"a.b": {"l|": ["x", "y"]}}', { key: "/a.b/l", value: ["x", "y"] }],
])("finds the value at the cursor in %s %j", (file, marked, found) => {
  expect(findGeneAt(file, marked.replace("|", ""), marked.indexOf("|"))).toEqual(found);
});
