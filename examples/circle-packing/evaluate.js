// Runs the solver in a process of its own, so that it cannot reach these checks, and trusts none of its geometry.
const { execFileSync } = require("node:child_process");
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

const COUNT = 26;
const TOLERANCE = 1e-10;

function reject(reason) {
  console.error(`Invalid packing: ${reason}`);
  process.exit(1);
}

const output = execFileSync(process.execPath, [join(__dirname, "solver.js")], { encoding: "utf8" });
const { circles, work } = JSON.parse(output);

if (!Array.isArray(circles) || circles.length !== COUNT) reject(`there must be ${COUNT} circles`);
if (!Number.isSafeInteger(work) || work < 0) reject("work must be a count");
for (const [index, circle] of circles.entries()) {
  const isWellFormed = Array.isArray(circle) && circle.length === 3 && circle.every(Number.isFinite);
  if (!isWellFormed || circle[2] < 0) reject(`circle ${index} must be [x, y, radius]`);
  const [x, y, radius] = circle;
  if (radius - Math.min(x, y, 1 - x, 1 - y) > TOLERANCE) reject(`circle ${index} leaves the square`);
  for (const [other, [otherX, otherY, otherRadius]] of circles.slice(0, index).entries()) {
    const overlap = radius + otherRadius - Math.hypot(x - otherX, y - otherY);
    if (overlap > TOLERANCE) reject(`circles ${other} and ${index} overlap by ${overlap}`);
  }
}

const metrics = JSON.stringify({ sum_radii: circles.reduce((sum, [, , radius]) => sum + radius, 0), work });
console.log(metrics);
// This file counts before standard output does, so replace whatever the solver may have put there.
if (process.env.LORELEY_RESULT) writeFileSync(process.env.LORELEY_RESULT, metrics);
