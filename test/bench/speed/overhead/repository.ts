import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FILES_PER_FOLDER = 50;
const GENES = ["A", "B", "C", "D"];
const IDENTITY = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false"];

/** Prints two objectives in conflict, and starts no process. */
export const EVALUATOR =
  '. ./params.env; echo "METRIC gain=$((A - B * B / 100000 - C / 9)) cost=$((A * A / 100000 + D))"';

export function git(cwd, ...args) {
  return execFileSync("git", [...IDENTITY, ...args], { cwd, encoding: "utf8", maxBuffer: 2 ** 30 }).trim();
}

export function writeParams(dir, value) {
  writeFileSync(join(dir, "params.env"), GENES.map((name) => `${name}=${value}\n`).join(""));
}

/** Gives `use` a synthetic repository of `fileCount` files with an experiment at its defaults, then removes it. */
export async function withRepository(fileCount, config, use) {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), "loreley-bench-")));
  try {
    const dir = join(outside, "repo");
    for (let index = 0; index < fileCount - 1; index++) {
      const folder = join(dir, "src", `part${Math.floor(index / FILES_PER_FOLDER)}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `file${index}.js`), `export const value = ${index};\n`.repeat(20));
    }
    writeParams(dir, 50_000);
    git(dir, "init", "--quiet");
    git(dir, "add", ".");
    git(dir, "commit", "--quiet", "--message", "Start");
    const experiment = {
      objectives: [
        { name: "gain", direction: "max" },
        { name: "cost", direction: "min" },
      ],
      evaluator: { command: EVALUATOR },
      genes: { "params.env": Object.fromEntries(GENES.map((name) => [name, { type: "int", min: 0, max: 100_000 }])) },
      ...config,
    };
    writeFileSync(join(dir, "loreley.json"), JSON.stringify(experiment));
    return await use(dir);
  } finally {
    rmSync(outside, { recursive: true, force: true });
  }
}
