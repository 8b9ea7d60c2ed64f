// A reporter for `node --test` that keeps the results, and the coverage if there is any.
"use strict";

const fs = require("fs");
const path = require("path");
const launch = require("./launch.cjs");

function lcov({ path: file, lines = [], functions = [] }) {
  const source = fs.readFileSync(file, "utf8").split("\n");
  const isCode = ({ line }) => /^(?!\s*(\/\/|\/?\*))\W*\w/.test(source[line - 1] ?? "");
  return [
    `SF:${file}`,
    ...functions.flatMap(({ name, line, count }) =>
      name ? [`FN:${line},${name}`, `FNDA:${count},${name}`] : [],
    ),
    ...lines.filter(isCode).map(({ line, count }) => `DA:${line},${count}`),
    "end_of_record\n",
  ].join("\n");
}

class Recorder {
  results = new launch.Results();
  #titles = [];
  #output = new Map();

  take({ type, data }) {
    if (type === "test:start") {
      this.#titles.splice(data.nesting, Infinity, data.name);
    } else if (type === "test:stderr") {
      const file = path.resolve(data.file);
      this.#output.set(file, `${this.#output.get(file) ?? ""}${data.message}`.slice(-4000));
    } else if (type === "test:pass" || type === "test:fail") {
      this.#finish(data, data.details?.error);
    } else if (type === "test:coverage") {
      fs.writeFileSync(launch.file("lcov.info"), data.summary.files.map(lcov).join(""));
    }
  }

  #finish(data, error) {
    const file = (data.file ?? "").replace(/^file:.*/, require("url").fileURLToPath);
    const cause = error?.cause?.stack ? error.cause : error;
    // node reports a file that has no tests, or that crashed, as if it were a test.
    const isFile = data.nesting === 0 && path.resolve(data.name) === file;
    if (isFile || data.details?.type === "suite") {
      const suite = this.results.suite(file);
      if (error && error.failureType !== "subtestsFailed") {
        const message = (isFile && this.#output.get(file)) || String(cause.stack ?? cause);
        Object.assign(suite, { status: "failed", message });
      }
      return;
    }
    const isSet = (flag) => flag !== undefined && flag !== false;
    const status = isSet(data.todo)
      ? "todo"
      : isSet(data.skip)
        ? "pending"
        : error
          ? "failed"
          : "passed";
    this.results.add(file, [...this.#titles.slice(0, data.nesting), data.name], status, cause);
  }
}

module.exports = async function* report(events) {
  const recorder = launch.settings ? new Recorder() : undefined;
  if (recorder) launch.begin("node");
  for await (const event of events) recorder?.take(event);
  recorder?.results.save();
};
