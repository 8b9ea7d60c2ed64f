// Watches the process of one `node --test` file: notes an exit before its last test, and ends it if
// it lingers after that. `--test-force-exit` would do so at once, and cut off tests declared late.
"use strict";

const fs = require("fs");

const TOP_LEVEL_AWAIT = /^(?:for .*\{\n\s+|(?:const|let|var) [^=]*= )?await\b/m;

// Node has no public word on this. If its fields change, no test ever looks finished.
function isFinished({ parent, startTime, endTime, hookType, passed, error }) {
  if (parent) return Boolean(endTime);
  const isTearingDown = hookType === "after" && startTime && !endTime && !passed && !error;
  return !isTearingDown;
}

module.exports = function watch(entry, notes, lingerMs) {
  const tests = [];
  require("async_hooks")
    .createHook({ init: (_id, type, _trigger, test) => type === "Test" && tests.push(test) })
    .enable();
  // Bound now, since a test may mock the clock or the file system.
  const [now, { readFileSync, appendFileSync }, exit] = [Date.now, fs, process.exit];
  const note = (code) => appendFileSync(notes, `${code} ${entry}\n`);
  process.on("exit", (code) => {
    if (!code && tests.some((test) => test.parent && test.endTime === null)) note("not-run");
  });
  let [count, busyAt] = [0, now()];
  const timer = setInterval(() => {
    if (tests.length !== count || !tests.some((test) => test.parent) || !tests.every(isFinished)) {
      [count, busyAt] = [tests.length, now()];
    } else if (now() - busyAt > lingerMs) {
      // Such a file may be waiting to declare more tests.
      if (TOP_LEVEL_AWAIT.test(readFileSync(entry, "utf8"))) return clearInterval(timer);
      note("open-handle");
      exit();
    }
  }, 500).unref();
};
