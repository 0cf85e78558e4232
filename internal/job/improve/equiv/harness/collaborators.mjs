import { answer, note, record } from "./build.mjs";
import { isElement } from "./dom.mjs";
import { Random } from "./random.mjs";
import { isRendering, useOutside } from "./react.mjs";
import { isObject, names } from "./show.mjs";
import { trial } from "./trial.mjs";
import { openConstant } from "./vary.mjs";

/** @import { Value } from "./job.mjs" */

/** @param {Value[]} args */
function showAll(args) {
  return args.map((arg) => trial.show(arg)).join(", ");
}

/** Like showAll, and the functions among them are then called. @param {string} path @param {Value[]} args */
function handOutAll(path, args) {
  return args.map((arg, i) => trial.handOut(arg, `argument ${i + 1} of ${path}`)).join(", ");
}

/** @param {string} path @param {Value[]} args @returns {Value} */
function scriptedCall(path, args) {
  if (trial.loading) return trial.log(`calls ${path}(${showAll(args)})`), standIn(`${path}()`);
  if (!isHook(path)) return answer(path, args, trial.generator.root.child(`${path}()`));
  const ofStore = /Selector$/.test(path) || trial.generator.job.stores.includes(path.slice(path.lastIndexOf(".") + 1));
  if (ofStore && args.length < 2 && args.every((arg) => typeof arg === "function")) return select(path, args[0]);
  trial.questions.add(note(path, showAll(args)));
  trial.onHook(path, args);
  return useOutside(`${path}()`); // A new value at each render would make it render for ever.
}

/** A store's hook gives its state, or what a selector takes from that. @param {string} path @param {Function | undefined} selector */
function select(path, selector) {
  if (selector && names.has(selector)) return useOutside(`${path}(${names.get(selector)})`);
  const state = useOutside(`${path}()`);
  return selector ? selector(state) : state;
}

/** @param {string} path */
function isHook(path) {
  return /\buse[A-Z]\w*$/.test(path);
}

/**
 * Stands in for something that reaches outside the process. It has every
 * property, and a call to any of them is recorded and answered from the input.
 * @param {string} path @param {Record<string | symbol, Value>} [own] Members that are real. @returns {Value}
 */
export function standIn(path, own = {}) {
  const members = new Map();
  /** @param {Function} target @param {string | symbol} key */
  function get(target, key) {
    if (Object.hasOwn(own, key)) return own[key];
    if (members.has(key)) return members.get(key);
    if (key === Symbol.toPrimitive) return (/** @type {string} */ hint) => (hint === "string" ? path : 1 + new Random(0, path).below(5));
    if (typeof key === "symbol" || ["then", "__esModule", "prototype", "call", "apply", "bind", "constructor"].includes(key)) return Reflect.get(target, key);
    if (trial?.generator.job.choices.includes(key)) return `${path}.${key}`; // An input can hold a string.
    return members.set(key, standIn(`${path}.${key}`)).get(key);
  }
  // An ES module's names are read from an object that inherits what this one does.
  const inherited = new Proxy({}, { get: (_, key) => get(Object, key) });
  /** @type {Value} */
  const proxy = new Proxy(function () {}, {
    get,
    getPrototypeOf: () => inherited,
    set(_, key, value) {
      trial.log(`sets ${path}.${String(key)} to ${trial.handOut(value, `${path}.${String(key)}`)}`);
      if (trial.loading) members.set(key, value); // A script may put its functions on a global.
      return true;
    },
    apply: (_, __, args) => scriptedCall(path, args),
    construct(_, args, subclass) {
      trial.log(`calls new ${path}(${handOutAll(`new ${path}`, args)})`);
      return subclass === proxy ? standIn(`new ${path}`) : Object.create(subclass.prototype);
    },
  });
  names.set(proxy, path);
  return proxy;
}

/** @type {WeakMap<object, object>} */
const spied = new WeakMap();

/** @param {Value} value @returns {Value} */
function unwrap(value) {
  return spied.get(value) ?? value;
}

/**
 * Wraps an import that is safe to run, so that calls to it are recorded and can be made to fail.
 * @param {Value} real @param {string} path @param {(state: object, path: string) => void} watch Told of the data that it shares.
 * @returns {Value}
 */
export function spy(real, path, watch) {
  if (!isObject(real) || names.has(real)) return real;
  if (isData(real)) return watch(real, path), real;
  const members = new Map();
  /** @param {string} name @param {Value[]} args */
  function enter(name, args) {
    // In a page, what is given a function as a rule keeps it for an event that will not come.
    const shown = trial.generator.job.page && !isRendering() ? handOutAll(name, args) : showAll(args);
    const fault = record(name, shown);
    if (!trial.loading) trial.questions.add(`calls ${name}(${shown})`);
    if (fault) throw fault;
  }
  /** @type {Value} */
  const proxy = new Proxy(real, {
    get(_, key, receiver) {
      const value = Reflect.get(real, key, unwrap(receiver)); // A static getter may be read through a subclass.
      const field = Object.getOwnPropertyDescriptor(real, key);
      const fixed = field?.writable === false && !field.configurable;
      if (key === Symbol.iterator || key === Symbol.asyncIterator) return value?.bind(real);
      if (!fixed && "__esModule" in real && typeof key === "string" && trial.generator.job.open.includes(key) && !isObject(value)) return openConstant(key, value);
      if (fixed || typeof key === "symbol" || key === "prototype" || (!field && key in Function.prototype) || !isObject(value)) return value;
      if (!members.has(value)) members.set(value, spy(value, key === "default" ? path : `${path}.${key}`, watch));
      return members.get(value);
    },
    set: (_, key, value, receiver) => (trial.log(`sets ${path}.${String(key)} to ${trial.show(value)}`), Reflect.set(real, key, value, unwrap(receiver))),
    apply(_, receiver, args) {
      if (isHook(path)) return scriptedCall(path, args); // It would need its provider.
      enter(path, args);
      return watched(Reflect.apply(/** @type {Function} */ (real), unwrap(receiver), args.map(unwrap)), path);
    },
    construct(_, args, subclass) {
      enter(`new ${path}`, args);
      const made = Reflect.construct(/** @type {Function} */ (real), args.map(unwrap), subclass === proxy ? /** @type {Function} */ (real) : subclass);
      return subclass === proxy ? spyOnInstance(made, `new ${path}`) : spyOnInherited(made, /** @type {Function} */ (real).prototype, path);
    },
  });
  names.set(proxy, path);
  spied.set(proxy, real);
  return proxy;
}

/** @type {WeakMap<object, object>} */
const instances = new WeakMap();

/** An object that an import's class made is a collaborator too. @param {Value} made @param {string} path @returns {Value} */
function spyOnInstance(made, path) {
  const plain = typeof made !== "object" || made === null || [null, Object.prototype].includes(Object.getPrototypeOf(made));
  const hasHooks = trial.loading && typeof made === "object" && Object.keys(made ?? {}).some(isHook);
  if ((plain && !hasHooks) || isData(made) || isElement(made) || "next" in made || trial.labels.has(made)) return made;
  if (instances.has(made)) return instances.get(made);
  const n = trial.count(`instance ${path}`);
  return instances.set(made, spy(made, n > 0 ? `${path}#${n + 1}` : path, () => {})).get(made);
}

/** So is each method that a class in the file inherits from one. @param {Value} made @param {Value} prototype @param {string} path */
function spyOnInherited(made, prototype, path) {
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof value !== "function" || made[key] !== value) continue;
    Object.defineProperty(made, key, { value: spy(value, `${path}.${key}`, () => {}), writable: true, configurable: true });
  }
  return made;
}

/** Whether a value is one of the language's own, whose methods are no collaborators. @param {object} value */
function isData(value) {
  return [Array, Map, Set, WeakMap, WeakSet, Date, RegExp, Error, Promise, URL, URLSearchParams].some((type) => value instanceof type) || ArrayBuffer.isView(value);
}

/** What an import returned. A real promise is made to take a moment too. @param {Value} result @param {string} path */
function watched(result, path) {
  if (!(result instanceof Promise)) return spyOnInstance(result, `${path}()`);
  const running = trial;
  return result.finally(() => new Promise((resolve) => running.after(1, () => resolve(running.log(`${path}() settles`)))));
}
