const { network } = require("./network.json");
const { score } = require("./xor.cjs");

console.log(JSON.stringify(score(network)));
