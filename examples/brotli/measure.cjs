const { brotliCompressSync, brotliDecompressSync, constants } = require("node:zlib");

const MODES = {
  generic: constants.BROTLI_MODE_GENERIC,
  text: constants.BROTLI_MODE_TEXT,
  font: constants.BROTLI_MODE_FONT,
};
/** A fast setting is repeated for this long: one pass would be shorter than a tick of some systems' CPU clocks. */
const MIN_CPU_MS = 60;

/** What Node uses when only the quality is given. */
function stockParams(quality) {
  const tuning = { literalContexts: true, postfixBits: 0, directCodes: 0, sizeHint: false };
  return { quality, mode: "generic", windowBits: constants.BROTLI_DEFAULT_WINDOW, blockBits: 0, ...tuning };
}

function compress(file, params) {
  return brotliCompressSync(file, {
    params: {
      [constants.BROTLI_PARAM_QUALITY]: params.quality,
      [constants.BROTLI_PARAM_MODE]: MODES[params.mode],
      [constants.BROTLI_PARAM_LGWIN]: params.windowBits,
      [constants.BROTLI_PARAM_LGBLOCK]: params.blockBits,
      [constants.BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING]: Number(!params.literalContexts),
      [constants.BROTLI_PARAM_NPOSTFIX]: params.postfixBits,
      // The format allows only multiples of 2 ** postfixBits.
      [constants.BROTLI_PARAM_NDIRECT]: params.directCodes << params.postfixBits,
      [constants.BROTLI_PARAM_SIZE_HINT]: params.sizeHint ? file.length : 0,
    },
  });
}

/** The total size of the compressed files, and the CPU time of one pass over them. */
function measure(files, params) {
  const start = process.cpuUsage();
  let [outputs, passes, cpuMs] = [[], 0, 0];
  while (cpuMs < MIN_CPU_MS) {
    outputs = files.map((file) => compress(file, params));
    passes++;
    const { user, system } = process.cpuUsage(start);
    cpuMs = (user + system) / 1000;
  }
  if (!outputs.every((output, index) => brotliDecompressSync(output).equals(files[index]))) {
    throw new Error("A file did not survive the round trip");
  }
  const bytes = outputs.reduce((total, output) => total + output.length, 0);
  return { bytes, cpu_ms: Number((cpuMs / passes).toPrecision(4)) };
}

module.exports = { measure, stockParams };
