/**
 * Git sets these variables for its hooks. If Loreley is started from a hook, they would point our git calls at the
 * wrong repository.
 */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|EXTERNAL_DIFF|DIFF_OPTS|\w+_PATHSPECS)$/;

/** Variables to lay over an environment. An undefined value removes the variable. */
export type Variables = Readonly<Record<string, string | undefined>>;

export function withoutRepositoryVariables(env: Variables): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
}

export function withVariables(env: Variables, changes: Variables): NodeJS.ProcessEnv {
  const key = (name: string): string => (process.platform === "win32" ? name.toUpperCase() : name);
  const changed = new Set(Object.keys(changes).map(key));
  const kept = Object.entries(env).filter(([name]) => !changed.has(key(name)));
  return Object.fromEntries([...kept, ...Object.entries(changes)].filter(([, value]) => value !== undefined));
}
