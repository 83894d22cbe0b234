// Values as servers, build tools and bundlers really have them.
import { expect, test } from "vitest";
import { readGenes, writeGenes } from "../../src/gene-files/gene-file";
import { abc, bool, choice, describeWrites, int, list, read, write } from "./cases";

const unit = (name) => ({ ...int, unit: name });
const flags = { type: "flags", options: [["-O2", "-O3", "-Os"], "-funroll-loops", "-flto", "--param x=1"] };
const dashes = list("-a", "-b", "-c");

// biome-ignore format: one case on each line
describeWrites([
  ["redis.conf", "# hz 1\nhz «10→50»\nsave 900 1\nsave 60 5", "hz", int, 50],
  ["redis.conf", "maxmemory «256mb→64mb»\nmaxmemory-samples 5\n", "maxmemory", unit("MB"), 64],
  ["redis.conf", "activedefrag «no→yes»", "activedefrag", bool, true],
  ["redis.conf", 'save «900 1→60 5»\nlogfile ""\n', "save", choice("900 1", "60 5"), "60 5"],
  ["redis.conf", 'save "«→60 5»"\n', "save", choice("", "60 5"), "60 5"],
  ["nginx.conf", "events {\n  worker_connections «1024→512»; # why\n}\n", "worker_connections", int, 512],
  ["nginx.conf", "http { gzip on;\n server { gzip «off→on»; } }", "http.server.gzip", bool, true],
  ["nginx.conf", 'log_format x "a"\n  "hz 1;";\nhz «2→7»;\ntypes a\n  b;\n', "hz", int, 7],
  ["nginx.conf", "gzip_types a« b→ c»;\n", "gzip_types", abc, ["a", "c"]],
  ["postgresql.conf", "Work_Mem = '«4MB→16MB»'\t\t# min 64kB\n", "work_mem", unit("MB"), 16],
  ["postgresql.conf", "jit = «on→off»\n", "jit", bool, false],
  ["haproxy.cfg", "global\n    maxconn «256→9»\n    daemon\nlisten a\n    bind *:80\n", "maxconn", int, 9],
  ["haproxy.cfg", "global\n  maxconn 256\n\nbackend web\n  # why\n  maxconn «2→9»\n", "web.maxconn", int, 9],
  ["mongod.conf", "# why\nstorage:\n  cache:\n    size: «1→7»\nnet:\n  size: 2\n", "storage.cache.size", int, 7],
  ["a.conf", "export N=«4→7»# why\n", "N", int, 7],
  ["a.conf", "config = {\n  n = «4→7»,\n}\n", "config.n", int, 7],
  ["a.conf", "t = «1→0.30000000000000004»s\n", "t", { ...unit("s"), type: "float" }, 0.1 + 0.2],
  ["my.cnf", "[mysqld]\nmax_connections = «100→7»\n", "max_connections", int, 7],
  ["php.ini", "[opcache]\nopcache.files=«64→7»\n", "opcache.files", { ...int, default: 1 }, 7],
  ["httpd.conf", "<IfModule x>\n  ThreadsPerChild «25→9»\n</IfModule>\n", "ThreadsPerChild", int, 9],
  ["a.conf", "[one]\nn = 1 ; why\n[two]\nn = «2→7» ; n = 3\n", "two.n", int, 7],
  ["app.conf", "pool {\n  sizes = [1«, 2→»]\n}\n", "sizes", list(1, 2), [1]],
  ["sshd_config", "# MaxStartups 1\nMaxStartups «10→7»\n", "MaxStartups", int, 7],
  ["CMakeLists.txt", '# set(N 1)\n#[[\nset(N 2)\n]]\nSET(N «4→7» CACHE STRING "a (b)")\n', "N", int, 7],
  ["CMakeLists.txt", 'option(LTO "Link (late)" «OFF→ON»)\n', "LTO", bool, true],
  ["x.cmake", 'set(CMAKE_C_FLAGS «-O2→"-O2 -flto"»)\n', "CMAKE_C_FLAGS", flags, ["-O2", "-flto"]],
  ["x.cmake", 'set(F "\x24{F} «-O2→-O3»")\n', "F", flags, ["-O3"]],
  ["x.cmake", "add_compile_options(-Wall\n  -O2«→ -flto»)\n", "add_compile_options", flags, ["-O2", "-flto"]],
  ["pom.xml", "<p><!-- <n>1</n> --><q>\n<n>\n  «2→7»\n</n></q></p>", "q.n", int, 7],
  ["server.xml", "<S><C port='80' maxThreads = '«200→7»'/></S>", "C.@maxThreads", int, 7],
  ["a.xml", '<c><v n="1"/><v n="«2→7»"/></c>', "v.1.n", int, 7],
  ["a.xml", "<c><property><name>io.mb</name><value>«100→7»</value></property></c>", "io.mb.value", int, 7],
  ["Web.config", '<?xml version="1.0"?><c><add key="a" value="«x→&lt;&amp;»"/></c>', "a.value", choice("x", "<&"), "<&"],
  ["Dockerfile", "FROM x\nRUN A=1 \\\n ENV A=2\nENV B='x A=3' \\\n # A=4\n A=«8→7» C=1\n", "A", int, 7],
  ["app.dockerfile", "ARG A=«8→7»\nENV A=\x24{A}\n", "A", int, 7],
  ["Dockerfile.prod", "ENV HEAP «-Xmx512m→-Xmx64m»\n", "HEAP", unit("m"), 64],
  ["vite.config.ts", "export default defineConfig({ build: { n: «1→7» } });", "build.n", int, 7],
  ["vite.config.js", "export default defineConfig(({ mode }) => ({ n: «1→7» }));", "n", int, 7],
  ["a.config.mjs", "export default { ...base, p: [x(), terser({ c: { n: «1→7» } })] } satisfies C;", "p.1.c.n", int, 7],
  ["a.cjs", "module.exports = { f() {}, m: [new T({ on: «true→false» })] };", "m.0.on", bool, false],
  ["a.cjs", "module.exports = { n: «1→7» };", "module.exports.n", int, 7],
  ["a.js", "const out = await minify(code, { c: { n: «1→7» } });", "minify.c.n", int, 7],
  ["a.js", "const n = «1→7»;\nexport default { n: n };", "n", int, 7],
  ["p.json", '{"n": "«1→7»"}', "n", int, 7],
  ["p.json", '{"b": "«on→off»"}', "b", bool, false],
  ["p.json", '{"t": "«30s→7s»"}', "t", unit("s"), 7],
  ["p.yml", "memory: «128Mi→64Mi»\n", "memory", unit("Mi"), 64],
  ["p.toml", "n = '«4→8»'\n", "n", choice(4, 8), 8],
  ["t.py", 'N = "«1→7»"\n', "N", int, 7],
  ["run.sh", "HEAP=«512m→64m»\n", "HEAP", unit("m"), 64],
  ["p.ini", "[Pool]\nMaxSize = «2→7»\n", "pool.maxsize", int, 7],
  ["p.properties", "! n 1\npool.n   «2→7»\nm: 3\n", "pool.n", int, 7],
  ["Makefile", "OPT = «2→s»\nall:\n\tOPT=3 cc\n", "OPT", choice(2, "s"), "s"],
  ["Makefile", "OPT := «-O2→-Os» # why\n", "OPT", choice("-O2", "-Os"), "-Os"],
  ["Makefile", "define x\nN = 1\nendef\nifdef A\n\toverride N = «2→7»\nendif\n", "N", int, 7],
  [".env", 'F="-a« -b→ -c -b»"\n', "F", dashes, ["-a", "-c", "-b"]],
  [".env", "F=«-a→'-a -b'»\n", "F", dashes, ["-a", "-b"]],
  [".env", "F=-a,-b«→,-c»\n", "F", dashes, ["-a", "-b", "-c"]],

  ["Makefile", "CFLAGS = «-O2→-O3» -fno-plt $(X)«→ -flto» # why\n", "CFLAGS", flags, ["-O3", "-flto"]],
  ["Makefile", "F = -O2 \\\n  -flto-x«→ -flto»\n", "F", flags, ["-O2", "-flto"]],
  ["Makefile", "F = \\\n  -g \\\n  «-O2→-Os» \\\n  -Wall\n", "F", flags, ["-Os"]],
  ["Makefile", "F ?= -g\nF += «-O2→-Os»\nifdef D\nF += -O3\nendif\n", "F", flags, ["-Os"]],
  ["Makefile", "F = -O2«→ --param x=1»\n", "F", flags, ["-O2", "--param x=1"]],
  [".env", 'F="«-O2→-O3» $MORE"\n', "F", flags, ["-O3"]],
  ["b.sh", 'export F="«-O2→-O3» $MORE"\n', "F", flags, ["-O3"]],
  ["p.json", '{"f": ["-g", "«-O2→-O3»"«→, "-flto"»]}', "f", flags, ["-O3", "-flto"]],
  ["setup.py", 'args = ["-D A", "«-O2→-O3»"]\n', "args", flags, ["-O3"]],
  ["Makefile", "F = -O2 \\\n  -Wall«→ -flto» \\\n#  -g\nX = 1\n", "F", flags, ["-O2", "-flto"]],
  ["Makefile", "F = -O2«→ -flto» \\\n\nX = 1\n", "F", flags, ["-O2", "-flto"]],
  ["Makefile", "F = $(filter-out -O3 -flto -g,$(X)) «-O2→-Os»\n", "F", flags, ["-Os"]],
  ["Makefile", "F = -g\nF += -O1«→ -O3»\n", "F", flags, ["-O3"]],
  ["Makefile.linux", "F = «-O2→-Os» -g\n", "F", flags, ["-Os"]],
  ["x.cmake", "set(F\n  -O2 # not -flto yet\n  -g«→ -flto»\n)\n", "F", flags, ["-O2", "-flto"]],
  ["x.cmake", "set(F -g # why\n«-flto→» -O2)\n", "F", flags, ["-O2"]],
  ["x.cmake", 'set(F "«-O2→-O3»"« "-flto"→»)\n', "F", flags, ["-O3"]],
  ["x.cmake", 'set(F "-g;«-O2;-flto→-O3»")\n', "F", flags, ["-O3"]],
  ["x.cmake", 'add_compile_options("-O2«→;-flto»")\n', "add_compile_options", flags, ["-O2", "-flto"]],
  ["x.cmake", 'add_link_options(«-flto→""»)\n', "add_link_options", flags, []],
  ["a.conf", "opts «-flto→''»\n", "opts", flags, []],
  ["tox.ini", "[a]\nf =\n  -O2\n  # -flto\n  -g«→ -flto»\n", "a.f", flags, ["-O2", "-flto"]],
  ["Dockerfile", 'ENV F=«$BASE→"$BASE -O2"»\n', "F", flags, ["-O2"]],

  ["a.bin", "x -Xmx«512→7»m -Xms1m\n", "heap", { ...int, pattern: "-Xmx(\\d+)m" }, 7],
  ["p.json", "{ broken\nsize:\n«1m→7m»", "n", { ...unit("m"), pattern: "^size:\\n(.*)$" }, 7],

  // A value that goes on over several lines.
  ["p.properties", "n = \\\n    «2→7»\nm = 3\n", "n", int, 7],
  ["p.properties", "t = a \\\n n = 1\nn = «2→7»\n", "n", int, 7],
  ["p.properties", "t = a\\\\\nn = «2→7»\n", "n", int, 7],
  ["setup.cfg", "[a]\nn =\n    # why\n    «2→7»\nm = 3\n", "a.n", int, 7],
  ["setup.cfg", "[a]\nl =\n    a\n    b«→\n    c»\n\nm = 3\n", "a.l", abc, ["a", "b", "c"]],
  ["tox.ini", "[a]\nf = -g\n    «-O2→-O3»\n    --cov=x\n", "a.f", flags, ["-O3"]],
  ["p.ini", "dir = C:\\x\\\nn = «2→7»\n", "n", int, 7],
  ["p.ini", "[a]\n  m = 1\n    n = «2→7»\n", "a.n", int, 7],
]);

// biome-ignore format: one case on each line
test.each([
  ["p.properties", "l = «a,\\\n    b→c,a»\nm = 3\n", "l", abc, ["a", "b"], ["c", "a"]],
  ["p.properties", "s = «fa\\\n    st→slow»\nm = 3\n", "s", choice("fast", "slow"), "fast", "slow"],
  ["p.ini", "s = «a \\\n  b→c»\nm = 3\n", "s", choice("a b", "c"), "a b", "c"],
  ["p.cfg", "[a]\ns =\n  «x\n  y→z»\nm = 3\n", "a.s", choice("x", "z"), "x\ny", "z"],
  [".env", "N=«\\\n2→7»\nM=3\n", "N", int, 2, 7],
  ["x.conf", "work_mem = «1GB→64MB»\n", "work_mem", unit("MB"), 1024, 64],
  ["x.conf", "timeout «2min→7s»\n", "timeout", unit("s"), 120, 7],
  ["x.conf", "maxmemory «0→7mb»\n", "maxmemory", unit("mb"), 0, 7],
  ["x.cmake", 'option(LTO "Link late"«→ ON»)\n', "LTO", bool, false, true],
  ["Makefile", "F = «-flto -O3 -g -O2→-Os -g»\n", "F", flags, ["-O2", "-flto"], ["-Os"]],
  ["Makefile", "F =«→ -O2»\n", "F", flags, [], ["-O2"]],
  ["p.yml", 'f: «-O2→"-O2 -flto"»\n', "f", flags, ["-O2"], ["-O2", "-flto"]],
])("%s %j is read and changed", (file, marked, key, gene, present, value) => {
  const [before, after] = ["$1", "$2"].map((side) => marked.replace(/«([^→]*)→([^»]*)»/g, side));
  expect(read(file, before, key, gene)).toEqual(present);
  expect(write(file, before, key, gene, value).toString()).toBe(after);
});

// biome-ignore format: one case on each line
test.each([
  ["postgresql.conf", "«#work_mem = 4MB→work_mem = 16MB»\t\t# min 64kB\nport = 1\n", "work_mem", unit("MB"), 4, 16],
  ["postgresql.conf", "fsync = on«→\njit = off\n»", "jit", bool, true, false],
  ["postgresql.conf", "port = 1\n«→pg.max = 7\n»", "pg.max", int, 4, 7],
  ["redis.conf", "# maxmemory <bytes>\n# maxmemory is not set\nport 0\n«→maxmemory 7mb\n»", "maxmemory", unit("mb"), 0, 7],
  ["redis.conf", "# policy names follow\nport 0\n«→policy b\n»", "policy", choice("a", "b"), "a", "b"],
  ["redis.conf", "port 0\n«→lazy yes\n»", "lazy", bool, false, true],
  ["nginx.conf", "http {«→\n    gzip on;»\n    sendfile on;\n}\n", "http.gzip", bool, false, true],
  ["haproxy.cfg", "global«→\n  tune.size 7»\n  daemon\nbackend b\n  mode tcp\n", "global.tune.size", int, 4, 7],
  ["php.ini", "[opcache]\n«;opcache.files=4→opcache.files=7»\n", "opcache.files", int, 4, 7],
  ["php.ini", "[opcache]\nopcache.jit=0«→\nopcache.files=7»\n", "opcache.files", int, 4, 7],
  ["p.ini", "[a]\nm=1«→\nn=7»\n\n[b]\n;n=2\n", "a.n", int, 4, 7],
  ["p.ini", "[a]\nm = 1\n«→\n[b]\nn = 7\n»", "b.n", int, 4, 7],
  [".env", "A=1\n«→F='-g -O3'\n»", "F", flags, "-g -O2", ["-O3"]],
  ["p.json", '{\n«→  "a": { "n": 7 },\n»  "m": 1 // why\n}', "a.n", int, 4, 7],
  ["p.yml", "a:\n  m: 1 # why«→\n  size: 7MB»\nb: 2\n", "a.size", unit("MB"), 4, 7],
  ["p.toml", "[a]\nm = 1«→\nsize = 7»\n[b]\n", "a.size", int, 4, 7],
  ["Cargo.toml", "[package]\n«→\n[profile.release]\nlto = true\n»", "profile.release.lto", bool, false, true],
  ["t.h", "«// #define N 4→#define N 7»\n", "N", int, 4, 7],
])("an absent key is added to %s %j only for another value than its default", (file, marked, key, type, given, value) => {
  const [before, after] = ["$1", "$2"].map((side) => marked.replace(/«([^→]*)→([^»]*)»/g, side));
  const gene = { ...type, default: given };
  const present = read(file, before, key, gene);
  expect(present).toEqual(type === flags ? ["-O2"] : given);
  expect(write(file, before, key, gene, present).toString()).toBe(before);
  expect(write(file, before, key, gene, value).toString()).toBe(after);
});

test.each([
  ["x.conf", "n 128MB\n", int, /Add "unit": "MB"/],
  ["x.conf", "n 4096\n", unit("MB"), /4096, which cannot be converted to MB/],
  ["x.conf", "n 1g\n", unit("mb"), /Set "unit" to "g"/],
  ["x.conf", "n 512kB\n", unit("MB"), /no whole number of MB/],
  ["x.conf", "#n = 4\n", int, /give the gene a "default"/],
  ["x.conf", "a { n 1; }\nb { n 2; }\n", int, /lines 1, 2/],
  ["Makefile", "n = -O2\n", int, /Use the type "flags".*"pattern"/],
  ["p.ini", "n =\n  m = 1\n", choice("", "a"), /a group of the settings below it/],
  ["p.properties", "t = \\\n n = 1\n", int, /does not set "n"/],
  ["p.json", '{"n": 1}', flags, /a string or a list of strings/],
  ["a.txt", "n=1\nn=2\n", { ...int, pattern: "n=(\\d)" }, /more than once in a.txt, on lines 1, 2/],
  ["a.txt", "m=1\n", { ...int, pattern: "n=(\\d)" }, /matches nothing/],
])("refuses %s %j", (file, text, gene, message) => {
  expect(() => read(file, text, "n", gene)).toThrow(message);
});

test.each([
  ["nginx.conf", "http {\n server { a 1; }\n server { a 2; }\n}\n", "server.n"],
  ["nginx.conf", "events {\n}\nhttp {\n a 1;\n}\n", "worker_connections"],
  ["haproxy.cfg", "global\n  daemon\nbackend b\n  mode tcp\n", "nbthread"],
  ["p.yml", "a:\nb: 1\n", "a.size"],
  ["p.json", '{"a": null}', "a.size"],
])("a key with no clear place is not added to %s %j", (file, text, key) => {
  expect(() => write(file, text, key, { ...int, default: 1 }, 2)).toThrow(/not clear where to add it/);
});

test("a pattern can lie among the flags of another gene", () => {
  const slots = [
    { file: "Makefile", key: "CFLAGS", gene: flags },
    { file: "Makefile", key: "unroll", gene: { ...int, pattern: "unroll-times=(\\d+)" } },
  ];
  const before = Buffer.from("CFLAGS = -O2 --param max-unroll-times=8 -flto\n");
  const after = Buffer.from(writeGenes("Makefile", before, slots, [["-O3", "-funroll-loops"], 16]));
  expect(after.toString()).toBe("CFLAGS = -O3 --param max-unroll-times=16 -funroll-loops\n");
  expect(readGenes("Makefile", after, slots)).toEqual([["-O3", "-funroll-loops"], 16]);
});
