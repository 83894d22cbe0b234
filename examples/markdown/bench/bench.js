const { render } = require("../src");
const { writeManual } = require("./manual");

// Loreley sets the seed, and verifies on seeds that the search never saw.
const manual = writeManual(Number(process.env.LORELEY_INPUT_SEED ?? 1), 250);

const started = performance.now();
const html = render(manual);
console.log(JSON.stringify({ time_ms: performance.now() - started, html_chars: html.length }));
