import type { Ecosystem } from "./ecosystem";

const TESTS = "go test ./...";

export const go: Ecosystem = {
  manifests: ["go.mod"],
  tools: /\bgo (?:test|run|build)\b/,
  suggest: () => ({ check: [TESTS], command: ['go test -run "^$" -bench . -benchmem ./...'] }),
  recipe: ({ has }) => ({ setup: has("go.sum") ? "go mod download" : undefined, tests: TESTS }),
};
