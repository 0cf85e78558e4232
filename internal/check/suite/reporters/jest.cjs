// A reporter for Jest.
"use strict";
const { stripVTControlCharacters } = require("node:util");
const { emit, show } = require("./events.cjs");

/**
 * Describes a failure by Jest's text for it, which is a message and then a stack.
 * @param {string} text
 * @param {any} [matcher] what the matcher returned
 */
function described(text, matcher) {
  const stack = stripVTControlCharacters(text);
  const message = stack.replace(/^\s+at .*\n?/gm, "").replace(/^Error: (?=expect\()/, "");
  const [, expected, got] =
    /^Expected[\w ]*: +(.*)\n+Received[\w ]*: +(.*)/m.exec(message) ?? /^Expected value to .*:\n +(.*)\nReceived:\n +(.*)/m.exec(message) ?? [];
  const compared = expected === undefined && matcher?.expected !== undefined && "actual" in matcher && !matcher.pass;
  return { message, stack, ...(compared ? { expected: show(matcher.expected), got: show(matcher.actual) } : { expected, got }) };
}

module.exports = class Reporter {
  /** @param {{path: string}} test */
  onTestStart({ path }) {
    emit({ kind: "start", file: path });
  }

  /**
   * @param {{path: string}} test
   * @param {any} result
   */
  onTestResult({ path: file }, result) {
    for (const { status, ancestorTitles, title, location, failureMessages, failureDetails } of result.testResults) {
      const test = [...ancestorTitles, title].join(" > ");
      if (status !== "failed") emit({ kind: status === "passed" ? "pass" : "skip", file, test });
      else emit({ kind: "fail", file, test, line: location?.line, ...described(failureMessages[0] ?? "", failureDetails?.[0]?.matcherResult ?? failureDetails?.[0]) });
    }
    const error = result.testExecError;
    if (!error) return emit({ kind: "skip", file });
    // Babel's advice on a syntax error runs to a page, and the error comes last.
    const message = stripVTControlCharacters(error.message || error.stack || result.failureMessage).replace(/^[^]*\bDetails:\s+/, "");
    emit({ kind: "fail", file, message: described(message).message, stack: message.replace(/^\w+: (\/.*?): .*\((\d+):\d+\)$/m, "$1:$2") + "\n" + error.stack });
  }

  onRunComplete() {
    emit({ kind: "end" });
  }
};
