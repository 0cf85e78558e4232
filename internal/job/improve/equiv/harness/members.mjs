import { answer, note } from "./build.mjs";
import { dom, inner, intercept, interceptAll, nodePrototypes, outer, quiet, quietly } from "./dom.mjs";
import { contentOf, nameOf } from "./markup.mjs";
import { page } from "./page.mjs";
import { TEXT } from "./queries.mjs";
import { trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */

const LAYOUT = /^((client|offset|scroll)(Width|Height|Top|Left)|naturalWidth|naturalHeight)$/;
/** What acts on the user's screen or leaves the page is recorded, and not done. */
const ACTIONS = `focus blur click scroll scrollTo scrollBy scrollIntoView submit requestSubmit reset select setSelectionRange
  play pause load show showModal close setCustomValidity reportValidity animate`.split(/\s+/);
const CONTENT = ["innerHTML", "textContent", "innerText"];

/** @type {Set<string>} Members that only some elements have, or that another script gives them. */
export const answered = new Set();

/** Gives the page's elements attributes, classes, text and sizes from the input, and sees all that is done to them. @param {Set<string>} words Those of the code. */
export function answerMembers(words) {
  watchMutations();
  const spelt = new Set([...words].map((word) => word.toLowerCase()));
  for (const method of ["getAttribute", "hasAttribute", "setAttribute", "removeAttribute", "toggleAttribute"]) {
    interceptAll(method, (node, real, name) => (/^(data|aria)-/.test(name) || spelt.has(name) ? decideAttribute(node, name) : 0, real()));
  }
  interceptAll("dataset", (node, real) => new Proxy(real(), Object.fromEntries(["get", "set", "has", "deleteProperty"].map((trap) => [trap, datasetTrap(node, trap)]))));
  for (const method of ["contains", "add", "remove", "replace"]) {
    intercept(dom.DOMTokenList.prototype, method, (list, real, ...tokens) => (tokens.forEach((token) => decideClass(outer(list[inner.ownerElement]), String(token))), real()));
  }
  interceptAll("className", (node, real) => (decideClass(node, "own"), real()));
  interceptAll("className", (node, real) => (decideClass(node, "own"), real()), "set");
  for (const name of CONTENT) answerContent(name);
  interceptAll("outerHTML", (node, real) => (page.origins.has(node) ? `<${node.localName} title="${nameOf(node).replaceAll('"', "")}">${node.innerHTML}</${node.localName}>` : real()));
  interceptAll("getBoundingClientRect", (node) => {
    const [x = 0, y = 0, width = 0, height = 0] = ["x", "y", "width", "height"].map((name) => measure(node, name));
    return { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height };
  });
  interceptAll("activeElement", (_, real) => (words.has("activeElement") && !page.blank ? focused() : real()));
  for (const name of ACTIONS) interceptAll(name, (node, _, ...args) => act(node, name, args));
  for (const name of words) {
    if (LAYOUT.test(name)) interceptAll(name, (node) => page.assigned.get(node)?.get(name) ?? measure(node, name));
    if (name === "tagName" || name === "nodeName") interceptAll(name, (node, real) => (page.origins.has(node) ? tagOf(node, real()) : real()));
    if (!CONTENT.includes(name)) interceptAll(name, (node, real, value) => assign(node, name, value, real), "set");
    if (!(name in dom.HTMLElement.prototype) && !(name in Array.prototype) && !(name in Promise.prototype) && name !== "toJSON") answerUnknown(name);
  }
}

function watchMutations() {
  const { prototype } = dom.Node;
  const report = prototype[inner.reportMutation];
  prototype[inner.reportMutation] = function (/** @type {Value} */ mutation) {
    if (!quiet) for (const node of [mutation.target, ...mutation.removedNodes]) page.touch(outer(node));
    report.call(this, mutation);
  };
}

/** @param {Value} node @param {string} name */
function decideAttribute(node, name) {
  const origin = page.origins.get(node);
  if (!origin || origin.attributes.has(name) || name === "class" || name === "style" || page.blank) return;
  const key = `‹${origin.label}›.${name}`;
  const flag = /^(open|hidden|disabled|checked|selected|required|readonly|inert)$/.test(name);
  const present = page.choice(`‹${origin.label}›.hasAttribute(${name})`, (random) => random.chance(flag ? 0.4 : 0.9 - page.gaps));
  const value = !present ? null : flag ? "" : String(page.value(key, page.shape(name), TEXT) ?? "");
  origin.attributes.set(name, value);
  if (value !== null) quietly(() => node.setAttribute(name, value));
}

/** @param {Value} node @param {string} trap */
function datasetTrap(node, trap) {
  return (/** @type {Value} */ dataset, /** @type {string | symbol} */ key, /** @type {Value} */ value) => {
    if (typeof key === "string") decideAttribute(node, `data-${key.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`);
    return trap === "get" ? dataset[key] : trap === "set" ? Reflect.set(dataset, key, value) : trap === "has" ? key in dataset : delete dataset[key];
  };
}

/** @param {Value} node @param {string} name */
function decideClass(node, name) {
  const origin = page.origins.get(node);
  if (!origin || origin.classes.has(name) || !/^\S+$/.test(name) || page.blank) return;
  const has = Boolean(page.choice(`‹${origin.label}›.classList.contains(${name})`, (random) => random.chance(0.5)));
  origin.classes.set(name, has);
  if (has) quietly(() => node.setAttribute("class", `${node.getAttribute("class") ?? ""} ${name}`));
}

/** @param {string} name */
function answerContent(name) {
  interceptAll(name, (node, real) => {
    const origin = page.origins.get(node);
    if (!origin?.text) return quietly(real);
    const served = origin.rewrites > 0 ? "" : String(page.value(`‹${origin.label}›.${name}`, page.shape(name), TEXT) ?? "");
    const content = quietly(() => contentOf(node)).replace("…", () => served);
    return name === "innerHTML" || origin.rewrites === 0 ? content : content.replaceAll(/<[^>]*>/g, "").replaceAll("&lt;", "<");
  });
  interceptAll(name, (node, real, value) => {
    const origin = page.origins.get(node);
    page.touch(node);
    quietly(real);
    if (!origin) return;
    // Text has no elements in it, and neither has empty markup.
    if (name === "innerHTML" && value) quietly(() => node.append(origin.text));
    origin.rewrites++;
    page.rewrites++;
  }, "set");
}

/** @param {Value} node @param {string} name @returns {number} */
function measure(node, name) {
  const key = `‹${page.origins.get(node)?.label ?? node.localName}›.${name}`;
  page.lookUp(key, trial.events.length + page.dirty.size);
  return page.choice(key, (random) => random.pick([0, 0, 1, 50, 100, 100, 200, 300, 750, 1000])) || 0;
}

/** A selector seldom names the tag that the code goes on to test for. @param {Value} node @param {string} real */
function tagOf(node, real) {
  const tags = trial.generator.literals.near.concat(trial.generator.literals.far).filter((text) => /^[A-Z][A-Z-]*$/.test(text));
  const choice = page.choice(`the tag of ‹${nameOf(node)}›`, (random) => (random.chance(0.5) ? -1 : random.below(Math.min(tags.length, random.pick([3, 50])))));
  return tags[choice] ?? real;
}

/** The user may move the focus whenever time passes. */
function focused() {
  const moved = trial.now > page.focusedAt && page.choice(`the focus has moved after ${trial.now} ms`, (random) => random.chance(0.3));
  return moved ? page.element("the element focused later") : (page.focused ?? page.element("the focused element"));
}

/** @param {Value} node @param {string} name @param {Value[]} args */
function act(node, name, args) {
  const path = `‹${nameOf(node)}›.${name}`;
  if (name === "play") return answer(path, args, page.shape(name), { kind: "promise", of: [{ kind: "literal", source: "undefined" }] }); // A browser may refuse.
  note(path, args.map((arg) => trial.show(arg)).join(", "));
  if (name === "focus" || (name === "blur" && node === page.focused)) [page.focused, page.focusedAt] = [name === "focus" ? node : dom.document.body, trial.now];
  return name === "reportValidity" ? true : undefined;
}

/** Sets a property. One that changes no markup is remembered by itself. @param {Value} node @param {string} name @param {Value} value @param {() => void} set */
function assign(node, name, value, set) {
  const { changes } = page;
  set();
  if (page.changes > changes || /^(disabled|hidden|open|required|readOnly)$/.test(name) && name in Object.getPrototypeOf(node) && !answered.has(name)) return;
  page.assigned.set(node, (page.assigned.get(node) ?? new Map()).set(name, name === "value" ? String(value) : value));
  if (typeof value === "function") trial.handOut(value, `‹${nameOf(node)}›.${name}`);
  page.touch(node);
}

/** @param {string} name */
function answerUnknown(name) {
  const type = ["value", "name", "type", "min", "max", "step", "src", "href"].includes(name) ? TEXT : typeOfMember(name);
  answered.add(name);
  Object.defineProperty(dom.HTMLElement.prototype, name, {
    get() {
      const origin = page?.origins.get(outer(this));
      return origin && !quiet && !origin.built ? page.value(`‹${origin.label}›.${name}`, page.shape(name), type) : undefined;
    },
    set(value) {
      const store = (/** @type {Value} */ next) => assign(outer(this), name, (value = next), () => {});
      const own = quiet || !page || page.origins.get(this)?.built;
      Object.defineProperty(this, name, own ? { value, writable: true, enumerable: true, configurable: true } : { get: () => value, set: store, configurable: true });
      if (!own) store(value);
    },
  });
}

/** The type that the member has in a kind of element that has it. @param {string} name */
function typeOfMember(name) {
  if (!nodePrototypes().some((prototype) => Object.hasOwn(prototype, name))) return undefined;
  const kinds = ["input", "select", "img", "details", "video"].map((tag) => quietly(() => typeof dom.document.createElement(tag)[name]));
  const kind = kinds.find((kind) => ["string", "number", "boolean"].includes(kind));
  return kind ? { kind } : undefined;
}
