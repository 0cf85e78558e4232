// Runs AVA with a reporter. AVA takes none but its own, and its TAP names neither a test's file nor
// the line that failed, so this takes over the events that the TAP reporter is given.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import events from "./events.cjs";

const { emit } = events;
const main = createRequire(`${process.cwd()}/`).resolve("ava");
const home = pathToFileURL(main.replace(/(entrypoints\/)?[^/]*$/, ""));
const { prototype: reporter } = (await import(`${home}lib/reporters/tap.js`)).default;

/**
 * Splits AVA's diff, in which "-" is what the test got.
 * @param {string} diff
 * @param {string} other the sign of the lines to leave out
 */
const side = (diff, other) =>
  diff
    .split("\n")
    .filter((line) => !line.startsWith(other))
    .map((line) => line.slice(2))
    .join("\n");

/** @param {any} error */
function described(error) {
  /** @type {{label: string, formatted: string}[]} */
  const details = error.formattedDetails ?? error.values ?? [];
  const text = details.map(({ label, formatted }) => stripVTControlCharacters(`${label}\n${formatted}`));
  const diff = text.find((part) => part.startsWith("Difference"))?.replace(/.*\n/, "");
  // AVA wraps what a test threw in an error of its own.
  const thrown = /^(?:Error thrown in|Rejected promise returned by) test.*\n+(\w+) \{[^]*?^ {2}message: ['`](.*)['`],/m.exec(text[0] ?? "");
  const heading = thrown?.slice(1).join(": ") ?? (error.message ? `${error.name}: ${error.message}` : error.assertion && `${error.assertion} failed`);
  const message = [heading ?? error.formattedError ?? error.formatted, ...text].join("\n");
  return { message, stack: error.stack, ...(diff && { expected: side(diff, "-"), got: side(diff, "+") }) };
}

/** @param {any} event */
reporter.consumeStateChange = ({ type, testFile: file, title: test, err, ...event }) => {
  switch (type) {
    case "worker-stdout":
    case "worker-stderr":
      return void process.stderr.write(event.chunk);
    case "test-passed":
      return emit({ kind: "pass", file, test });
    case "test-failed":
      return emit({ kind: "fail", file, test, ...described(err) });
    case "hook-failed":
    case "uncaught-exception":
    case "unhandled-rejection":
      return emit({ kind: "fail", file, ...described(err) });
    case "internal-error":
      return console.error(described(err).message);
    case "process-exit":
      return emit({ kind: "fail", file, message: "called process.exit() before its tests had finished", stack: event.stack });
    case "worker-failed":
      return emit({ kind: "fail", file, message: `its worker ended with ${event.signal ?? `status ${event.nonZeroExitCode}`}` });
    case "timeout":
      for (const [file, [test]] of event.pendingTests) emit({ kind: "fail", file, test, message: `did not finish in ${event.period} ms` });
  }
};

const { startRun } = reporter;
/** @param {{files: string[]}} plan */
reporter.startRun = function (plan) {
  if (plan.files.length === 0) process.on("exit", () => (process.exitCode = 0)); // mechanic counts the tests for itself
  startRun.call(this, plan);
};
reporter.endRun = () => emit({ kind: "end" });

const { bin } = JSON.parse(readFileSync(new URL("package.json", home), "utf8"));
await import(new URL(bin.ava ?? bin, home).href);
