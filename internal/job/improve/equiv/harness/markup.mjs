import { dom, inner, innerKeys, outer, parentOf, quietly } from "./dom.mjs";
import { page } from "./page.mjs";
import { names } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */
/** @import { Origin } from "./page.mjs" */

/** How a node that came with the page now differs, or "". @param {Value} node @param {Origin} origin */
export function stateOf(node, origin) {
  const parts = node.nodeType === 1 ? [...changedAttributes(node, origin), ...changedClasses(node, origin)] : [];
  parts.push(...properties(node));
  const content = contentOf(node);
  if (content !== (origin.text ? "…" : "")) parts.push(`content ${JSON.stringify(content)}`);
  return (parentOf(node) || !origin.home ? "" : "removed ") + (parts.length > 0 ? `with ${parts.join(", ")}` : "");
}

/** @param {Value} element @param {Origin} origin */
function changedAttributes(element, { attributes }) {
  const all = [...new Set([...attributes.keys(), ...element.getAttributeNames()])].filter((name) => name !== "class").sort();
  return all.flatMap((name) => {
    const value = attribute(element, name);
    return value === (attributes.get(name) ?? null) ? [] : value === null ? `no ${name}` : `${name}=${JSON.stringify(value)}`;
  });
}

/** @param {Value} element @param {Origin} origin */
function changedClasses(element, { classes }) {
  const now = new Set(element.getAttribute("class")?.split(/\s+/).filter(Boolean));
  return [...new Set([...classes.keys(), ...now])].sort().flatMap((name) => (now.has(name) === Boolean(classes.get(name)) ? [] : `${now.has(name) ? "" : "no "}class ${name}`));
}

/** The order of classes and of style rules is left out. @param {Value} element @param {string} name @returns {string | null} */
function attribute(element, name) {
  const value = element.getAttribute(name);
  if (value === null || (name !== "class" && name !== "style")) return value;
  return value.split(name === "class" ? /\s+/ : /;\s*/).filter(Boolean).sort().join(name === "class" ? " " : "; ");
}

/** @param {Value} node */
function properties(node) {
  return [...(page.assigned.get(node) ?? [])].map(([name, value]) => `.${name} = ${trial.show(value)}`).sort();
}

/**
 * Writes out a node's children. What the page has grown is left out, since that depends on what has been asked for.
 * @param {Value} node @param {(element: Value) => [string, string[]] | undefined} [describe] Gives an element its name and more attributes.
 * @returns {string}
 */
export function contentOf(node, describe) {
  const children = (node[inner.localName] === "template" && !page.origins.has(node) ? node.content : node)[inner.nodeArray];
  const shadow = node[inner.shadowRoot] ? `<#shadow>${contentOf(node[inner.shadowRoot], describe)}</#shadow>` : "";
  return shadow + children.map((/** @type {Value} */ child) => {
    const origin = page.origins.get(outer(child));
    if (origin) return origin.home === node && !origin.placed ? "" : `‹${origin.label}›`;
    return child === page.origins.get(node)?.text && child.data === "" ? "…" : markup(child, describe);
  }).join("");
}

/** @param {Value} node @param {Parameters<typeof contentOf>[1]} [describe] */
function markup(node, describe) {
  if (node.nodeType === 3) return node.data.replaceAll("<", "&lt;");
  if (node.nodeType !== 1) return node.data === undefined ? contentOf(node, describe) : `<!--${node.data}-->`;
  const [name, more] = describe?.(node) ?? [node.localName, properties(node)];
  const attributes = node.getAttributeNames().sort().map((/** @type {string} */ key) => `${key}=${JSON.stringify(attribute(node, key))}`);
  return `<${[name, ...attributes, ...more].join(" ")}>${contentOf(node, describe)}</${name}>`;
}

/** @param {Value} node @returns {string} */
export function nameOf(node) {
  return names.get(node) ?? quietly(() => (node instanceof dom.Node ? markup(node) : node.constructor.name));
}

/** What can be seen of one of happy-dom's objects, or undefined for any other. @param {Value} value */
export function visible(value) {
  if (value instanceof dom.Node) return nameOf(value);
  if (value instanceof dom.Event) {
    const { type, bubbles, cancelable, composed, defaultPrevented, detail } = value;
    return { event: value.constructor.name, type, bubbles, cancelable, composed, defaultPrevented, detail, ...Object.fromEntries(Object.entries(value)) };
  }
  if ([dom.NodeList, dom.HTMLCollection, dom.FormData, dom.DOMTokenList].some((type) => value instanceof type)) return { [value.constructor.name]: [...value] };
  return Object.getOwnPropertySymbols(value).some((key) => innerKeys.has(key)) ? value.constructor.name : undefined;
}
