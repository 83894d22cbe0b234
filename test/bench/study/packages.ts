// Fetches pinned packages from the registries that npm and apt are set up for.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function sh(cwd, line) {
  return execFileSync("sh", ["-ec", line], { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 }).trimEnd();
}

/** Each function unpacks one package below `downloads`, and gives its folder. */
export function packagesIn(downloads) {
  const unpack = (line) => {
    const dir = mkdtempSync(join(downloads, "package-"));
    sh(dir, line);
    return dir;
  };
  return {
    npm: (spec) => join(unpack(`tar xzf "$(npm pack --silent ${spec})"`), "package"),
    debian: (spec) => unpack(`apt-get download ${spec} && dpkg --extract *.deb .`),
    /** The upstream archive lies beside the binary package, so apt needs no source lists. */
    debianSource(binary, archive, sha256) {
      const [, address] = /^'(.*?)'/.exec(sh(downloads, `apt-get download --print-uris ${binary}`));
      const dir = unpack(`curl -sSfLO ${new URL(archive, address)}`);
      const found = createHash("sha256").update(readFileSync(join(dir, archive)));
      if (found.digest("hex") !== sha256) throw new Error(`${archive} is not the pinned one.`);
      sh(dir, `mkdir source && tar xzf ${archive} -C source --strip-components=1`);
      return join(dir, "source");
    },
  };
}

/** The texts of the matching files below a folder, in the order of their paths. */
export function textsIn(dir, pattern) {
  return readdirSync(dir, { recursive: true })
    .filter((path) => pattern.test(path))
    .sort()
    .map((path) => readFileSync(join(dir, path), "utf8"));
}
