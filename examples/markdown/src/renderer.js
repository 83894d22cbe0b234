const { element, escapeHtml } = require("./html");
const { parseInline } = require("./inline");
const { anchorFor, findDefinition, isSafe } = require("./links");

/** Writes one document. */
class Renderer {
  constructor(definitions) {
    this.definitions = definitions;
    this.anchors = [];
  }

  blocks(blocks) {
    return blocks.map((block) => this.block(block)).join("\n");
  }

  block(block) {
    switch (block.type) {
      case "heading":
        return element(`h${block.level}`, this.inline(block.text), { id: anchorFor(block.text, this.anchors) });
      case "code":
        return element("pre", element("code", escapeHtml(block.text), { class: block.language }));
      case "rule":
        return "<hr>";
      case "quote":
        return element("blockquote", this.blocks(block.blocks));
      case "list":
        return element(block.isOrdered ? "ol" : "ul", block.items.map((item) => this.item(item)).join(""));
      case "table":
        return element("table", this.row(block.head, "th") + block.rows.map((row) => this.row(row, "td")).join(""));
      default:
        return element("p", this.inline(block.text));
    }
  }

  item(blocks) {
    const parts = blocks.map((block) => (block.type === "paragraph" ? this.inline(block.text) : this.block(block)));
    return element("li", parts.join(""));
  }

  row(cells, tag) {
    return element("tr", cells.map((cell) => element(tag, this.inline(cell))).join(""));
  }

  inline(text) {
    return parseInline(text)
      .map((span) => this.span(span))
      .join("");
  }

  span({ type, source, text, target }) {
    switch (type) {
      case "code":
        return element("code", escapeHtml(text));
      case "strong":
        return element("strong", this.inline(text));
      case "emphasis":
        return element("em", this.inline(text));
      case "link":
        return this.link(text, target);
      case "reference": {
        const definition = findDefinition(this.definitions, target || text);
        return definition ? this.link(text, definition.url) : escapeHtml(source);
      }
      default:
        return escapeHtml(text);
    }
  }

  link(text, url) {
    return isSafe(url) ? element("a", this.inline(text), { href: url }) : this.inline(text);
  }
}

module.exports = { Renderer };
