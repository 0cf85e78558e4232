import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

/** @import { Value } from "./job.mjs" */

/** @type {Value} happy-dom's window. The code under test never sees it whole. */
export let dom;
/** @type {Value} The keys of happy-dom's inner state. Its version is pinned, so they hold. */
export let inner;
/** @type {Set<unknown>} */
export const innerKeys = new Set();

/** @param {string} tools The folder of mechanic's own packages. */
export async function loadDom(tools) {
  const { GlobalWindow, PropertySymbol } = await import(pathToFileURL(createRequire(`${tools}/`).resolve("happy-dom")).href);
  const navigation = { disableMainFrameNavigation: true, disableChildFrameNavigation: true, disableChildPageNavigation: true };
  // A link that preloads would make a real request.
  const fetch = { interceptor: { beforeAsyncRequest: async () => new dom.Response("") } };
  const settings = { navigation, fetch, disableJavaScriptFileLoading: true, disableCSSFileLoading: true, disableIframePageLoading: true, handleDisabledFileLoadingAsSuccess: true };
  dom = new GlobalWindow({ url: "https://example.com/", settings });
  dom.DOMTokenList = Object.getPrototypeOf(dom.document.body.classList).constructor;
  inner = PropertySymbol;
  for (const key of Object.values(inner)) innerKeys.add(key);
  await dom.happyDOM.waitUntilComplete();
}

/** @param {Value} value */
export function isElement(value) {
  return dom !== undefined && value instanceof dom.Element;
}

/** A form or a select is a proxy to the code, and often its target to happy-dom. @param {Value} node @returns {Value} */
export function outer(node) {
  return node?.[inner.proxy] ?? node;
}

/** A node's parent, whatever the code would be told. @param {Value} node */
export function parentOf(node) {
  return outer(node[inner.parentNode]);
}

/** Set while the harness or happy-dom is at work, whose use of the page is not the code's. */
export let quiet = false;

/** @template T @param {() => T} work */
export function quietly(work) {
  const was = quiet;
  quiet = true;
  try {
    return work();
  } finally {
    quiet = was;
  }
}

/**
 * Comes between the code and a method or a getter.
 * @param {object} prototype @param {string} name
 * @param {(self: Value, real: () => Value, ...args: Value[]) => Value} replacement
 * @param {"value" | "get" | "set"} [part] By default, whichever reads it.
 */
export function intercept(prototype, name, replacement, part) {
  const field = Object.getOwnPropertyDescriptor(prototype, name);
  const key = part ?? (field?.get ? "get" : "value");
  const real = field?.[key];
  if (typeof real !== "function") return;
  /** @this {Value} @param {Value[]} args */
  function intercepted(...args) {
    return quiet ? real.apply(this, args) : replacement(outer(this), () => real.apply(this, args), ...args);
  }
  Object.defineProperty(prototype, name, { ...field, [key]: intercepted });
}

/** @type {object[] | undefined} */
let prototypes;

/** Intercepts a member in each kind of node that has its own. @param {string} name @param {Parameters<typeof intercept>[2]} replacement @param {"set"} [part] */
export function interceptAll(name, replacement, part) {
  for (const prototype of nodePrototypes()) intercept(prototype, name, replacement, part);
}

export function nodePrototypes() {
  if (prototypes) return prototypes;
  const all = new Set();
  for (const name of Object.keys(dom).filter((name) => /^(HTML\w*Element|SVGElement|HTMLDocument|DocumentFragment)$/.test(name))) {
    for (let p = dom[name].prototype; p !== Object.prototype; p = Object.getPrototypeOf(p)) all.add(p);
  }
  return (prototypes = [...all]);
}
