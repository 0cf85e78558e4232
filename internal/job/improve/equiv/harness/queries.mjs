import { dom, inner, intercept, interceptAll, parentOf, quietly } from "./dom.mjs";
import { nameOf } from "./markup.mjs";
import { page } from "./page.mjs";

/** @import { Value } from "./job.mjs" */

/** A run of a selector with no separator outside brackets. @param {string} separators */
const runOf = (separators) => new RegExp(`(?:\\[[^\\]]*\\]|\\((?:[^()]|\\([^()]*\\))*\\)|[^${separators}])+`, "g");
const ALTERNATIVE = runOf(","), COMPOUND = runOf("\\s>+~");

const COUNT = { kind: "union", of: ["0", "1", "1", "1", "2", "4"].map((source) => ({ kind: "literal", source })) };

/** Makes the page answer the selectors that the code asks for. */
export function answerQueries() {
  /** @param {Value[]} items */
  const live = (items) => new dom.HTMLCollection(inner.illegalConstructor, () => items);
  interceptAll("querySelector", (scope, _, selector) => select(scope, selector, 1)[0] ?? null);
  interceptAll("querySelectorAll", (scope, _, selector) => new dom.NodeList(inner.illegalConstructor, select(scope, selector)));
  interceptAll("getElementById", (scope, real, id) => (/^[\w-]+$/.test(id) ? select(scope, `#${id}`, 1)[0] : (quietly(real) ?? grown(scope, `[id="${id}"]`, 1)[0])) ?? null);
  interceptAll("getElementsByClassName", (scope, _, name) => live(select(scope, `.${String(name).trim().replaceAll(/\s+/g, ".")}`)));
  interceptAll("getElementsByTagName", (scope, _, name) => live(select(scope, name)));
  interceptAll("children", (scope, real) => (page.origins.has(scope) ? live(select(scope, ":scope > *")) : real()));
  interceptAll("firstElementChild", (scope, real) => (page.origins.has(scope) ? (select(scope, ":scope > *", 1)[0] ?? null) : real()));
  interceptAll("lastElementChild", (scope, real) => (page.origins.has(scope) ? (select(scope, ":scope > *").at(-1) ?? null) : real()));
  interceptAll("closest", closest);
  interceptAll("matches", (node, real, selector) => (page.origins.has(node) ? matches(node, String(selector)) : quietly(real)));
  interceptAll("contains", (node, real, other) => {
    if (node === other || !page.origins.has(node) || !page.origins.has(other) || node.nodeType === 9 || !other.isConnected) return quietly(real);
    return quietly(real) || Boolean(page.choice(`‹${nameOf(node)}›.contains(‹${nameOf(other)}›)`, (random) => random.chance(0.5)));
  });
  for (const name of ["nextElementSibling", "previousElementSibling"]) {
    interceptAll(name, (node, real) => (inPlace(node) ? (related(node, name, "div") ?? null) : real()));
  }
  for (const name of ["parentNode", "parentElement", "before", "after", "replaceWith", "insertAdjacentElement", "insertAdjacentHTML"]) {
    interceptAll(name, (node, real) => (giveParent(node), real()));
  }
  interceptAll("insertBefore", (_, real, __, next) => (Object.assign(page.origins.get(next) ?? {}, { placed: true }), real()));
  intercept(dom.HTMLTemplateElement.prototype, "content", (node, real) => (page.origins.has(node) && !page.origins.has(real()) ? page.adopt(real(), `${nameOf(node)}.content`) : real()));
  intercept(Object.getPrototypeOf(dom.DOMParser.prototype), "parseFromString", (_, real, text) => {
    const document = quietly(real);
    page.adoptDocument(document, unique(`parsed ${JSON.stringify(String(text))}`));
    return document;
  });
  interceptAll("cloneNode", (node, real) => (page.origins.has(node) ? page.element(unique(`a copy of ${nameOf(node)}`), dom.document.createDocumentFragment(), node.localName) : real()));
}

/** Two that are made alike have one name until the code changes either. @param {string} label */
function unique(label) {
  const changed = [...page.origins.values()].filter((origin) => origin.touched && origin.label.startsWith(label)).length;
  for (const key of page.nodes.keys()) if (key.startsWith(label)) page.nodes.delete(key);
  return changed > 0 ? `${label} #${changed + 1}` : label;
}

/** @param {Value} scope @param {Value} selector @returns {Value[]} */
function select(scope, selector, most = Infinity) {
  const text = String(selector);
  // This throws for a bad selector, and finds what the code itself has made or changed.
  const made = quietly(() => [...(page.changes > 0 || !valid.has(text) ? scope.querySelectorAll(text) : [])]);
  valid.add(text);
  const found = new Set((text.match(ALTERNATIVE) ?? []).flatMap((one) => grown(scope, one.trim().replaceAll("'", '"'), most)));
  const others = made.filter((node) => !page.origins.has(node) || hasGained(node, text));
  return [...new Set([...found, ...others])].slice(0, most);
}

/** @type {Set<string>} */
const valid = new Set();

/** Whether the code has given an element a class or an attribute that a selector names. @param {Value} node @param {string} selector */
function hasGained(node, selector) {
  return page.origins.get(node)?.reported.concat(" ", page.dirty.has(node) ? (node.getAttribute("class") ?? "") : "").match(/[\w-]{3,}/g)?.some((word) => selector.includes(`.${word}`) || selector.includes(`[${word}`));
}

/** The elements that came with the page and answer one selector. @param {Value} scope @param {string} selector @param {number} most */
function grown(scope, selector, most) {
  const origin = page.origins.get(scope);
  if (!origin || page.blank || (origin.rewrites > 0 && !origin.text.parentNode)) return [];
  const question = `${scope === dom.document ? "" : `${origin.label}${origin.rewrites > 0 ? ` (content ${origin.rewrites + 1})` : ""} `}${selector}`;
  const count = howMany(question, /#[\w-]+$/.test(selector) ? [1] : [1, 1, 2, 3]);
  const all = Array.from({ length: Math.min(count, most) }, (_, i) => fitted(i > 0 ? `${question} (${i + 1})` : question, scope, selector));
  page.lookUp(question, page.rewrites - (page.origins.get(all[0])?.rewrites ?? 0));
  return all.filter((node) => !page.origins.get(node)?.touched || quietly(() => node.isConnected === scope.isConnected && stillFits(node, selector)));
}

/** @param {string} question @param {number[]} usual */
function howMany(question, usual) {
  const count = page.choice(`the count of ‹${question}›`, (random) => (random.chance(page.gaps) ? 0 : random.pick(usual)), COUNT) ?? 1;
  return Math.min(Math.max(Math.trunc(count) || 0, 0), usual.length > 1 ? 5 : 1);
}

/** What the last part of a selector asks of an element. @param {string} selector */
function demands(selector) {
  const compound = (selector.match(COMPOUND)?.at(-1) ?? "").replaceAll(/:[\w-]+\((?:[^()]|\([^()]*\))*\)/g, "");
  const attributes = [...compound.matchAll(/\[([a-z][\w-]*)(?:.?=["']?([^"'\]]*))?/gi)].map(([, name = "", value]) => ({ name, value }));
  const simple = compound.replaceAll(/\[[^\]]*\]/g, "");
  for (const [, value] of simple.matchAll(/#([\w-]+)/g)) attributes.push({ name: "id", value });
  return { tag: /^[a-z][\w-]*/i.exec(simple)?.[0].toLowerCase(), attributes, classes: [...simple.matchAll(/\.([\w-]+)/g)].map(([, name = ""]) => name) };
}

/** @param {string} label @param {Value} parent @param {string} selector */
function fitted(label, parent, selector) {
  if (page.nodes.has(label)) return page.nodes.get(label);
  const { tag, attributes, classes } = demands(selector);
  const node = page.element(label, parent, tag);
  const origin = page.origins.get(node);
  if (!origin || origin.touched) return node;
  for (const name of classes) origin.classes.set(name, true);
  if (classes.length > 0) quietly(() => node.setAttribute("class", [...origin.classes].flatMap(([name, has]) => (has ? name : [])).join(" ")));
  for (const { name, value } of attributes) {
    const text = value ?? String(page.value(`‹${label}›.${name}`, page.shape(name), TEXT) ?? "");
    origin.attributes.set(name, text);
    quietly(() => node.setAttribute(name, text));
  }
  return node;
}

/** What attributes and text are made of. */
export const TEXT = { kind: "union", of: [...Array(4).fill({ kind: "string" }), ...["0", "1", "2", "5", "true", "false"].map((text) => ({ kind: "literal", source: `"${text}"` }))] };

/** @param {Value} node @param {string} selector */
function stillFits(node, selector) {
  const { attributes, classes } = demands(selector);
  return classes.every((name) => node.classList.contains(name)) && attributes.every(({ name, value }) => node.getAttribute(name)?.includes(value ?? ""));
}

/** @param {Value} node @param {string} selector */
function matches(node, selector) {
  if (/^\.[\w-]+$/.test(selector)) return node.classList.contains(selector.slice(1));
  if (/^\[[\w-]+\]$/.test(selector)) return node.hasAttribute(selector.slice(1, -1));
  return (selector.match(ALTERNATIVE) ?? []).some((one) => page.choice(`‹${nameOf(node)}›.matches(${one.trim()})`, (random) => random.chance(0.4)));
}

/** @param {Value} node @param {() => Value} real @param {Value} selector */
function closest(node, real, selector) {
  const found = quietly(real);
  if (!page.origins.has(node) || (found && !page.origins.has(found))) return found;
  for (const one of String(selector).match(ALTERNATIVE) ?? []) {
    const ancestor = related(node, `closest(${one.trim()})`, one.trim());
    if (ancestor && quietly(() => !page.origins.get(ancestor)?.touched || stillFits(ancestor, one.trim()))) return ancestor;
  }
  return null;
}

/** @param {Value} node @param {string} relation @param {string} selector */
function related(node, relation, selector) {
  const label = `${nameOf(node)}.${relation}`;
  // Code often walks on until there is no more.
  const ends = page.blank || label.split(relation).length > 3 || howMany(label, [1]) === 0;
  return ends ? undefined : fitted(label, node.ownerDocument, selector);
}

/** @param {Value} node */
function inPlace(node) {
  const origin = page.origins.get(node);
  return origin?.text && origin.home === parentOf(node) && !["html", "head", "body"].includes(node.localName);
}

/** Puts an element in a parent of its own, so that what the code does around it can be told from the rest. @param {Value} node */
export function giveParent(node) {
  const origin = page.origins.get(node);
  if (!origin || !inPlace(node) || origin.placed || origin.level === 2 || origin.home.nodeType !== 1) return;
  const parent = page.element(`${origin.label}.parentNode`, origin.home);
  if (quietly(() => node.contains(parent))) return;
  quietly(() => parent.appendChild(node));
  Object.assign(origin, { home: parent, placed: true });
  Object.assign(page.origins.get(parent) ?? {}, { level: origin.level + 1 });
}
