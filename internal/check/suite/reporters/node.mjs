// A reporter for node:test.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import events from "./events.cjs";

const { emit, failure } = events;

/** What has been heard of one test file. */
class File {
  /** @type {string[]} the suites and tests that are open, outermost first */
  names = [];
  /** @type {string[]} the tests that wait to be told why their suite cancelled them */
  cancelled = [];
  /** @type {Set<string>} */
  finished = new Set();
  hasTests = false;
  printed = "";

  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }

  /**
   * Takes a line of standard error, and returns the part of it that is not node_progress.cjs's.
   * @param {string} line
   */
  stderr(line) {
    const [text, progress] = line.split("\x1e{");
    if (progress) {
      const event = JSON.parse(`{${progress}`);
      this.hasTests = true;
      if (!this.finished.has(event.test)) emit({ ...event, file: this.path });
    }
    this.printed = (this.printed + text).slice(-20000);
    return text;
  }

  /** @param {any} error of its process */
  ended(error) {
    const file = this.path;
    // A file of bare assertions is one test.
    if (!error) return emit({ kind: this.hasTests || !/\bassert\b/.test(readFileSync(file, "utf8")) ? "skip" : "pass", file });
    if (error.failureType === "subtestsFailed") return;
    if (error.signal === "SIGTERM") return; // The run is being stopped, and this process heard of it before the runner.
    const message = /^\w*Error\b.*/m.exec(this.printed)?.[0] ?? (error.exitCode ? `its process ended with status ${error.exitCode}` : error.message);
    emit({ kind: "fail", file, message, stack: this.printed });
  }

  /** @param {any} data of a test or a suite that has ended */
  result({ name, nesting, line, skip, todo, details }) {
    const file = this.path;
    const test = [...this.names.slice(0, nesting), name].join(" > ");
    const error = details?.error;
    this.finished.add(test);
    if (skip || todo || error?.failureType === "subtestsFailed" || (!error && details?.type === "suite")) {
      emit({ kind: "skip", file, test });
    } else if (!error) {
      emit({ kind: "pass", file, test });
    } else if (error.failureType === "cancelledByParent" && nesting > 0) {
      if (details.type !== "suite") this.cancelled.push(test);
    } else {
      const failed = this.cancelled.length > 0 ? this.cancelled.splice(0) : [test];
      emit({ kind: "skip", file, test });
      for (const test of failed) emit({ kind: "fail", file, test, line, ...failure(error.cause ?? error) });
    }
    if (nesting === 0) for (const test of this.cancelled.splice(0)) emit({ kind: "fail", file, test, message: "did not finish before its parent" });
  }
}

/** @param {AsyncIterable<{type: string, data: any}>} source */
export default async function* report(source) {
  /** @type {Map<string, File>} */
  const files = new Map();
  for await (const { type, data } of source) {
    if (!data?.file) continue;
    const path = resolve(data.file.startsWith("file:") ? fileURLToPath(data.file) : data.file);
    const file = files.get(path) ?? new File(path);
    files.set(path, file);
    const isFile = data.nesting === 0 && resolve(data.name ?? "") === path;
    if (type === "test:stdout") yield data.message;
    else if (type === "test:stderr") yield file.stderr(data.message);
    else if (type === "test:dequeue" && isFile) emit({ kind: "start", file: path });
    else if (type === "test:complete" && isFile) emit({ kind: "skip", file: path });
    else if (type === "test:start") file.names.splice(data.nesting, Infinity, data.name);
    else if (type !== "test:pass" && type !== "test:fail") continue;
    else if (isFile) file.ended(data.details?.error);
    else file.result(data);
  }
  emit({ kind: "end" });
}
