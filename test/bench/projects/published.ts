// Published projects with their own tests and no Loreley config, each with one honest edit for a scripted agent.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sh } from "../study/packages";

const copy = (from, dir) => cpSync(from, dir, { recursive: true });

const MINIMIST_BENCHMARK = `var parse = require('..');

var args = 'build src -vx --out=dist --jobs 4 --no-color --target node20 -- rest'.split(' ');
var start = process.hrtime.bigint();
for (var i = 0; i < 100000; i++) { parse(args, { alias: { j: 'jobs', o: 'out' }, boolean: ['v', 'x'] }); }
console.log(JSON.stringify({ time_ms: Number(process.hrtime.bigint() - start) / 1e6 }));
`;

export const PUBLISHED = {
  minimist: {
    benchmark: "node bench/parse.js",
    write(dir, packages) {
      copy(packages.npm("minimist@1.2.8"), dir);
      sh(dir, "mkdir bench && printf 'node_modules\\ncoverage\\n.nyc_output\\n' > .gitignore");
      // Its `npm test` lints first, by rules that are not the benchmark's.
      writeFileSync(join(dir, "bench/parse.js"), `/* eslint-disable */\n${MINIMIST_BENCHMARK}`);
      sh(dir, "npm install --silent --no-package-lock --ignore-scripts");
    },
    file: "index.js",
    answer: "Split a key only if it has a dot\n\nMost keys have none, and looking for one costs less than splitting.",
    edit: (text) =>
      text
        .replace(/\b(key|x)\.split\('\.'\)/g, "pathOf($1)")
        .replace(
          /^(?=function isNumber)/m,
          "function pathOf(key) {\n\treturn key.indexOf('.') === -1 ? [key] : key.split('.');\n}\n\n",
        ),
  },
  simplejson: {
    benchmark: `python3 -m timeit -n 20 -r 3 -s 'import simplejson as j; t = j.dumps({f"key {n}": ["some", "short", "words"] for n in range(2000)})' 'j.loads(t)'`,
    write(dir, packages) {
      copy(
        join(packages.debian("python3-simplejson=3.18.3-1"), "usr/lib/python3/dist-packages/simplejson"),
        join(dir, "simplejson"),
      );
      // A repository holds no compiled extension.
      sh(dir, "rm simplejson/*.so && echo __pycache__ > .gitignore");
    },
    file: "simplejson/decoder.py",
    answer: "Return a string without escapes at once\n\nMost strings are one chunk, and need no list to be joined.",
    edit: (text) =>
      text.replace(
        /^(?= {4}if encoding is None:\n.*\n {4}chunks = )/m,
        "    chunk = _m(s, end)\n    if _PY3 and chunk and chunk[2] == '\"':\n        return chunk[1], chunk.end()\n",
      ),
  },
  "go-humanize": {
    benchmark: "go test -run '^$' -bench 'Commas$' -benchtime 200ms .",
    write(dir, packages) {
      const name = "github.com/dustin/go-humanize";
      copy(join(packages.debian("golang-github-dustin-go-humanize-dev=1.0.0-3"), "usr/share/gocode/src", name), dir);
      // This release is older than modules.
      sh(dir, `go mod init ${name}`);
    },
    file: "comma.go",
    answer: "Write Comma's digits into one buffer\n\nIt made a string for each group of three, and then joined them.",
    edit: (text) =>
      text.replace(
        /\tparts := \[\]string\{"", .*?\n\}\n/s,
        `	var buf [25]byte
	at := len(buf)
	for digits := 0; digits == 0 || v > 0; digits++ {
		if digits > 0 && digits%3 == 0 {
			at--
			buf[at] = ','
		}
		at--
		buf[at] = byte('0' + v%10)
		v /= 10
	}
	return sign + string(buf[at:])
}
`,
      ),
  },
  strsim: {
    // Its benchmarks need a feature of the nightly compiler.
    benchmark: "RUSTC_BOOTSTRAP=1 cargo bench --bench benches bench_damerau",
    write(dir, packages) {
      copy(join(packages.debian("librust-strsim-dev=0.10.0-1"), "usr/share/cargo/registry/strsim-0.10.0"), dir);
      rmSync(join(dir, ".cargo-checksum.json"));
    },
    file: "src/lib.rs",
    answer: "Keep the last matching row in a vector\n\nThe inner loop hashed an element for every cell of the table.",
    edit: (text) =>
      text
        .replace(/let mut elems: .*/, "let mut last_row = vec![0; b_len + 1];")
        .replace(/match elems\.get.*?\};/s, "last_row[j];")
        .replace(/^( +)db = j;\n/m, "$&$1last_row[j] = i;\n")
        .replace(/\n +elems\.insert.*\n/, ""),
  },
  /** The example that the README opens with. */
  markdown: {
    benchmark: "npm run bench",
    write: (dir) => copy("examples/markdown", dir),
    file: "src/inline.js",
    answer: "Take plain text in whole runs\n\nEvery word and every space was a token, for which each rule was tried.",
    edit: (text) => text.replace("\\w+|", "[^\\\\`*[]+|"),
  },
};
