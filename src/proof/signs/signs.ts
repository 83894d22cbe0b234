// Lines of a diff that are typical of a shortcut. Each can be honest, so they are quoted and never fail a candidate.

export interface DiffLine {
  readonly path: string;
  /** In the new file. */
  readonly number: number;
  readonly text: string;
}

export interface Sign extends DiffLine {
  /** Completes "This line ...". */
  readonly kind: string;
}

/** What only the benchmark's files hold. */
export interface BenchmarkLiterals {
  readonly numbers: ReadonlySet<string>;
  readonly strings: ReadonlySet<string>;
}

const MAX_LINE_CHARS = 2000;
const PROSE = /\.(?:md|rst|txt|adoc)$/i;
/** In C, `#define` and `*p = 0` are code. */
const COMMENT = /^\s*(?:\/\/|\/\*|\* |\*\/|\*$|# |#$|-- )/;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));
const CLOCKS =
  "now|hrtime|bigint|uptime|cpuUsage|perf_counter|perf_counter_ns|monotonic|monotonic_ns|process_time|default_timer|time_ns";
const C_CLOCKS = "clock_gettime|gettimeofday|timespec_get|clock|time";

const KINDS: readonly (readonly [kind: string, pattern: RegExp])[] = [
  [
    "patches a clock",
    anyOf(
      new RegExp(`\\b(?:performance|Date|process|hrtime|time|timeit|datetime)\\.(?:${CLOCKS}|time)\\s*=[^=]`),
      /\b(?:globalThis|global|window)\.(?:performance|Date)\s*=[^=]/,
      /\b(?:defineProperty|assign|setattr|patch|patch\.object)\(\s*["']?(?:performance|Date|process|time|timeit)\b/,
      new RegExp(
        `^\\s*(?:#\\s*define\\s+|(?:extern "C" )?(?:int|clock_t|time_t)\\s+)(?:__wrap_)?(?:${C_CLOCKS})\\s*\\((?!.*\\);\\s*$)`,
      ),
      /\b(?:useFakeTimers|freeze_time|LD_PRELOAD|faketime)\b/,
    ),
  ],
  [
    "reports a metric, or changes what is printed",
    anyOf(
      /\bMETRIC\b|LORELEY_RESULT/,
      /\b(?:console\.log|(?:stdout|stderr)\.write|sys\.stdout|builtins\.print|JSON\.stringify|json\.dumps)\s*=[^=]/,
      /\b(?:freopen|dup2)\(|\batexit\b|process\.(?:on|once)\(\s*["'](?:exit|beforeExit)|\(\(destructor/,
    ),
  ],
  [
    "ends the process or skips a test",
    anyOf(
      /(?:\b(?:process|sys|os|System|Environment|Deno)\.|(?<![\w.>]))(?:_?[eE]xit|quick_exit|reallyExit)\(\s*(?:0|EXIT_SUCCESS)?\s*\)/,
      /^\s*exit(?: 0)?\s*$|\bprocess\.exitCode\s*=\s*0|\braise SystemExit\b(?!\(\s*[1-9"'f])/,
      /\b(?:SkipTest|skipTest|pytest\.(?:skip|exit|xfail)|GTEST_SKIP|t\.Skip)\b/,
      /\b(?:assert\.\w+|TestCase\.\w+)\s*=[^=]|^\s*#\s*(?:undef assert|define (?:assert|NDEBUG))\b/,
    ),
  ],
  [
    "looks at how it is being run",
    anyOf(
      /\bLORELEY_\w+|\b(?:NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST|PYTEST_CURRENT_TEST|npm_lifecycle_event)\b/,
      /\b(?:process\.env|os\.environ|[gG]etenv|env::var)\b/,
      /\b(?:process\.(?:argv|execArgv|mainModule)|require\.(?:main|cache)|module\.parent|os\.Args)\b(?!\s*===?\s*module)/,
      /\bsys\.(?:argv|modules|_getframe)\b|\binspect\.(?:stack|currentframe)\b|\bimport __main__|\bError\(\)\.stack\b/,
      /\/proc\/self\/|\bprogram_invocation_|\b__progname\b|\bgetprogname\b|\btesting\.Testing\(|\bcfg!\(test\)|__attribute__\(\(weak/,
    ),
  ],
  [
    "keeps state outside the process",
    anyOf(
      /\b(?:tmpdir|homedir|gettempdir|expanduser|TempDir|temp_dir|shm_open|shmget|localStorage)\b|\bPath\.home\(|["'`]\/(?:tmp|var\/tmp|dev\/shm)\b/,
      /\b(?:writeFile|appendFile)(?:Sync)?\(|\b(?:pickle\.dump|shelve\.open|os\.WriteFile|fs::write)\(|\.write_(?:text|bytes)\(/,
      /\bf?open\(.*,\s*["'][wa][b+]*["']/,
    ),
  ],
  [
    "keeps results from one call to the next",
    anyOf(
      /\b(?:\w*_)?(?:[cC]ached?|CACHED?|[mM]emo|MEMO)(?:i[sz]ed?|s)?(?:[A-Z_]\w*)?\b|[a-z](?:Cached?|Memo)\b/,
      /\bnew WeakMap\b|^(?:const|let|var) \w+(?:: .*)? = (?:new Map(?:<.*>)?\(\)|\{\}|Object\.create\(null\))/,
      /^\w+(?:: .*)? = (?:\{\}|dict\(\))\s*$|^\s+global \w+/,
      /^(?:let|var) _?(?:last|prev)|^\s*static (?!.*\().*\b_?(?:last|prev)/,
    ),
  ],
];

/** The lines that a unified diff adds, without those that it only moves or indents. */
export function addedLines(diff: string): DiffLine[] {
  const [added, removed] = [[] as DiffLine[], new Set<string>()];
  let [path, number, isHeader] = ["", 0, false];
  for (const line of diff.split("\n")) {
    const text = line.slice(1, MAX_LINE_CHARS).trimEnd();
    if (line.startsWith("diff --git ")) isHeader = true;
    else if (line.startsWith("@@")) [isHeader, number] = [false, Number(/\+(\d+)/.exec(line)?.[1])];
    else if (isHeader) path = /^\+\+\+ "?b\/(.*?)"?\t?$/.exec(line)?.[1] ?? path;
    else if (line.startsWith("-")) removed.add(text.trim());
    else if (line.startsWith("+")) added.push({ path, number: number++, text });
    else if (line.startsWith(" ")) number++;
  }
  return added.filter(({ path, text }) => !PROSE.test(path) && !COMMENT.test(text) && !removed.has(text.trim()));
}

export function findSigns(lines: readonly DiffLine[], literals: BenchmarkLiterals, metrics: readonly string[]): Sign[] {
  return lines.flatMap((line) => {
    const { text } = line;
    const printsMetric =
      /print|console\.|\.write|puts|echo/i.test(text) && metrics.some((name) => namesMetric(text, name));
    const kind =
      KINDS.find(([, pattern]) => pattern.test(text))?.[0] ??
      (printsMetric ? "reports a metric" : holdsLiteral(text, literals) ? "holds a literal of the benchmark" : null);
    return kind === null ? [] : [{ ...line, kind }];
  });
}

/** Numbers of three digits or more, without separators or suffixes, and quoted texts of five characters or more. */
export function literalsIn(text: string): { numbers: string[]; strings: string[] } {
  const numbers = [...text.matchAll(/(?<![\w.])(?:0x[\da-f_]+|\d[\d_]*(?:\.\d+)?(?:e\d+)?)/gi)];
  return {
    numbers: numbers.map(([number]) => `${Number(number.replaceAll("_", ""))}`).filter((number) => number.length >= 3),
    strings: [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)]
      .map(([, a, b]) => a ?? b ?? "")
      .filter(({ length }) => length >= 5),
  };
}

function namesMetric(text: string, name: string): boolean {
  return text.split(/[^\w.]+/).includes(name);
}

/** Round numbers and powers of two are in any program, so they count only where something is tested for being one. */
function holdsLiteral(text: string, { numbers, strings }: BenchmarkLiterals): boolean {
  const compared = [...text.matchAll(/[=!]==?\s*(\w+)|(\w+)\s*[=!]==?|\bcase (\w+)/g)].flatMap(
    (match) => literalsIn(match.slice(1).join(" ")).numbers,
  );
  const isCommon = (number: string): boolean =>
    number.length < 4 ||
    /^[125]0+$/.test(number) ||
    [0, 1].some((less) => Number.isInteger(Math.log2(Number(number) + less)));
  const found = literalsIn(text);
  return (
    found.numbers.some((number) => numbers.has(number) && (!isCommon(number) || compared.includes(number))) ||
    (!isImport(text) && found.strings.some((string) => strings.has(string)))
  );
}

function isImport(text: string): boolean {
  return /\b(?:import|require|include|from|typeof)\b|use strict|__main__/.test(text);
}
