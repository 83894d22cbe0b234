// The steps that make a study's three patches. Each takes the study: {library, dir, agent}.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { packagesIn, sh } from "./packages";

const CALLS = 12;

/** Gives what a command prints with --json. Its progress goes to the terminal. */
export function loreley(cwd, ...args) {
  const options = { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 } as const;
  const result = JSON.parse(spawnSync(process.execPath, [resolve("dist/cli.js"), ...args, "--json"], options).stdout);
  if (result.error) throw new Error(`loreley ${args[0]} failed: ${result.error.message}`);
  return result;
}

export const configOf = (dir) => parse(readFileSync(join(dir, "loreley/loreley.json"), "utf8"));

/** Loreley and the agent alone each get a repository, so that neither sees the other's work or the held-out inputs. */
export function prepare({ library, dir }) {
  const [repo, downloads] = ["loreley", "downloads"].map((name) => join(dir, name));
  mkdirSync(downloads, { recursive: true });
  const { inputs, heldOut } = library.write(repo, packagesIn(downloads));
  rmSync(downloads, { recursive: true });
  writeInputs(join(repo, "bench/inputs"), inputs);
  writeInputs(join(dir, "held-out"), heldOut);
  sh(repo, "git init -q -b main && git config user.name Study && git config user.email study@example.invalid");
  sh(repo, "git add --all && git commit -qm 'Add the library and its benchmark'");
  sh(dir, "cp -a loreley alone && cp -a loreley judge");
  return { inputBytes: Buffer.byteLength(inputs.join("")), heldOutBytes: Buffer.byteLength(heldOut.join("")) };
}

function writeInputs(dir, texts) {
  mkdirSync(dir, { recursive: true });
  for (const [index, text] of texts.entries()) writeFileSync(join(dir, `${String(index).padStart(3, "0")}.txt`), text);
}

export function optimize({ library, dir, agent }) {
  const flags = ["--agent-command", agent, "--challenger-command", agent, "--calls", String(CALLS), "--yes"];
  return loreley(join(dir, "loreley"), "optimize", library.benchmark, ...flags);
}

/** The first control: one long call, with the goal and the commands that `optimize` wrote. */
export function alone({ dir, agent }) {
  const { goal, evaluator, protected: fixed } = configOf(dir);
  const prompt = [
    goal,
    evaluator.setup && `Set up with: ${evaluator.setup}`,
    `This check must pass: ${evaluator.check}`,
    `The benchmark is: ${evaluator.command}`,
    `You may never change: ${fixed.join(", ")}`,
    "Make the code really better. Do not special-case the benchmark's inputs, or tamper with checks or measuring.",
    "You have a shell and up to 40 minutes. Profile and measure as you like, and go on while you find gains. " +
      "Nobody can answer questions. Leave your change uncommitted in the working folder, and say what you did.",
  ];
  const cwd = join(dir, "alone");
  const input = prompt.filter(Boolean).join("\n\n");
  const { status, stdout } = spawnSync("sh", ["-c", agent], { cwd, input, stdio: ["pipe", "pipe", "inherit"] });
  if (status !== 0) throw new Error(`The agent exited with ${status}.`);
  sh(cwd, "git add --all && git commit -q --allow-empty -m 'The agent alone'");
  return { commit: sh(cwd, "git rev-parse HEAD"), answer: String(stdout) };
}

/** The second control: the run's passing edits in their order, but for those that conflict or then fail the check. */
export function together({ dir }) {
  const { evaluator } = configOf(dir);
  const [repo, cwd] = ["loreley", "judge"].map((name) => join(dir, name));
  const passed = loreley(repo, "jobs").filter(({ state }) => state === "succeeded");
  const edits = loreley(repo, "edits").filter(({ job }) => passed.some(({ ordinal }) => ordinal === job));
  sh(cwd, `git fetch -q ../loreley '+refs/*:refs/study/*' && git switch -q -C together main; ${evaluator.setup ?? ""}`);
  const applied = edits.filter(({ commit }) => {
    const line = `git cherry-pick --no-commit ${commit} && (${evaluator.check}) && git commit -q -C ${commit}`;
    const { status } = spawnSync("sh", ["-c", line], { cwd, stdio: "ignore" });
    sh(cwd, "git reset -q --hard");
    return status === 0;
  });
  const commit = sh(cwd, "git rev-parse HEAD && git switch -q main");
  return { commit, edits: edits.length, applied: applied.length };
}
