// Loaded into each test file's process by node:test, to say which test is running. The runner's own events
// wait for the event loop, so a test that loops for ever or exits would lose them.
"use strict";
const { createHook, executionAsyncResource } = require("node:async_hooks");
const { writeSync } = require("node:fs");

/**
 * @param {any} test
 * @returns {string[]}
 */
const names = (test) => (test.parent ? [...names(test.parent), test.name] : []);

/** @type {Set<any>} */
const open = new Set();

/** @type {(kind: string, test: any) => void} */
function tell(kind, test) {
  try {
    writeSync(2, `\x1e${JSON.stringify({ kind, test: names(test).join(" > "), line: test.loc?.line })}\n`);
  } catch {
    // The pipe is full, and a hang will go unnamed.
  }
}

// Each test is an async resource, which is entered to call its function.
function before() {
  const test = /** @type {any} */ (executionAsyncResource());
  const kind = test?.constructor?.name;
  if ((kind !== "Test" && kind !== "TestHook") || open.has(test)) return;
  for (const earlier of open) {
    if (earlier.endTime && open.delete(earlier)) tell("skip", earlier);
  }
  if (kind !== "Test" || !test.parent || test.endTime) return;
  open.add(test);
  tell("start", test);
}

if (process.env.NODE_TEST_CONTEXT) createHook({ before }).enable();
