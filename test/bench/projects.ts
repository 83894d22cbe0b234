// Takes published projects from no config to a verified branch: see docs/optimize.md. The agent is scripted.
// Usage: npm run bench:projects -- cli|editor [PROJECT...]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { startEditor } from "../real/editor/editor";
import { findProgram } from "../real/editor/support/code-server";
import { PUBLISHED } from "./projects/published";
import { packagesIn, sh } from "./study/packages";

const HOUR_MS = 3_600_000;
const FRONT_ENDS = { cli: startCommandLine, editor: startVsCode };

const [frontEnd, ...chosen] = process.argv.slice(2);
if (!Object.hasOwn(FRONT_ENDS, frontEnd) || !chosen.every((name) => Object.hasOwn(PUBLISHED, name))) {
  console.error(`Usage: npm run bench:projects -- cli|editor [${Object.keys(PUBLISHED).join("|")}]...`);
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), "loreley-projects-"));

/** Makes the repository, and gives the command of an agent that writes the project's edit. */
function prepare(name) {
  const { write, file, edit, answer, benchmark } = PUBLISHED[name];
  const dir = join(scratch, name);
  mkdirSync(dir);
  write(dir, packagesIn(scratch));
  sh(dir, "git init -q -b main && git config user.name Study && git config user.email study@example.invalid");
  sh(dir, "git add --all && git commit -qm 'Add the project'");
  writeFileSync(`${dir}.edited`, edit(readFileSync(join(dir, file), "utf8")));
  writeFileSync(`${dir}.answer`, answer);
  return { name, dir, benchmark, agent: `cp ${dir}.edited ${file} && cat ${dir}.answer` };
}

function startCommandLine() {
  const tarball = sh(".", `npm pack --silent --pack-destination ${scratch}`).split("\n").at(-1);
  sh(scratch, `npm install --prefix . --no-audit ./${tarball}`);
  return {
    optimize({ dir, benchmark, agent }) {
      const args = ["optimize", benchmark, "--agent-command", agent, "--calls", "2", "--yes"];
      spawnSync(join(scratch, "node_modules/.bin/loreley"), args, { cwd: dir, stdio: "inherit" });
    },
  };
}

async function startVsCode() {
  const PATH = [dirname(findProgram("cargo")), "/usr/bin"].join(":");
  const editor = await startEditor({
    env: { PATH, TMPDIR: tmpdir(), RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") },
  });
  return {
    close: editor.close,
    async optimize({ name, dir, benchmark, agent }) {
      const window = await editor.open(dir);
      const { page } = window;
      await window.command("Loreley: Optimize...");
      await window.asked("Optimize");
      await window.answer(benchmark);
      await window.asked("Who should edit");
      await window.answer("A command of your own");
      await page.getByText("reads the prompt on standard input").first().waitFor();
      await window.answer(agent);
      const ending = page
        .locator(".notification-list-item", { hasText: /The branch|No gain was proven/ })
        .or(page.locator(".notification-list-item .codicon-error"));
      const plan = page.locator(".dialog-message-detail");
      await plan.or(ending).first().waitFor({ timeout: HOUR_MS });
      if (await plan.isVisible()) await window.press("Start");
      await ending.first().waitFor({ timeout: HOUR_MS });
      console.log((await window.notifications()).join("\n"));
      await page.waitForTimeout(3000);
      await window.screenshot(`.cache/editor/${name}.png`);
      await page.close();
    },
  };
}

async function main() {
  const loreley = await FRONT_ENDS[frontEnd]();
  try {
    for (const name of chosen.length > 0 ? chosen : Object.keys(PUBLISHED)) {
      const project = prepare(name);
      console.log(`==== ${project.dir}`);
      const start = Date.now();
      await loreley.optimize(project);
      const message = sh(project.dir, "git log --format=%B --branches=loreley ^main");
      console.log(`==== ${name}, after ${Math.round((Date.now() - start) / 1000)} s:\n${message || "no branch"}\n`);
      if (!message.includes("Verified")) process.exitCode = 1;
    }
  } finally {
    await loreley.close?.();
  }
}

main();
