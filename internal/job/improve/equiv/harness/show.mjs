import { types } from "node:util";
import { printPrimitive } from "./recipe.mjs";

/** @import { Value } from "./job.mjs" */

/** @type {WeakMap<object, string>} Collaborators, which are shown by name. */
export const names = new WeakMap();
/** @type {WeakMap<object, object>} What each probe wraps. Showing a value must not count as using it. */
export const unprobed = new WeakMap();
/** @type {WeakSet<object>} The TypeErrors that code made on purpose. */
export const deliberate = new WeakSet();

/** @type {Record<string, string>} The platform's objects that have no fields to show. A body can only be read later, and is left out. */
const GETTERS = { AbortSignal: "aborted", Request: "method url headers credentials mode redirect cache", Response: "status statusText headers", Blob: "type size", File: "name type size" };

/** @type {Set<string | symbol>} The names of fields that are not compared. */
export const unseen = new Set();

/** @type {{visible: (value: object) => Value}} What can be seen of a part of the page, or undefined for any other object. */
export const foreign = { visible: () => undefined };

/** Whether the runtime threw a TypeError, and not the code. @param {unknown} error */
export function isCrash(error) {
  return error instanceof TypeError && !deliberate.has(unprobed.get(error) ?? error);
}

/** @param {Value} value @returns {value is object} */
export function isObject(value) {
  return Object(value) === value;
}

/**
 * @typedef {object} Viewer
 * @property {Map<object, string>} labels The parts of the input. Labels tell the part itself from a copy.
 * @property {(value: Value, path: string) => void} [found] Told of each function, promise and iterator.
 */

/**
 * Writes out a value so that two which code could tell apart read differently.
 * @param {Value} root @param {Viewer} viewer
 */
export function show(root, { labels, found }, rootPath = "") {
  /** @type {Map<object, string>} */
  const met = new Map();
  let room = 20000;

  /** @param {Value} value @param {string} path @returns {string} */
  function any(value, path) {
    if (!isObject(value)) return printPrimitive(value);
    const known = names.get(value) ?? met.get(value);
    if (known !== undefined) return `‹${known}›`;
    if (room-- < 0 || path.length > rootPath.length + 400) return "…";
    met.set(value, path.slice(rootPath.length));
    const label = labels.get(value);
    const real = unprobed.get(value) ?? value;
    const locked = Object.isExtensible(real) ? "" : Object.isFrozen(real) ? "frozen " : "sealed ";
    return (label === undefined ? "" : `‹${label}›`) + locked + object(real, path, label === undefined);
  }

  /** @param {Value} value @param {string} path @param {boolean} fresh */
  function object(value, path, fresh) {
    /** @param {Value[]} items */
    const list = (items) => items.slice(0, 5000).map((item, i) => any(item, `${path}[${i}]`)).join(", ");
    const seen = foreign.visible(value);
    if (seen !== undefined) return typeof seen === "string" ? seen : any(seen, path);
    if (value.$$typeof && Object.hasOwn(value, "props")) return `<${any(value.type, `${path}.type`)} key=${value.key} ${any(value.props, `${path}.props`)}>`;
    const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
    const lazy = typeof value === "function" || types.isPromise(value) || types.isGeneratorObject(value) || tag.endsWith("Iterator");
    if (lazy && fresh) found?.(value, path);
    if (typeof value === "function") return `function${fields(value, path, "")}`;
    if (Array.isArray(value)) return `[${list(value)}]${value.length > 5000 ? value.length : fields(value, path, "")}`;
    if (types.isMap(value) || types.isSet(value) || tag === "Headers" || tag === "FormData") return `${value.constructor.name} [${list([...value])}]`;
    if (Object.hasOwn(GETTERS, tag)) return `${tag}(${list(GETTERS[tag]?.split(" ").map((key) => value[key]) ?? [])})`;
    if (types.isDate(value)) return `Date(${value.getTime()})`;
    if (types.isRegExp(value)) return `${value}${value.lastIndex || ""}`;
    if (types.isTypedArray(value)) return `${value.constructor.name} [${value.slice(0, 5000).join()}]`;
    if (types.isAnyArrayBuffer(value)) return `ArrayBuffer [${new Uint8Array(value).subarray(0, 5000).join()}]`;
    if (types.isDataView(value)) return `DataView(${any(value.buffer, `${path}.buffer`)}, ${value.byteOffset}, ${value.byteLength})`;
    if (types.isBoxedPrimitive(value) || value instanceof URL || value instanceof URLSearchParams) return `Object(${value.toString()})`;
    if (isCrash(value)) return "TypeError"; // Its message names variables, which a change may rename.
    if (value instanceof Error) {
      const cause = "cause" in value ? ` caused by ${any(value.cause, `${path}.cause`)}` : "";
      return `${value.constructor.name}(${any(value.message, path)})${fields(value, path, "")}${cause}`;
    }
    const prototype = Object.getPrototypeOf(value);
    const kind = prototype === Object.prototype ? "" : `${prototype?.constructor?.name ?? "null"} `;
    return kind + fields(value, path, "{}");
  }

  /** @param {Value} value @param {string} path @param {string} empty */
  function fields(value, path, empty) {
    const parts = [];
    for (const key of [...Object.keys(value), ...Object.getOwnPropertySymbols(value)]) {
      const field = Object.getOwnPropertyDescriptor(value, key);
      if (!field?.enumerable || key === "stack" || unseen.has(key) || (Array.isArray(value) && /^\d+$/.test(String(key)))) continue;
      parts.push(`${String(key)}: ${"value" in field ? any(field.value, `${path}.${String(key)}`) : "accessor"}`);
    }
    return parts.length > 0 ? `{${parts.join(", ")}}` : empty;
  }

  return any(root, rootPath);
}
