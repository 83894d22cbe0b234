// Packs circles into the unit square by gradient descent: radii grow, while a rising penalty pushes overlapping
// circles apart. Prints {"circles": [[x, y, radius], ...], "work": N}, where work counts the distances computed.
const params = require("./params.json");

const COUNT = 26;
let work = 0;

let randomState = 1;
function random() {
  randomState = (randomState * 48271) % 2147483647;
  return randomState / 2147483647;
}

function distance(a, b) {
  work++;
  const dx = a.x - b.x;
  const dy = a.y - b.y;
  return Math.sqrt(dx * dx + dy * dy);
}

function inRows(lengths) {
  return lengths.flatMap((length, row) =>
    Array.from({ length }, (_, column) => [(column + 0.5) / length, (row + 0.5) / lengths.length]),
  );
}

function inRing(length, radius) {
  const angle = (index) => (2 * Math.PI * index) / length;
  return Array.from({ length }, (_, index) => [
    0.5 + radius * Math.cos(angle(index)),
    0.5 + radius * Math.sin(angle(index)),
  ]);
}

const layouts = {
  random: () => Array.from({ length: COUNT }, () => [random(), random()]),
  rows: () => inRows([5, 5, 6, 5, 5]),
  staggered: () => inRows([4, 5, 4, 5, 4, 4]),
  rings: () => [[0.5, 0.5], ...inRing(8, 0.21), ...inRing(17, 0.42)],
};

/** Adds the pull of the objective and the push of every overlap to each circle's velocity. */
function accelerate(circles, growth) {
  for (let i = 0; i < circles.length; i++) {
    const a = circles[i];
    const [left, right] = [Math.max(0, a.r - a.x), Math.max(0, a.x + a.r - 1)];
    const [bottom, top] = [Math.max(0, a.r - a.y), Math.max(0, a.y + a.r - 1)];
    a.vx += left - right;
    a.vy += bottom - top;
    a.vr += growth - left - right - bottom - top;
    for (let j = 0; j < i; j++) {
      const b = circles[j];
      const between = distance(a, b);
      const overlap = a.r + b.r - between;
      if (overlap <= 0 || between === 0) continue;
      const pushX = (overlap * (a.x - b.x)) / between;
      const pushY = (overlap * (a.y - b.y)) / between;
      a.vx += pushX;
      a.vy += pushY;
      a.vr -= overlap;
      b.vx -= pushX;
      b.vy -= pushY;
      b.vr -= overlap;
    }
  }
}

function relax(circles) {
  const { steps, stepSize, momentum, penalty, noise } = params;
  const within = (value, max) => Math.min(max, Math.max(0, value));
  for (let step = 0; step < steps; step++) {
    const progress = step / steps;
    const shake = noise * (1 - progress) ** 4;
    accelerate(circles, 1 / (penalty.start * (penalty.end / penalty.start) ** progress));
    for (const circle of circles) {
      circle.x = within(circle.x + stepSize * circle.vx + shake * (random() - 0.5), 1);
      circle.y = within(circle.y + stepSize * circle.vy + shake * (random() - 0.5), 1);
      circle.r = within(circle.r + stepSize * circle.vr, 0.5);
      circle.vx *= momentum;
      circle.vy *= momentum;
      circle.vr *= momentum;
    }
  }
}

function roomToWalls({ x, y }) {
  return Math.min(x, y, 1 - x, 1 - y);
}

/** A penalty leaves small overlaps. Shrinking removes them. */
function separate(circles) {
  for (const [index, a] of circles.entries()) {
    a.r = Math.min(a.r, roomToWalls(a));
    for (const b of circles.slice(0, index)) {
      const between = distance(a, b);
      if (a.r + b.r <= between) continue;
      const scale = between / (a.r + b.r);
      a.r *= scale;
      b.r *= scale;
    }
  }
}

/** Gives each circle in turn the room that shrinking left around it. */
function regrow(circles) {
  for (const a of circles) {
    const gaps = circles.filter((b) => b !== a).map((b) => distance(a, b) - b.r);
    a.r = Math.max(0, Math.min(roomToWalls(a), ...gaps));
  }
}

function attempt() {
  // The nudge breaks a layout's symmetry, and makes each restart differ.
  const nudge = () => (random() - 0.5) * 0.05;
  const circles = layouts[params.layout]().map(([x, y]) => ({
    x: x + nudge(),
    y: y + nudge(),
    r: 0.05,
    vx: 0,
    vy: 0,
    vr: 0,
  }));
  relax(circles);
  separate(circles);
  if (params.regrow) regrow(circles);
  return circles;
}

const sumOfRadii = (circles) => circles.reduce((sum, { r }) => sum + r, 0);
const [best] = Array.from({ length: params.restarts }, attempt).sort((a, b) => sumOfRadii(b) - sumOfRadii(a));
console.log(JSON.stringify({ circles: best.map(({ x, y, r }) => [x, y, r]), work }));
