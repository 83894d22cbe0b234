const { holdoutFiles, searchFiles } = require("./files.cjs");
const { measure } = require("./measure.cjs");
const params = require("./params.json");

const files = process.argv.includes("--holdout") ? holdoutFiles() : searchFiles();
console.log(JSON.stringify(measure(files, params)));
