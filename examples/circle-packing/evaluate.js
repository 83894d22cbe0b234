// Runs the solver in a process of its own, so that it cannot reach these checks, and trusts none of its geometry.
const { execFileSync } = require("node:child_process");
const { join } = require("node:path");

const COUNT = 26;
const TOLERANCE = 1e-10;

function reject(reason) {
  console.error(`Invalid packing: ${reason}`);
  process.exit(1);
}

// The solver is not told where the result goes, or it could write its own score.
const env = { ...process.env, LORELEY_RESULT: undefined };
const output = execFileSync(process.execPath, [join(__dirname, "solver.js")], { env, encoding: "utf8" });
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

console.log(JSON.stringify({ sum_radii: circles.reduce((sum, [, , radius]) => sum + radius, 0), work }));
