import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const BESIDE_THE_BUNDLES = ["package.json", ".vscodeignore", "docs", "media", "examples", "templates"];

/** Packs any extension's folder, with the flags of `npm run package`. */
export async function packFolder(folder: string, vsix: string): Promise<string> {
  const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license"];
  // Test files run side by side, so a .vsix must appear whole or not at all.
  const partial = `${vsix}.${randomUUID()}`;
  const vsce = resolve("node_modules/@vscode/vsce/vsce");
  await promisify(execFile)(process.execPath, [vsce, "package", ...flags, "--out", partial], { cwd: folder });
  await rename(partial, vsix);
  return vsix;
}

/** Packs Loreley with the bundles in `packageDir`, unless `outDir` already holds the result. */
export async function packLoreley(packageDir: string, outDir = packageDir): Promise<string> {
  const vsix = join(outDir, "loreley.vsix");
  if (existsSync(vsix)) return vsix;
  const stage = await mkdtemp(join(tmpdir(), "loreley-vsix-"));
  try {
    await cp(join(packageDir, "dist"), join(stage, "dist"), { recursive: true });
    for (const name of BESIDE_THE_BUNDLES.filter(existsSync)) await cp(name, join(stage, name), { recursive: true });
    return await packFolder(stage, vsix);
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}
