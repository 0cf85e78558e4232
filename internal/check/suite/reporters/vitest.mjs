// A reporter for Vitest. Its JSON reporter leaves out the two sides of an assertion, and the errors that no test caught.
import events from "./events.cjs";

const { emit, messageOf } = events;

/** @param {any} error */
function described(error) {
  const frames = error.stacks?.map((/** @type {any} */ frame) => `${frame.file}:${frame.line}`) ?? [];
  if (error.loc?.line) frames.unshift(`${error.loc.file ?? error.id}:${error.loc.line}`);
  // Vitest has already made text of the two sides, even where there are none.
  const sides = error.expected === error.actual ? {} : { expected: String(error.expected), got: String(error.actual) };
  return { message: messageOf(error), stack: frames.join("\n") || error.stack, detail: error.diff, ...sides };
}

/**
 * @param {any} task a file, a suite or a test
 * @param {string} file
 * @param {string[]} names
 * @param {any} [inherited] the error of a hook that kept its suite's tests from running
 */
function report(task, file, names, inherited) {
  const test = names.join(" > ");
  const { state, errors } = task.result ?? {};
  const error = state === "fail" ? errors?.[0] : undefined;
  if (task.tasks) {
    const blocked = error && task.tasks.length > 0 && task.tasks.every((/** @type {any} */ inner) => inner.result?.state !== "pass");
    if (error && !blocked) emit({ kind: "fail", file, test, ...described(error) });
    for (const inner of task.tasks) report(inner, file, [...names, inner.name], blocked ? error : inherited);
  } else if (error || (inherited && task.mode !== "todo")) {
    emit({ kind: "fail", file, test, line: task.location?.line, ...described(error ?? inherited) });
  } else {
    emit({ kind: state === "pass" ? "pass" : "skip", file, test });
  }
}

export default class Reporter {
  /** @type {any} */
  vitest;
  ended = false;

  /** @param {any} vitest */
  onInit(vitest) {
    this.vitest = vitest;
  }

  /** @param {{moduleId: string}} module */
  onTestModuleQueued({ moduleId }) {
    emit({ kind: "start", file: moduleId });
  }

  /** @param {{moduleId: string}} module */
  onTestModuleEnd({ moduleId }) {
    emit({ kind: "skip", file: moduleId });
  }

  // Vitest 2 calls only this, Vitest 4 only the next, and Vitest 3 both.
  onFinished() {
    this.onTestRunEnd();
  }

  onTestRunEnd() {
    if (this.ended) return;
    this.ended = true;
    const { state } = this.vitest;
    for (const file of state.getFiles()) report(file, file.filepath, []);
    for (const error of state.getUnhandledErrors()) {
      if (error.VITEST_TEST_PATH) emit({ kind: "fail", file: error.VITEST_TEST_PATH, ...described(error) });
      else console.error(messageOf(error));
    }
    emit({ kind: "end" });
  }
}
