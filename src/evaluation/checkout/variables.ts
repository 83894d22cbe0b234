// Inherited variables through which checkouts would share their builds, or run the code in the user's own checkout.
import { mkdirSync } from "node:fs";
import { delimiter, isAbsolute, join, relative } from "node:path";
import { isInside, type Variables } from "../../host";

const BUILD_FOLDER =
  /(?:^|_|MAKE)(?:BUILD|TARGET|OUT|OUTPUT|OBJ|DIST)_?(?:DIR|DIRECTORY|PATH|ROOT|FOLDER|PREFIX)$|^(?:UV_PROJECT_ENVIRONMENT|KBUILD_OUTPUT|GOBIN|DESTDIR|ZIG_LOCAL_CACHE_DIR)$/i;
const CODE_PATH =
  /^(?:PATH|PYTHONPATH|NODE_PATH|CLASSPATH|PERL5LIB|RUBYLIB|JULIA_LOAD_PATH|R_LIBS|GOPATH|(?:(?:DY)?LD_)?LIBRARY_PATH|CPATH|C(?:PLUS)?_INCLUDE_PATH|CMAKE_PREFIX_PATH)$/i;

export interface Places {
  /** The top of the user's checkout. */
  readonly source: string;
  /** The top of the scratch checkout. */
  readonly top: string;
  /** A folder for this checkout's builds. */
  readonly builds: string;
}

/** Gives each build folder that `env` names a private stand-in, and has search paths look in the checkout first. */
export function isolateVariables(
  env: Variables,
  passEnv: readonly string[],
  { source, top, builds }: Places,
): Variables {
  // Python would keep bytecode there from one candidate to the next.
  const changes: Record<string, string | undefined> = passEnv.includes("PYTHONPYCACHEPREFIX")
    ? {}
    : { PYTHONPYCACHEPREFIX: undefined };
  for (const [name, value = ""] of Object.entries(env)) {
    if (passEnv.includes(name)) continue;
    if (isBuildFolder(name, value)) {
      changes[name] = value === source ? top : join(builds, name);
      if (value !== source) mkdirSync(join(builds, name), { recursive: true });
    } else if (CODE_PATH.test(name)) {
      const entries = value.split(delimiter);
      const inSource = (entry: string): boolean => isAbsolute(entry) && isInside(source, entry);
      const mapped = entries.flatMap((entry) =>
        inSource(entry) ? [join(top, relative(source, entry)), entry] : entry,
      );
      if (mapped.length > entries.length) changes[name] = mapped.join(delimiter);
    }
  }
  return changes;
}

export function isBuildFolder(name: string, value: string | undefined): boolean {
  return BUILD_FOLDER.test(name) && isAbsolute(value ?? "");
}
