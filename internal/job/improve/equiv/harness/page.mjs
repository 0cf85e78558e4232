import { given } from "./build.mjs";
import { dom, inner, parentOf, quiet, quietly } from "./dom.mjs";
import { stateOf } from "./markup.mjs";
import { gapsFor } from "./random.mjs";
import { primitive } from "./recipe.mjs";
import { names } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Type, Value } from "./job.mjs" */
/** @import { Random } from "./random.mjs" */
/** @import { Shape } from "./shape.mjs" */

/**
 * @typedef {object} Origin How a node that came with the page was, before the code changed it.
 * @property {string} label
 * @property {Value} home Its parent.
 * @property {Value} text Its first child, which stands for all that the server put in it.
 * @property {Map<string, string | null>} attributes
 * @property {Map<string, boolean>} classes
 * @property {number} level How many parents have been put around the node that the code asked for.
 * @property {number} rewrites How often its content has been replaced.
 * @property {boolean} placed Where it stands among its parent's children matters.
 * @property {boolean} touched
 * @property {boolean} [built] A constructor of the file has made it, and gives it its members.
 * @property {string} reported
 */

/** @type {Page} The running trial's, if its file is one for a browser. */
export let page;

/**
 * The document of one trial. Nobody knows the markup that the code expects, so the page grows as it is asked about.
 * Each answer depends only on the input and the question. Both versions thus see one page, in whatever order they ask.
 */
export class Page {
  constructor() {
    page = this;
    /** The share of the things that are asked for and missing. */
    this.gaps = gapsFor(trial.input.seed);
    /** @type {Map<Value, Origin>} */
    this.origins = new Map();
    /** @type {Map<string, Value>} */
    this.nodes = new Map();
    /** @type {Map<string, Value>} */
    this.values = new Map();
    /** @type {Map<string, string>} How each of those that is an object first read. */
    this.initial = new Map();
    /** @type {Map<Value, Map<string, Value>>} The properties that the code has set on each node. */
    this.assigned = new Map();
    /** @type {Set<Value>} */
    this.dirty = new Set();
    /** @type {string[]} Changes whose order does not matter, until something else happens. */
    this.notes = [];
    /** @type {{target: Value, type: string, listener: Value, capture: boolean, once: boolean, due: boolean}[]} */
    this.listeners = [];
    /** @type {Value} */
    this.focused = undefined;
    this.focusedAt = 0;
    /** @type {Value} Where React renders. That is recorded by itself. */
    this.screen = undefined;
    this.changes = 0;
    this.rewrites = 0;
    /** While this is set, nothing is found and nothing is recorded. */
    this.blank = false;
    const { document } = dom;
    for (const key of addedToDocument()) delete document[key];
    quietly(() => {
      for (const cookie of document.cookie.split("; ").filter(Boolean)) document.cookie = `${cookie}; expires=${new Date(1).toUTCString()}`;
      const html = document.createElement("html");
      html.append(document.createElement("head"), document.createElement("body"));
      document.replaceChildren(html);
    });
    this.adoptDocument(document, "document");
  }

  /** @param {Value} document @param {string} label */
  adoptDocument(document, label) {
    this.adopt(document, label);
    for (const part of ["documentElement", "head", "body"]) this.adopt(document[part], `${label}.${part}`);
  }

  /** Takes a node to have come with the page. @param {Value} node @param {string} label */
  adopt(node, label) {
    const text = node.nodeType === 1 ? quietly(() => node.appendChild(node.ownerDocument.createTextNode(""))) : undefined;
    const home = parentOf(node);
    this.origins.set(node, { label, home, text, attributes: new Map(), classes: new Map(), level: 0, rewrites: 0, placed: false, touched: false, reported: "" });
    this.nodes.set(label, node);
    names.set(node, label);
    return node;
  }

  /** The element with a label, which is made if it is new. @param {string} label @param {Value} [parent] @param {string} [tag] @returns {Value} */
  element(label, parent = dom.document, tag = "div") {
    // The search makes two elements one when it sees the code compare them.
    const same = trial.input.answers.get(`‹${label}›`)?.value;
    if (typeof same === "string") trial.count(`given ‹${label}›`);
    const name = typeof same === "string" ? same : label;
    if (this.nodes.has(name)) return this.nodes.get(name);
    trial.spend(10);
    return this.adopt(quietly(() => {
      // Other custom elements are collaborators. Their constructors are not run.
      const element = (parent.ownerDocument ?? parent).createElement(tag.includes("-") ? "div" : tag);
      Object.assign(element, { [inner.localName]: tag, [inner.tagName]: tag.toUpperCase() });
      return (parent.nodeType === 9 ? (parent.body ?? parent.documentElement) : parent).appendChild(element);
    }), name);
  }

  /** A part of the page that the input decides. @param {string} key @param {Shape} shape @param {Type} [type] */
  value(key, shape, type) {
    if (this.values.has(key)) return this.values.get(key);
    const value = given(key, (random) => trial.generator.value(random, shape, type));
    this.values.set(key, value);
    if (typeof value === "object") this.initial.set(key, trial.show(value));
    return value;
  }

  /** All of the page's elements use a member alike. @param {string} member */
  shape(member) {
    return trial.generator.root.child("an element").child(member);
  }

  /** Like value, for a number or a flag. @param {string} key @param {(random: Random) => number | boolean} choose @param {Type} [type] What it may be varied to. */
  choice(key, choose, type) {
    if (!this.values.has(key)) {
      this.values.set(key, given(key, (random) => {
        const recipe = primitive(choose(random), trial.generator.root);
        return { ...recipe, type: type ?? { kind: recipe.kind } };
      }));
    }
    return this.values.get(key);
  }

  /** Notes a question whose answer a real page might have changed since it was last asked. @param {string} key @param {number} state */
  lookUp(key, state) {
    trial.lookups.set(key, (trial.lookups.get(key) ?? new Set()).add(`${trial.turns} ${state}`));
  }

  /** Marks the nearest node that came with the page as changed. @param {Value} node */
  touch(node) {
    this.changes++;
    while (node && node !== this.screen && !this.origins.has(node)) node = parentOf(node) ?? node[inner.host];
    const origin = this.origins.get(node);
    if (!origin || this.blank) return;
    origin.touched = true;
    this.dirty.add(node);
  }

  /** What has changed since this was last called. Changes that add up to the same page read the same. */
  news() {
    if (quiet || (this.dirty.size === 0 && this.notes.length === 0)) return [];
    const lines = this.notes.splice(0);
    for (const node of this.dirty) {
      const origin = /** @type {Origin} */ (this.origins.get(node));
      const state = quietly(() => stateOf(node, origin));
      if (state !== origin.reported) lines.push(`leaves ‹${origin.label}› ${state || "as it was"}`);
      origin.reported = state;
    }
    this.dirty.clear();
    return lines.sort();
  }

  /** Records what the code has done to objects that it was handed. */
  finish() {
    for (const node of this.assigned.keys()) this.touch(node);
    trial.events.push(...this.news());
    for (const [key, was] of [...this.initial].sort()) {
      const now = trial.show(this.values.get(key));
      if (now !== was) trial.log(`leaves ${key} as ${now}`);
    }
    for (const key of addedToDocument().sort()) trial.log(`leaves document.${key} as ${trial.show(dom.document[key])}`);
  }
}

/** @type {Set<string> | undefined} */
let documentKeys;

/** The properties that code has put on the document. All pages share that one object, so each must clear them. */
function addedToDocument() {
  const keys = Object.keys(dom.document);
  const own = (documentKeys ??= new Set(keys));
  return keys.filter((key) => !own.has(key));
}

/** Runs code that is not under test, such as an import's top level, without letting it see the page. @template T @param {() => T} work */
export function offPage(work) {
  const [{ loading, events, timers, news }, blank] = [trial, page?.blank];
  Object.assign(trial, { loading: true, events: [], timers: [], news: () => [] });
  if (page) page.blank = true;
  try {
    return work();
  } finally {
    Object.assign(trial, { loading, events, timers, news });
    if (page) page.blank = blank;
  }
}
