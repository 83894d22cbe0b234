import type { Ecosystem } from "./ecosystem";

export const cargo: Ecosystem = {
  manifests: ["Cargo.toml"],
  tools: /\bcargo\b|\btarget[\\/](?:release|debug)\b/,
  suggest({ has, files }) {
    const hasBenchmarks = files.some((file) => /(?:^|\/)benches\//.test(file));
    return {
      // The build belongs to the check, or wall_ms would time the compiler.
      check: [`cargo test && ${hasBenchmarks ? "cargo bench --no-run" : "cargo build --release"}`],
      command: hasBenchmarks ? ["cargo bench"] : has("src/main.rs") ? ["cargo run --release"] : [],
      keep: ["target"],
    };
  },
  recipe(_, command) {
    const isDebug = /\btarget[\\/]debug\b|\bcargo run\b(?!.* (?:--release|-r)\b)/.test(command);
    const programs = `cargo build${isDebug ? "" : " --release"}${/\bexamples?\b/.test(command) ? " --examples" : ""}`;
    return {
      setup: "cargo fetch",
      keep: ["target"],
      build: /\bcargo bench\b/.test(command) ? "cargo bench --no-run" : programs,
      tests: "cargo test",
      protected: ["**/Cargo.toml", ".cargo/**"],
    };
  },
};
