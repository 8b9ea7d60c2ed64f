// The folder in which one start of a tool leaves its report. See ../launches.py.
"use strict";

const fs = require("fs");
const path = require("path");

exports.settings = JSON.parse(process.env.MST_PROBE || "null");

exports.begin = (tool) => {
  // A tool that one of the project's tests starts is not one of the project's checks.
  delete process.env.MST_PROBE;
  exports.folder = fs.mkdtempSync(path.join(exports.settings.reports, `${tool}-`));
  process.on("exit", (code) => exports.save("exit-code", process.exitCode ?? code));
};

exports.file = (name) => path.join(exports.folder, name);

exports.save = (name, value) => fs.writeFileSync(exports.file(name), JSON.stringify(value));

// Collects results in the shape of jest's report.
exports.Results = class {
  #suites = new Map();

  suite(name) {
    if (!this.#suites.has(name)) this.#suites.set(name, { name, assertionResults: [] });
    return this.#suites.get(name);
  }

  add(file, titles, status, error) {
    this.suite(file).assertionResults.push({
      ancestorTitles: titles.slice(0, -1),
      title: titles.at(-1),
      status,
      failureMessages: error ? [String(error.stack || error)] : [],
    });
  }

  save() {
    exports.save("report.json", { testResults: [...this.#suites.values()] });
  }
};
