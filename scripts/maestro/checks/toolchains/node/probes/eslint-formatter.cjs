// Keeps eslint's results as a report, and gives the log one line for each finding.
"use strict";

const launch = require("./launch.cjs");

module.exports = (results) => {
  launch.save(
    "report.json",
    results.map(({ filePath, messages }) => ({ filePath, messages })),
  );
  const describe = (file, { line, message, ruleId }) =>
    `${file} (${line}) ${message} ${ruleId ?? ""}`;
  return results
    .flatMap(({ filePath, messages }) => messages.map((found) => describe(filePath, found)))
    .join("\n");
};
