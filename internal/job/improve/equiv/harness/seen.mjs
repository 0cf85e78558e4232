/** @import { Job, Value } from "./job.mjs" */

/** The argument lists in the project's tests that can be worked out without running them. @param {Job} job @returns {Value[][]} */
export function seenArguments({ seen, fixtures }) {
  /** @param {string} code @returns {Value} */
  const evaluate = (code) => new Function("scope", `with (scope) return ${code}`)(scope);
  const scope = new Proxy({}, {
    has: (_, name) => Object.hasOwn(fixtures, name),
    get: (_, name) => (typeof name === "string" ? evaluate(fixtures[name] ?? "") : undefined),
  });
  return seen.flatMap((code) => {
    try {
      return [evaluate(code)];
    } catch {
      return []; // It needs something that the test makes as it runs.
    }
  });
}
