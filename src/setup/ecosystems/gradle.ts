import type { Ecosystem } from "./ecosystem";
import type { Project } from "./project";

export const gradle: Ecosystem = {
  manifests: ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
  tools: /\b(?:gradlew?|java)\b/,
  suggest: (project) => ({ check: [`${programOf(project)} build`], keep: [".gradle", "**/build"] }),
  recipe(project) {
    const build = `${programOf(project)} --offline build`;
    return {
      setup: `${programOf(project)} build`,
      keep: [".gradle", "**/build"],
      build,
      tests: build,
      // Gradle writes to its home in every build, and the sandbox keeps the user's read-only.
      variables: { GRADLE_USER_HOME: ".gradle/home" },
      protected: ["**/*.gradle", "**/*.gradle.kts", "**/src/jmh/**"],
    };
  },
};

function programOf({ has }: Project): string {
  return `${has("gradlew") ? (process.platform === "win32" ? "gradlew" : "./gradlew") : "gradle"} --no-daemon`;
}
