// The places in a home folder that the sandbox treats specially.

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Variables } from "../../host";

const LOGINS = [
  ...[".ssh", ".gnupg", ".netrc", ".git-credentials", ".config/git/credentials", ".password-store", ".pki"],
  ...[".aws", ".azure", ".config/gcloud", ".oci", ".kube", ".docker/config.json", ".config/containers/auth.json"],
  ...[".config/gh", ".config/hub", ".config/glab-cli", ".config/github-copilot", ".config/op", ".config/rclone"],
  ...[".vault-token", ".terraform.d/credentials.tfrc.json", ".pgpass", ".my.cnf", ".s3cfg", ".boto", ".env"],
  ...[".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".kaggle"],
  ...[".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".huggingface/token"],
  ...[".claude", ".claude.json", ".codex", ".gemini", ".config/opencode", ".local/share/opencode"],
  ...[".bash_history", ".zsh_history", ".local/share/fish", ".local/share/keyrings", ".local/share/kwalletd"],
  ...[".mozilla", ".thunderbird", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware"],
  ...[".config/microsoft-edge", ".config/Code", ".config/code-server", ".vscode-server/data"],
  ...["Library/Keychains", "Library/Cookies"],
  ...["Code", "Firefox", "Google/Chrome"].map((name) => `Library/Application Support/${name}`),
];

/** Tools need these, as for the address of a registry, so they are hidden only when they hold a secret. */
const SETTINGS = [
  ...[".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".config/pip/pip.conf", ".pip/pip.conf", ".condarc"],
  ...[".m2/settings.xml", ".gradle/gradle.properties", ".bundle/config", ".nuget/NuGet/NuGet.Config", ".gitconfig"],
  ...[".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile"],
];
const HOLDS_SECRET = /(token|password|secret|_auth|_key)["']?\s*[=:>]|:\/\/[^\s/:@]+:[^\s/@]+@/i;

/** These name a login, or the socket of a key agent, in another place than the usual one. */
const LOGIN_VARIABLES = [
  ...["SSH_AUTH_SOCK", "GNUPGHOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GH_CONFIG_DIR", "KUBECONFIG", "NETRC"],
  ...["AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS"],
];

/** Where package managers keep downloads. Only `setup` may write there. */
const DOWNLOADS = [
  ...[".npm/_cacache", ".npm/_logs", ".cache/yarn", ".yarn/berry/cache", ".local/share/pnpm/store", ".cache/pnpm"],
  ...[".bun/install/cache", ".cache/pip", ".cache/uv", ".cache/pypoetry", ".cargo/registry", ".cargo/git", "go/pkg"],
  ...[".m2/repository", ".nuget/packages", "Library/pnpm/store"],
  ...["pip", "Yarn", "pypoetry"].map((name) => `Library/Caches/${name}`),
];

/** Those of the paths that exist, with links resolved. */
export function existingPaths(paths: readonly string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path)))];
}

export function loginPaths(home: string, env: Variables): string[] {
  const settings = existingPaths(SETTINGS.map((path) => join(home, path)));
  const inConfigHome = LOGINS.flatMap((path) =>
    env.XDG_CONFIG_HOME && path.startsWith(".config/") ? join(env.XDG_CONFIG_HOME, path.slice(".config/".length)) : [],
  );
  return existingPaths([
    ...LOGINS.map((path) => join(home, path)),
    ...inConfigHome,
    ...LOGIN_VARIABLES.flatMap((name) => env[name] || []),
    ...settings.filter((path) => statSync(path).isFile() && HOLDS_SECRET.test(readFileSync(path, "latin1"))),
  ]);
}

export function downloadFolders(home: string): string[] {
  return existingPaths(DOWNLOADS.map((path) => join(home, path)));
}

/** Sends to `dir` the caches without which a tool would refuse to work in a read-only home. */
export function privateCaches(home: string, dir: string): Variables {
  return {
    GOCACHE: join(dir, "go"),
    CCACHE_DIR: join(dir, "ccache"),
    ZIG_GLOBAL_CACHE_DIR: join(dir, "zig"),
    CLANG_MODULE_CACHE_PATH: join(dir, "clang"),
    UV_CACHE_DIR: join(dir, "uv"),
    npm_config_update_notifier: "false",
    ...(!existsSync(join(home, ".npm/_cacache")) && { npm_config_cache: join(dir, "npm") }),
  };
}
