import type { Ecosystem } from "./ecosystem";

/** With its variables, toolchain and Cargo's own flags: without them the build would be another, or fail. */
const CARGO_BENCH =
  /(?:\b\w+=(?:"[^"]*"|'[^']*'|\S*) +)*\bcargo (?:\+\S+ )?bench\b(?: +(?!--(?: |$)|--no-run|\d?>)(?:"[^"]*"|'[^']*'|[^\s;&|<>"'()#])+)*/;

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
    const bench = CARGO_BENCH.exec(command)?.[0];
    const isDebug = /\btarget[\\/]debug\b|\bcargo run\b(?!.* (?:--release|-r)\b)/.test(command);
    const programs = `cargo build${isDebug ? "" : " --release"}${/\bexamples?\b/.test(command) ? " --examples" : ""}`;
    return {
      setup: "cargo fetch",
      keep: ["target"],
      build: bench ? `${bench} --no-run` : programs,
      tests: "cargo test",
      protected: ["**/Cargo.toml", ".cargo/**"],
    };
  },
};
