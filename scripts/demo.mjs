// `npm start`: takes the circle-packing example, in a new temporary repository, from the search to a branch.
import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const dir = join(mkdtempSync(join(tmpdir(), "loreley-demo-")), "circle-packing");

function loreley(args, options) {
  const { status, stdout } = spawnSync(process.execPath, [cli, ...args], options);
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

function show(...args) {
  console.log(`\n$ loreley ${args.join(" ")}`);
  loreley(args, { cwd: dir, stdio: "inherit" });
}

function readStatus() {
  return JSON.parse(loreley(["status", "--json"], { cwd: dir, stdio: ["ignore", "pipe", "inherit"] }));
}

// Ctrl-C is for the run, which ends in order.
process.on("SIGINT", () => {});

console.log(`Packing 26 circles into a square by tuning a solver, in ${dir}`);
loreley(["init", dir, "--example", "circle-packing"], { stdio: ["ignore", "ignore", "inherit"] });
show("run", ...process.argv.slice(2));
const { state, best } = readStatus();
if (state === "finished" && best && best.ordinal !== null) {
  show("shrink", "best");
  show("verify", "shrunk");
  if (["improved", "trade-off"].includes(readStatus().shrunk[0].verdict)) show("branch", "shrunk", "better-packing");
}
console.log(`
To open it in VS Code, and then choose "Loreley: Open Dashboard" in the command palette:
  npm run package && code --install-extension loreley.vsix && code "${dir}"

To get the \`loreley\` command, and go on in a terminal:
  npm install --global . && cd "${dir}"`);
