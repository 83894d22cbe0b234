const { parseBlocks } = require("./blocks");
const { Renderer } = require("./renderer");

/** Turns Markdown into HTML. HTML in the text is escaped. */
function render(text) {
  const source = text.replace(/\r\n?/g, "\n").replace(/\t/g, "    ");
  const definitions = [];
  const blocks = parseBlocks(source, definitions);
  return new Renderer(definitions).blocks(blocks);
}

module.exports = { render };
