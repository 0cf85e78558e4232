// A reporter for Mocha. It also drops the tests that are not in selected.json.
"use strict";
const { readFileSync } = require("node:fs");
const { join, resolve } = require("node:path");
const { emit, failure } = require("./events.cjs");

/** @type {string[] | null} */
const selected = JSON.parse(readFileSync(join(__dirname, "selected.json"), "utf8"));

/**
 * @param {any} test
 * @returns {string[]}
 */
const titles = (test) => (test.parent ? [...titles(test.parent), test.title] : []);

/**
 * @param {any} test
 * @returns {string | undefined}
 */
const fileOf = (test) => test && (test.file ?? fileOf(test.parent));

/** @param {any} test */
const place = (test) => ({ file: fileOf(test), test: (test.titlePath?.() ?? titles(test)).join(" > ") });

/** @param {any} runner */
module.exports = function Reporter(runner) {
  if (selected) {
    const files = new Set(selected.map((name) => resolve(name)));
    const wanted = (/** @type {any} */ part) => !part.file || files.has(resolve(part.file));
    runner.suite.suites = runner.suite.suites.filter(wanted);
    runner.suite.tests = runner.suite.tests.filter(wanted);
  }
  runner.on("test", (/** @type {any} */ test) => emit({ kind: "start", ...place(test) }));
  runner.on("pass", (/** @type {any} */ test) => emit({ kind: "pass", ...place(test) }));
  runner.on("pending", (/** @type {any} */ test) => emit({ kind: "skip", ...place(test) }));
  runner.on("fail", (/** @type {any} */ test, /** @type {unknown} */ error) => {
    // A hook's failure is that of the test it ran for, which is what passes once it is mended.
    const failed = test.type === "hook" && fileOf(test.ctx?.currentTest) ? test.ctx.currentTest : test;
    emit({ kind: "fail", ...place(failed), ...failure(error) });
  });
  runner.on("end", () => emit({ kind: "end" }));
};
