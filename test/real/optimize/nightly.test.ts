import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { makeRepository } from "../../support/repository";
import { type Hub, runWorkflow } from "./workflow";

const WORKFLOW = /^```yaml\n(.*?)^```/ms.exec(readFileSync("docs/nightly.md", "utf8"))[1];

/** It edits as the file `edit` says, and counts its calls. */
const AGENT = `cat >/dev/null
echo call >> "$1/calls"
cat "$1/edit" > src/a.sh
echo 'Halve a_b, "$(touch pwned)" and all'`;

/** The two calls that the workflow makes, on the pull requests in a file. */
const GH = `#!/usr/bin/env node
const fs = require("node:fs");
const file = __dirname + "/../pulls.json";
const pulls = JSON.parse(fs.readFileSync(file));
const flag = (name) => process.argv.find((_, index) => process.argv[index - 1] === "--" + name);
if (!process.env.GH_TOKEN) process.exit(4);
if (process.argv[3] === "create") {
  const [headRefName, base, title, body] = [flag("head"), flag("base"), flag("title"), fs.readFileSync(flag("body-file"), "utf8")];
  const pull = { url: "pull/" + pulls.length, state: "open", isCrossRepository: false, headRefName, base, title, body };
  fs.writeFileSync(file, JSON.stringify([...pulls, pull]));
} else {
  const listed = pulls.filter((pull) => ["all", pull.state].includes(flag("state")) && [undefined, pull.headRefName].includes(flag("head")));
  process.stdout.write(require("node:child_process").execFileSync("jq", ["-r", flag("jq")], { input: JSON.stringify(listed) }));
}`;

test("the nightly workflow searches on from its cache, and proposes each patch once", { timeout: 400_000 }, () => {
  const repo = makeRepository({ "src/a.sh": "A=40\n", "bench.sh": 'set -e; . src/a.sh; echo "METRIC cost=$A"\n' });
  const agents = [{ type: "command", command: `sh ${repo.outside}/agent.sh ${repo.outside}` }];
  const evaluator = { command: "sh bench.sh", profile: false };
  const config = { goal: "Cost less", objectives: [{ name: "cost", direction: "min" }], editable: ["src/**"] };
  repo.commit({ "loreley.json": JSON.stringify({ ...config, evaluator, agents }) });
  repo.write({ "../agent.sh": AGENT, "../pulls.json": "[]" });
  const remote = join(repo.outside, "remote.git");
  repo.git("clone", "--quiet", "--bare", ".", remote);
  const hub: Hub = {
    repo,
    remote,
    caches: new Map(),
    programs: { gh: GH, loreley: `#!/bin/sh\nexec node ${inject("packageDir")}/dist/cli.js "$@"` },
    env: { CALLS_PER_NIGHT: "1" },
  };
  const pulls = () => JSON.parse(repo.read("../pulls.json"));
  const branches = () => repo.git("-C", remote, "branch", "--list", "loreley/*").trim();
  const night = (edit: string) => {
    repo.write({ "../edit": edit, "../calls": "" });
    return { ...runWorkflow(WORKFLOW, hub), calls: repo.read("../calls").split("\n").length - 1 };
  };

  expect(night("A=50\n")).toMatchObject({ jobs: ["look", "search"], calls: 1 });
  expect(branches()).toBe("");

  const second = night("A=20\n");
  expect(second).toMatchObject({ jobs: ["look", "search", "propose"], calls: 1 });
  expect(readFileSync(join(second.artifacts, "result/dashboard.html"), "utf8")).toContain('"agentCalls":2');
  const [pull] = pulls();
  expect(pull).toMatchObject({ base: "main", headRefName: branches(), title: 'Halve a_b, "$(touch pwned)" and all' });
  expect(pull.body).toMatch(/^## Results.*Verified gain/s);
  expect(repo.git("-C", remote, "log", "--format=%an", `main..${branches()}`)).toBe("github-actions[bot]");
  expect(repo.git("-C", remote, "show", `${branches()}:src/a.sh`)).toBe("A=20");

  expect(night("A=20\n")).toMatchObject({ jobs: ["look"], calls: 0 });

  // The maintainer closes it and pushes. The new experiment finds the same patch.
  repo.write({ "../pulls.json": JSON.stringify([{ ...pull, state: "closed" }]) });
  const root = repo.commit({ "README.md": "Hello\n" });
  repo.git("push", "--quiet", remote, "main");
  const fourth = night("A=20\n");
  expect(readFileSync(join(fourth.artifacts, "result/report.md"), "utf8")).toContain(root);
  expect(fourth.summary).toContain("This patch was proposed before: pull/0");
  expect([pulls().length, branches()]).toEqual([1, pull.headRefName]);
});
