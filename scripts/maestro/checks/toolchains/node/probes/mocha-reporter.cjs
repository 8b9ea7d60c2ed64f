// Keeps mocha's results as a report, and gives the log one line for each test.
"use strict";

const path = require("path");
const launch = require("./launch.cjs");

// Given flags for node, mocha starts itself again. That second process has no launch of its own.
const folder = path.dirname(process.env.MST_MOCHA_REPORT);

module.exports = function Reporter(runner) {
  const results = new launch.Results();
  const record = (status) => (test, error) => {
    results.add(test.file ?? test.parent?.file ?? "", test.titlePath(), status, error);
    console.log(status, test.fullTitle(), error?.stack ?? "");
  };
  runner.on("pass", record("passed"));
  runner.on("fail", record("failed"));
  runner.on("pending", record("pending"));
  runner.once("end", () => {
    launch.folder = folder;
    results.save();
  });
};
