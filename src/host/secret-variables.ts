// Tells from a variable's name or value that it holds a secret.
import type { Variables } from "./environment";

const SECRET_WORD =
  /(?:^|_)(?:[A-Z0-9]*(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE)|SECRETS|CREDENTIALS?|(?:API|ACCESS|PRIVATE|SIGNING)_?KEYS?|CONNECTION_?STRING|WEBHOOK|AUTH_CONFIG)(?:_|$)|_(?:PASS|PWD|PAT|AUTH|DSN|COOKIE)$/;
/** TOKEN_FILE and PASSWORD_STORE_DIR only say where a secret is, and LORELEY_PASS is an agent's pass. */
const HARMLESS_NAME = /_(?:FILE|PATH|DIR|LIMIT|COUNT|LENGTH|SIZE|TTL)$|^LORELEY_PASS$/;
const SWITCH = /^(?:true|false|yes|no|on|off|\d{0,3})$/i;
/** A name that ends in KEY may also be SORT_KEY=id. */
const MIN_BARE_KEY_LENGTH = 16;
/** The prefixes that GitHub, GitLab, npm, PyPI, Slack, AWS and the providers of models give their keys. */
const SECRET_VALUE =
  /^(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z0-9]{36})|pypi-Ag|xox[abprs]-|sk-|[sr]k_live_|A[KS]IA|hf_)[\w-]{16,}$|-----BEGIN [A-Z ]*PRIVATE KEY-----/;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/;
/** Without these, git and the network would not work at all. */
const NEEDED_NAME = /^(?:(?:HTTPS?|ALL|FTP)_PROXY|GIT_CONFIG_\w+)$/i;

/** The names of the variables that look like secrets. */
export function findSecretVariables(env: Variables): string[] {
  return Object.keys(env).filter((name) => looksSecret(name.toUpperCase(), env[name]?.trim() ?? ""));
}

/** Such a variable is masked if it holds a password, but not withheld. */
export function isNeededVariable(name: string): boolean {
  return NEEDED_NAME.test(name);
}

export function passwordInUrl(value: string): string | undefined {
  return URL_PASSWORD.exec(value)?.[1];
}

function looksSecret(name: string, value: string): boolean {
  if (SECRET_VALUE.test(value) || URL_PASSWORD.test(value)) return true;
  if (HARMLESS_NAME.test(name) || SWITCH.test(value)) return false;
  return SECRET_WORD.test(name) || (name.endsWith("_KEY") && value.length >= MIN_BARE_KEY_LENGTH);
}
