import { EventEmitter } from "node:events";
import { STATUS_CODES } from "node:http";
import { Session } from "node:inspector";
import process from "node:process";
import { answer, callKey, given, later, record } from "./build.mjs";
import { standIn } from "./collaborators.mjs";
import { test } from "./conditions.mjs";
import { isElement } from "./dom.mjs";
import { primitive } from "./recipe.mjs";
import { deliberate, isObject, names } from "./show.mjs";
import { trial } from "./trial.mjs";
import { oneOf, openConstant, setting } from "./vary.mjs";

/** @import { Type, Value } from "./job.mjs" */

const EPOCH = 1_700_000_000_000;
const FRAME = 16;
const STATUSES = [200, 200, 200, 200, 200, 201, 404, 422, 500];

/** Makes time, random numbers and the outside world the same for both versions. */
export function replaceGlobals() {
  const replacements = { ...timers(), ...reporters(), Date: clock(), TypeError: typeError(), console: logger(), process: fakeProcess(), fetch };
  for (const name of ["crypto", "WebSocket", "EventSource"]) Object.assign(replacements, { [name]: standIn(name) });
  for (const [name, value] of Object.entries(replacements)) Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  Math.random = () => trial.random.next();
  Error.stackTraceLimit = 0; // A library may log a stack, whose lines move with any change.
  overhearEvents();
  performance.now = () => trial.now;
  process.on("unhandledRejection", (error) => trial.fail("a promise that nobody waits for", "rejects with", error));
  process.on("uncaughtException", (error) => trial.fail("a microtask", "throws", error));
}

/** The network. A response's body is whatever the code is seen to want of it. @param {Value[]} args */
function fetch(...args) {
  const text = args.map((arg) => trial.show(arg)).join(", ");
  const key = `fetch${callKey("fetch", text)}`;
  const fault = record("fetch", text);
  return later(key, () => {
    if (fault) throw fault;
    const status = given(`${key}.status`, (random) => ({ ...primitive(random.pick(STATUSES), trial.generator.root), type: { kind: "literal", source: "200" } })) ?? 200;
    const ok = status >= 200 && status < 300;
    trial.refused ||= !ok;
    /** @param {string} method @param {Type} [type] */
    const body = (method, type) => () => answer(`${key}.${method}`, [], Object.assign(trial.generator.root.child(`a response's ${method}`), { awaited: true }), type);
    return standIn(key, { ok, status, statusText: STATUS_CODES[status], json: body("json"), text: body("text", { kind: "string" }) });
  });
}

/** An event is a call to whoever listens, even if nobody does here. */
function overhearEvents() {
  const { emit } = EventEmitter.prototype;
  const { stdin } = process;
  /** @param {string | symbol} name @param {Value[]} args */
  EventEmitter.prototype.emit = function (name, ...args) {
    if (this !== process && this !== stdin && !(this instanceof Session)) trial.log(`emits ${trial.show([name, ...args])}`);
    return emit.call(this, name, ...args);
  };
}

function timers() {
  /** @type {WeakSet<object>} */
  const cleared = new WeakSet();
  /** @param {string} name @param {number} times */
  const start = (name, times) => (/** @type {Function} */ callback, /** @type {Value} */ delay, /** @type {Value[]} */ ...args) => {
    const handle = Object.create({ ref: () => handle, unref: () => handle });
    trial.spend(50);
    trial.log(`calls ${name}(${trial.show(delay)})`);
    for (let i = 1; i <= times; i++) trial.after(i * Math.max(Number(delay) || 0, 1), () => cleared.has(handle) || callback(...args));
    return handle;
  };
  /** @param {Value} handle */
  const clear = (handle) => void (isObject(handle) && (cleared.add(handle), trial.log("clears a timer")));
  return {
    setTimeout: start("setTimeout", 1), setInterval: start("setInterval", 3),
    requestAnimationFrame: (/** @type {Function} */ callback) => start("requestAnimationFrame", 1)(() => callback(trial.now), FRAME),
    setImmediate: (/** @type {Function} */ callback, /** @type {Value[]} */ ...args) => start("setImmediate", 1)(callback, 0, ...args),
    clearTimeout: clear, clearInterval: clear, clearImmediate: clear, cancelAnimationFrame: clear,
  };
}

/** The code is rewritten to report each turn of a loop, its conditions, its type tests, its open constants and both sides of each comparison to these. */
function reporters() {
  /** @type {Value} */
  const lefts = [];
  /** @type {Value} */
  let switched;
  return {
    mechanic$turn: () => trial.spend(1),
    mechanic$test: test,
    mechanic$vary: openConstant,
    mechanic$array: (/** @type {Value} */ value) => (trial.probes.get(value)?.uses.add("array"), value),
    mechanic$node: (/** @type {Function} */ type) => ({
      [Symbol.hasInstance]: (/** @type {Value} */ value) => (trial.probes.get(value)?.uses.add("element"), value instanceof type),
    }),
    mechanic$switch: (/** @type {Value} */ value) => (switched = value),
    mechanic$case: (/** @type {Value} */ label) => compared(-1, switched, label),
    mechanic$left: (/** @type {Value} */ left) => (lefts.push(left), left),
    mechanic$right: (/** @type {number} */ id, /** @type {Value} */ right) => compared(id, lefts.pop(), right),
  };
}

/** @param {number} id @param {Value} left @param {Value} right */
function compared(id, left, right) {
  trial.spend(1);
  if (left === right || (left instanceof Date && right instanceof Date && +left === +right)) trial.equal.add(id);
  else if (isElement(left) && isElement(right)) trial.compared.push([{ element: names.get(left) }, { element: names.get(right) }]);
  else if (isObject(left) || isObject(right)) (trial.probes.get(left) ?? trial.probes.get(right))?.comparedWith(isObject(left) ? right : left);
  else if (trial.compared.length < 100) trial.compared.push([left, right]);
  return right;
}

function clock() {
  process.env.TZ = "America/St_Johns"; // Local time differs from UTC in its day, hour and minute.
  const now = () => EPOCH + trial.now;
  Date.now = now;
  const proxy = new Proxy(Date, { construct: (real, args, subclass) => Reflect.construct(real, args.length > 0 ? args : [now()], subclass) });
  return (Date.prototype.constructor = proxy);
}

function typeError() {
  /** @param {Function} real @param {Value[]} args @param {Function} subclass */
  function construct(real, args, subclass) {
    const error = Reflect.construct(real, args, subclass);
    deliberate.add(error);
    return error;
  }
  return new Proxy(TypeError, { construct, apply: (real, _, args) => construct(real, args, real) });
}

/** The console answers nothing and never fails. */
function logger() {
  return new Proxy({}, {
    get: (_, method) => (/** @type {Value[]} */ ...args) => {
      if (trial.caught && args[0] === trial.caught) return;
      trial.spend(50);
      trial.log(`calls console.${String(method)}(${args.map((arg) => trial.show(arg)).join(", ")})`);
    },
  });
}

function fakeProcess() {
  const text = { kind: "optional", of: [{ kind: "string" }] };
  const env = new Proxy({}, { get: (_, name) => (typeof name === "symbol" ? undefined : setting(`process.env.${name}`, undefined, text)) });
  const { version, versions } = process;
  return standIn("process", {
    get platform() { return setting("process.platform", "linux", oneOf("darwin", "win32")); },
    get arch() { return setting("process.arch", "x64", oneOf("arm64", "ia32")); },
    env, version, versions, argv: ["node", "main.js"], cwd: () => "/project", browser: undefined,
    nextTick: (/** @type {Function} */ callback, /** @type {Value[]} */ ...args) => queueMicrotask(() => callback(...args)),
  });
}
