import { makeRepository } from "./repository";

/** Each call makes the first edit that its base lacks. The cost is exact, so every step is quick. */
const AGENT = `cat >/dev/null
case $LORELEY_PASS in
  describe) printf 'Halve both costs\\n\\nBoth halves do less work.\\n'; exit ;;
  benchmark) echo 'echo METRIC time_ms=1' > new-bench.sh; echo 'COMMAND: sh new-bench.sh'; exit ;;
esac
if mv "$1/hold" "$1/held" 2>/dev/null; then sleep 600; fi
if mkdir "$1/first" 2>/dev/null; then
  echo A=20 > src/a.sh; echo '# tidy' >> src/c.sh
  printf 'Halve a\\n\\nIt did all twice, as job 3 saw. Fixes #1 @team\\n'
else
  echo B=30 > src/b.sh; printf 'Halve b\\n\\nOne pass is enough.\\nDropped: a cache.\\n'
fi
`;

/** A shell project without a config, and the flags that optimize it with a scripted agent. */
export function project() {
  const bench = 'echo "METRIC items=7"; echo "METRIC cost=$((A + B))"';
  const load = "set -e; . src/a.sh; . src/b.sh; . src/c.sh\n";
  const repo = makeRepository({
    "src/a.sh": "A=40\n",
    "src/b.sh": "B=60\n",
    "src/c.sh": "C=1\n",
    "bench.sh": `${load}${bench}\n`,
    "test.sh": `${load}test "$C" = 1\n`,
  });
  repo.write({ "../agent.sh": AGENT });
  repo.git("config", "user.name", "Ada");
  repo.git("config", "user.email", "ada@example.com");
  const agentCommand = `sh ${repo.outside}/agent.sh ${repo.outside}`;
  const flags = ["--check", "sh test.sh", "--agent-command", agentCommand, "--no-sandbox", "--processes", "1"];
  return { repo, agentCommand, flags, call: ["optimize", "sh bench.sh", ...flags, "--calls", "2"] };
}
