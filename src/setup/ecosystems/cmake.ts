import type { Ecosystem, Recipe } from "./ecosystem";
import type { Project } from "./project";

export const cmake: Ecosystem = {
  manifests: ["CMakeLists.txt"],
  tools: /\b(?:cmake|ctest)\b|\bbuild[\w-]*[\\/]/,
  suggest(project) {
    const { setup, build, tests, keep } = recipe(project, "");
    return { setup: [setup], check: [[build, tests].filter(Boolean).join(" && ")], keep };
  },
  recipe,
};

function recipe({ read }: Project, command: string): Recipe & { setup: string; keep: string[] } {
  const folder = /([\w-]*build[\w-]*)[\\/]/.exec(command)?.[1] ?? "build";
  const type = /^CMAKE_BUILD_TYPE:STRING=(\w+)/m.exec(read(`${folder}/CMakeCache.txt`))?.[1] ?? "Release";
  const hasTests = /enable_testing|include\s*\(\s*CTest/i.test(read("CMakeLists.txt"));
  return {
    setup: `cmake -S . -B ${folder} -DCMAKE_BUILD_TYPE=${type}`,
    keep: [folder],
    build: `cmake --build ${folder} --config ${type} --parallel 4`,
    tests: hasTests ? `ctest --test-dir ${folder} -C ${type} --output-on-failure` : undefined,
    protected: ["**/CMakeLists.txt"],
  };
}
