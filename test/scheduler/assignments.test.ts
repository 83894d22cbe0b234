import { expect, test } from "vitest";
import { Assignments } from "../../src/scheduler/briefing/assignments";

const HOT_SPOTS = [
  { name: "scan", file: "a.js", line: 10, share: 0.7 },
  { name: "sum", file: "a.js", line: 3, share: 0.2 },
  { name: "trim", file: "b.js", line: 1, share: 0.08 },
  { name: "log", file: "b.js", line: 9, share: 0.02 },
];

test("jobs that run together get different functions, until only trifles are left", () => {
  const assignments = new Assignments();
  const notebook = [];
  const names = [0, 1, 2, 3].map((job) => {
    const { name } = assignments.assign(job, HOT_SPOTS, notebook, []);
    notebook.push(assignments.placed({ job, state: "running", places: [] }, []));
    return name;
  });
  expect(names).toEqual(["scan", "sum", "trim", "scan"]);
  expect(notebook[1].places).toEqual(["a.js:3"]);
});

test("no job is sent where its base lacks a known gain, nor for ever to a function that yields nothing", () => {
  const gain = [{ job: 0, state: "measured", gains: true, places: ["a.js:12"] }];
  expect([[], [0]].map((held) => new Assignments().assign(1, HOT_SPOTS, gain, held).name)).toEqual(["sum", "scan"]);
  const assignments = new Assignments();
  const names = [0, 1, 2, 3].map((job) => assignments.assign(job, HOT_SPOTS, [], []).name);
  expect(names).toEqual(["scan", "scan", "scan", "sum"]);
});
