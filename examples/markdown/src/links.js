const SAFE_SCHEMES = ["http:", "https:", "mailto:"];

const normalize = (label) => label.trim().replace(/\s+/g, " ").toLowerCase();

/** Labels match whatever their case and spacing. Of two definitions, the first counts. */
function findDefinition(definitions, label) {
  return definitions.find((definition) => normalize(definition.label) === normalize(label));
}

function isSafe(url) {
  try {
    return SAFE_SCHEMES.includes(new URL(url, "https://example.invalid").protocol);
  } catch {
    return false;
  }
}

/** Gives a heading an anchor that is not yet in `taken`, and adds it there. */
function anchorFor(heading, taken) {
  const words = heading.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["section"];
  let anchor = words.join("-");
  for (let copy = 2; taken.includes(anchor); copy++) anchor = `${words.join("-")}-${copy}`;
  taken.push(anchor);
  return anchor;
}

module.exports = { anchorFor, findDefinition, isSafe };
