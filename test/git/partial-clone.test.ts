import { test } from "vitest";
import { expectHistoryInPartialClone } from "./partial-clone";

test("in a partial clone, an evaluator can read the history", () => expectHistoryInPartialClone());
