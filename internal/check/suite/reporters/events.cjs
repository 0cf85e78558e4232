// What the reporters for JavaScript's runners share: the events that events.go reads, and how an error becomes one.
"use strict";
const { writeSync } = require("node:fs");
const { inspect } = require("node:util");

/**
 * @typedef {object} Event
 * @property {"start" | "pass" | "fail" | "skip" | "end"} kind
 * @property {string} [file]
 * @property {string} [test]
 * @property {number} [line]
 * @property {string} [message]
 * @property {string} [expected]
 * @property {string} [got]
 * @property {string} [stack]
 * @property {string} [detail]
 */

// A test may replace either of these.
const { stringify } = JSON;
const { from } = Buffer;

/**
 * Writes an event at once, so that it is out even if the next test never yields.
 * @param {Event} event
 */
function emit(event) {
  const clipped = stringify(event, (_, value) => (typeof value === "string" ? value.slice(0, 20000) : value));
  let rest = from(`\x1emechanic ${clipped}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
    }
  }
}

/** @param {unknown} value */
const show = (value) => inspect(value, { depth: 8, breakLength: 100 });

/**
 * An error's name and message, then those of its causes: "fetch failed" says no more by itself.
 * @param {any} error
 * @returns {string}
 */
function messageOf(error, depth = 0) {
  if (typeof error?.message !== "string") return typeof error === "string" ? error : show(error);
  const causes = depth < 3 ? [error.cause, ...(Array.isArray(error.errors) ? error.errors : [])].filter(Boolean) : [];
  const own = [error.name, error.message].filter(Boolean).join(": ");
  return [own, ...causes.map((cause) => messageOf(cause, depth + 1))].join("\nCaused by: ");
}

/**
 * Describes what a test threw. Node's assert and Chai both put the two sides on the error.
 * @param {any} error
 */
function failure(error) {
  const compared = (error?.expected !== undefined || error?.actual !== undefined) && error.showDiff !== false && !/^not|^doesNot|^!=|^fail/.test(error.operator);
  const sides = compared ? { expected: show(error.expected), got: show(error.actual) } : {};
  return { message: messageOf(error), stack: String(error?.stack ?? ""), ...sides };
}

module.exports = { emit, failure, messageOf, show };
