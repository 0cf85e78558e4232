// A reporter for node:test.
import { resolve } from "node:path";
import events from "./events.cjs";

const { emit, failure } = events;

/**
 * The runner takes each file in turn and replays its events in order, so one list of the open suites serves for all.
 * @param {AsyncIterable<{type: string, data: any}>} source
 */
export default async function* report(source) {
  /** @type {string[]} */
  const names = [];
  /** @type {Map<string, string>} */
  const printed = new Map();
  for await (const { type, data } of source) {
    const file = data?.file && resolve(data.file.replace(/^file:.*/, (/** @type {string} */ url) => decodeURIComponent(new URL(url).pathname)));
    const isFile = data?.nesting === 0 && resolve(data.name ?? "") === file;
    if (type === "test:stderr" || type === "test:stdout") {
      if (type === "test:stderr") printed.set(file, ((printed.get(file) ?? "") + data.message + "\n").slice(-20000));
      yield data.message;
    } else if (type === "test:dequeue" && isFile) {
      emit({ kind: "start", file });
    } else if (type === "test:complete" && isFile) {
      emit({ kind: "skip", file });
    } else if (type === "test:start") {
      names.splice(data.nesting, Infinity, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const test = isFile ? "" : [...names.slice(0, data.nesting), data.name].join(" > ");
      const error = data.details?.error;
      if (data.skip || data.todo || error?.failureType === "subtestsFailed" || (!error && data.details?.type === "suite")) continue;
      if (!error) emit({ kind: "pass", file, test });
      else if (isFile) emit({ kind: "fail", file, ...crash(printed.get(file) ?? "", error) });
      else emit({ kind: "fail", file, test, line: data.line, ...failure(error.cause ?? error) });
    }
  }
  emit({ kind: "end" });
}

/**
 * Describes a file whose process failed, by what it printed.
 * @param {string} stack
 * @param {any} error
 */
function crash(stack, error) {
  return { stack, message: /^\w*Error\b.*/m.exec(stack)?.[0] ?? `its process ended with ${error.signal ?? `status ${error.exitCode}`}` };
}
