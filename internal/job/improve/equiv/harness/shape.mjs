import { isElement } from "./dom.mjs";
import { KEYS } from "./literals.mjs";

/** @import { Value } from "./job.mjs" */

/** @type {Record<string, object>} */
const BUILT_IN = {
  array: Array.prototype, string: String.prototype, number: Number.prototype, map: Map.prototype,
  set: Set.prototype, date: Date.prototype, regexp: RegExp.prototype,
};
/** Members of the built-in types that people's own objects often have too. */
const COMMON = new Set("get set has add delete clear size find keys values entries test exec search match replace source flags link".split(" "));

/** What the code has been seen to do with the values at one place in its input. */
export class Shape {
  /** @type {(key: string | symbol) => boolean} In a page, whether a member is one that only elements have. */
  static isOfElement = () => false;

  /** @param {string} name @param {Set<string>} called The names that the file calls. */
  constructor(name, called) {
    this.called = called;
    this.callable = called.has(name);
    /** @type {Map<string, Shape>} */
    this.children = new Map();
    /** @type {Set<string>} The properties that were looked for. */
    this.keys = new Set();
    /** @type {Set<string>} The kinds that it was used as. */
    this.uses = new Set();
    /** @type {Value[]} What it was compared with. */
    this.values = [];
    this.enumerated = false;
    this.awaited = false;
    /** React has been given it to render. What React then tries on it is not the code's use. */
    this.rendered = false;
    this.probes = 0;
  }

  /** @param {string} key */
  child(key) {
    const child = this.children.get(key) ?? new Shape(key, this.called);
    this.children.set(key, child);
    return child;
  }

  /** The kinds of value that its use allows, or none if that says nothing. */
  kinds() {
    if (this.uses.has("element")) return ["element"];
    if (this.rendered && this.keys.size === 0 && !this.callable) return ["string", "number"];
    const keys = [...this.keys];
    const fitting = Object.keys(BUILT_IN).filter((kind) => keys.every((key) => key in (BUILT_IN[kind] ?? {})));
    const kinds = new Set([...(this.callable ? ["function"] : []), ...(this.rendered ? ["string"] : [])]);
    if (keys.length === 0 || fitting.length === 0) {
      if (keys.length > 0 || this.enumerated) kinds.add("object");
      // It may be one thing on one path and another on the next.
      const telling = keys.filter((key) => !COMMON.has(key));
      for (const kind of ["array", "string"]) if (telling.some((key) => key in (BUILT_IN[kind] ?? {}))) kinds.add(kind);
      return [...new Set([...kinds, ...this.uses])];
    }
    const iterated = this.uses.has("array") && fitting.includes("array");
    for (const kind of iterated ? ["array"] : fitting) kinds.add(kind);
    if (!iterated && keys.every((key) => COMMON.has(key))) kinds.add("object");
    for (const value of this.values) kinds.add(typeof value);
    return [...kinds];
  }

  /** @param {string | symbol} key */
  read(key) {
    if (Shape.isOfElement(key)) this.uses.add("element");
    this.rendered ||= key === "$$typeof";
    if (key === Symbol.iterator || key === Symbol.asyncIterator) this.uses.add("array");
    if (typeof key === "symbol" || key in Object.prototype || key === "toJSON" || key === "$$typeof") return;
    // A library looks for the marks of its own objects, and what is made up to have them only confuses it.
    if (/^(_(?!id$)|\$)/.test(key) && !this.called.has(`.${key}`)) return;
    if (key === "then" || key === "catch" || key === "finally") this.awaited = true;
    else if (/^\d+$/.test(key)) this.keys.add("length");
    else if (KEYS.includes(key) && !this.called.has(`.${key}`)) this.enumerated = true;
    else if (this.keys.size < 30 && /^:?[\w$-]+$/.test(key)) this.keys.add(key);
  }

  /** @param {Value} value */
  comparedWith(value) {
    if (isElement(value)) this.uses.add("element");
    if (!["string", "number", "boolean"].includes(typeof value) || this.values.length > 20 || this.values.includes(value)) return;
    this.uses.add(typeof value);
    this.values.push(value);
  }

  /** Wraps an object so that whatever is asked of it is noted here. @param {object} target */
  probe(target) {
    this.probes++;
    /** @param {string} hint */
    const convert = (hint) => {
      if (hint !== "string") this.uses.add("number");
      if (hint !== "number") this.uses.add("string");
      return "[object Object]";
    };
    return new Proxy(target, {
      get: (_, key) => {
        // A spread reads each key that the input made up, which says nothing of what the code wants.
        if (!this.enumerated || !Object.hasOwn(target, key) || this.called.has(`.${String(key)}`)) this.read(key);
        return key === Symbol.toPrimitive ? convert : Reflect.get(target, key);
      },
      has: (_, key) => (this.read(key), Reflect.has(target, key)),
      ownKeys: () => ((this.enumerated = true), Reflect.ownKeys(target)),
    });
  }
}
