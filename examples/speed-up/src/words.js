const STOP_WORDS =
  "a an and are as at be but by for from has have in is it its of on or that the this to was were will with";

function isWordCharacter(character) {
  return "abcdefghijklmnopqrstuvwxyz0123456789".split("").includes(character);
}

function isStopWord(word) {
  return STOP_WORDS.split(" ").includes(word);
}

/** The runs of letters a to z and digits in a text, in lower case and without stop words. */
function words(text) {
  const found = [];
  let word = "";
  for (const character of `${text.toLowerCase()} `) {
    if (isWordCharacter(character)) {
      word += character;
    } else {
      if (word !== "" && !isStopWord(word)) found.push(word);
      word = "";
    }
  }
  return found;
}

module.exports = { words };
