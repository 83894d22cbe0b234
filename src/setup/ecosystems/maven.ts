import type { Ecosystem, Recipe } from "./ecosystem";
import type { Project } from "./project";

export const maven: Ecosystem = {
  manifests: ["pom.xml"],
  tools: /\b(?:mvnw?|java)\b/,
  suggest(project) {
    const { setup, build, keep } = recipe(project);
    return { setup: [setup], check: [build], keep };
  },
  recipe,
};

/** Maven fetches a plug-in only when it runs, so the set-up builds once. Packaging runs the tests. */
function recipe({ has }: Project): Recipe & { setup: string; build: string; keep: string[] } {
  const program = has("mvnw") && process.platform !== "win32" ? "./mvnw" : "mvn";
  const build = `${program} -B --offline package`;
  return { setup: `${program} -B package`, keep: ["**/target"], build, tests: build, protected: ["**/pom.xml"] };
}
