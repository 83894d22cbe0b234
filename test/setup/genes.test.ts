import { PassThrough, Readable } from "node:stream";
import { expect, test } from "vitest";
import { interview } from "../../src/cli/interview";
import { readGenes } from "../../src/gene-files";
import { leftToFillIn, proposeGenesIn, renderConfig, suggestGeneFiles, suggestSetup } from "../../src/setup";
import { makeRepository } from "../support/repository";

const FILES = {
  "README.md": "Size = 3\n",
  "package-lock.json": '{"lockfileVersion": 3}',
  "app.json": '{"workers": "8", "jvm": "-Xmx512m", "order": ["a", "b"], "args": ["--fast", "--out", "x"], "name": ""}',
  Makefile: "CC = cc\nCFLAGS = -Wall -O2 \\\n  -fno-plt -fPIC -Iinclude\n",
  "etc/redis.conf": "maxmemory 256mb\nappendonly no\nappendfsync everysec\nsave 900 1\nsave 300 10\n",
  "score.sh": 'echo "METRIC size=$(tr -dc 0-9 < etc/redis.conf | cut -c1-3)"\n',
};

test("files are suggested, and each proposed gene can be read from its file", async () => {
  const { dir } = makeRepository(FILES);
  expect(await suggestGeneFiles(dir)).toEqual(["etc/redis.conf", "Makefile", "app.json", "score.sh"]);
  const proposed = {};
  for (const file of ["etc/redis.conf", "Makefile", "app.json"]) {
    for (const { key, gene } of await proposeGenesIn(dir, file)) {
      const [now] = readGenes(file, Buffer.from(FILES[file]), [{ file, key, gene }]);
      proposed[key] = { now, ...gene };
    }
  }
  expect(Object.keys(proposed).join(" ")).toBe("maxmemory appendonly appendfsync CC CFLAGS workers jvm order args");
  expect(proposed).toMatchObject({
    maxmemory: { now: 256, min: 64, max: 1024, unit: "mb" },
    appendonly: { now: false, type: "bool" },
    CFLAGS: { options: [["-O1", "-O2", "-O3", "-Os"], "-fno-plt", "-funroll-loops", "-fomit-frame-pointer", "-flto"] },
    workers: { now: 8, min: 2, max: 32 },
    jvm: { now: 512, unit: "m" },
    args: { options: ["--fast"] },
  });
});

test("with no agent, the questions lead past wrong answers to a config that runs", async () => {
  const repo = makeRepository(FILES);
  const typed = [
    ...["", "none", "none", "sh score.sh", "", "size", "min", "none"],
    ...[
      "missing.conf",
      "../outside.conf",
      "",
      "1 9",
      "1, appendfsync 2",
      "512 to 100",
      "100 to 512",
      "",
      "everysec, no",
    ],
    ...["Makefile", "CFLAGS", "-O2|-O3 -flto", "", "2"],
  ];
  const output = new PassThrough({ encoding: "utf8" });
  const input = Readable.from(`${typed.join("\n")}\n`);
  const answers = await interview(repo.dir, await suggestSetup(repo.dir, {}), { input, output });
  expect(output.read()).toMatch(/cannot be read.*not inside.*"9" is not in the list.*the lowest.*at least two/s);
  expect(leftToFillIn(answers)).toEqual([]);

  repo.write({ "loreley.json": renderConfig(answers) });
  expect(repo.read("loreley.json")).toContain(
    '\n      "CFLAGS": { "type": "flags", "options": [["-O2", "-O3"], "-flto"] }\n',
  );
  expect((await repo.json("run")).jobs).toMatchObject({ total: 2, succeeded: 2 });
  const [{ genes }] = await repo.json("jobs");
  expect(Object.keys(genes["etc/redis.conf"])).toEqual(["appendfsync", "appendonly", "maxmemory"]);
});
