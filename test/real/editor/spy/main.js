const { ChildProcess } = require("node:child_process");
const { appendFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

exports.activate = () => {
  const log = join(process.env.HOME, "spy.log");
  const watch = (owner, method, note) => {
    const original = owner[method];
    owner[method] = function (...args) {
      if (new Error().stack.includes("loreley.loreley")) appendFileSync(log, `${note}\n`);
      return original.apply(this, args);
    };
  };
  watch(ChildProcess.prototype, "spawn", "process");
  watch(WebAssembly, "instantiate", "database");
  writeFileSync(log, "watching\n");
};
