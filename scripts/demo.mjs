// `npm start`: runs the circle-packing example in a new temporary repository.
import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const dir = join(mkdtempSync(join(tmpdir(), "loreley-demo-")), "circle-packing");

function loreley(args, options) {
  const { status } = spawnSync(process.execPath, [cli, ...args], options);
  if (status !== 0) process.exit(status ?? 1);
}

// Ctrl-C is for the run, which ends in order.
process.on("SIGINT", () => {});

console.log(`Packing 26 circles into a square by tuning a solver, in ${dir}\n`);
loreley(["init", dir, "--example", "circle-packing"], { stdio: ["ignore", "ignore", "inherit"] });
loreley(["run", ...process.argv.slice(2)], { cwd: dir, stdio: "inherit" });
console.log(`
To open it in VS Code, and then choose "Loreley: Open Dashboard" in the command palette:
  npm run package && code --install-extension loreley.vsix && code "${dir}"

To get the \`loreley\` command, and go on in a terminal:
  npm install --global . && cd "${dir}"`);
