import { record } from "./build.mjs";
import { spy, standIn } from "./collaborators.mjs";
import { dom, inner, innerKeys, loadDom, parentOf, quietly } from "./dom.mjs";
import { dispatch, listen, stopListening, watchListeners } from "./listeners.mjs";
import { visible } from "./markup.mjs";
import { answerMembers } from "./members.mjs";
import { Page, page } from "./page.mjs";
import { TEXT, answerQueries, giveParent } from "./queries.mjs";
import { Shape } from "./shape.mjs";
import { foreign, names } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Job, Value } from "./job.mjs" */
/** @import { World } from "./world.mjs" */

/** The parts of a browser that only compute. The rest reach the user or the network, and get stand-ins. */
const REAL = /^(document|customElements|CSS|Image|Option|Node|NodeList|NodeFilter|Text|Comment|Document(Fragment)?|DOM\w+|FormData|ShadowRoot|HTMLCollection|EventTarget|\w*(Element|Event))$/;
/** Whatever has one of these is taken to be an element. */
const TELLING = /^(querySelector(All)?|closest|classList|dataset|(get|set|has|remove|toggle)Attribute|parent(Node|Element)|(inner|outer)HTML|appendChild|removeChild|getBoundingClientRect|nextElementSibling|(client|offset)(Width|Height|Left|Top)|ownerDocument|focus)$/;

/** @type {World} The version whose page is open. */
let current;
/** @type {Map<string, Value>} The page's globals, once they have been read or set. */
let globals = new Map();

/** Makes this process a browser. @param {Job} job @param {NonNullable<Job["page"]>} settings */
export async function startBrowser(job, { tools, globals: used, added }) {
  await loadDom(tools);
  const code = [job.before, job.after].flatMap(({ code, modules, scripts = [] }) => [code, ...Object.values(modules), ...scripts.map((s) => s.code)]).join("\n");
  const members = [...code.matchAll(/\.([A-Za-z_]\w*)|["'`]([a-z][\w-]*)["'`]|[{,] (\w+)(?=,| \})/g)].map((match) => match[1] ?? match[2] ?? match[3] ?? "");
  answerQueries();
  answerMembers(new Set(members));
  watchListeners();
  foreign.visible = visible;
  Shape.isOfElement = (key) => (typeof key === "symbol" ? innerKeys.has(key) : TELLING.test(key));
  dom.CustomElementRegistry.prototype.define = recordDefinition(dom.CustomElementRegistry.prototype.define);

  const known = new Set([...used, ...added.filter((name) => code.includes(`window.${name}`) || code.includes(`window?.${name}`))]);
  /** @param {string | symbol} name */
  const has = (name) => typeof name === "string" && name !== "event" && (known.has(name) || name in dom);
  const window = new Proxy({}, {
    has: (_, name) => has(name),
    get: (_, name) => (has(name) || globals.has(String(name)) ? globalNamed(String(name)) : undefined),
    set: (_, name, value) => (setGlobal(String(name), value), true),
  });
  names.set(window, "window");
  const own = {
    window, self: window, performance: standIn("performance", { now: () => trial.now }), JSON: tolerantJson(), localStorage: storage("localStorage"), sessionStorage: storage("sessionStorage"),
    addEventListener: listen.bind(null, window), removeEventListener: stopListening.bind(null, window), dispatchEvent: dispatch.bind(null, window),
  };
  for (const name of Object.keys(dom).filter((name) => REAL.test(name)).concat("customElements")) fixed.set(name, dom[name]);
  for (const [name, value] of Object.entries(own)) fixed.set(name, value);
  for (const name of new Set(["window", "document", "HTMLElement", "Element", "Node", ...used, ...added])) {
    if (fixed.has(name) && name !== "performance") Object.defineProperty(globalThis, name, { value: fixed.get(name), configurable: true, writable: true });
    else if ((!(name in globalThis) || name === "navigator" || name === "performance") && (has(name) || declared(job, name))) answerGlobal(name);
  }
  Object.defineProperty(dom.document, "defaultView", { value: window });
}

/** @type {Map<string, Value>} */
const fixed = new Map();

/** @param {Job} job @param {string} name */
function declared(job, name) {
  return job.after.scripts?.some(({ declares }) => declares.includes(name));
}

/** @param {string} name */
function answerGlobal(name) {
  const real = /** @type {Value} */ (globalThis)[name];
  Object.defineProperty(globalThis, name, { get: () => (page ? globalNamed(name) : real), set: setGlobal.bind(null, name), configurable: true });
  answering.add(name);
}

/** @type {Set<string>} */
const answering = new Set();

/** Gives the running trial a fresh page. @param {World} world */
export function openPage(world) {
  current = world;
  globals = new Map();
  for (const key of [inner.registry, inner.classRegistry, inner.callbacks]) dom.customElements[key].clear();
  new Page();
  trial.news = () => page.news();
}

/** @param {string} name */
function globalNamed(name) {
  if (fixed.has(name)) return fixed.get(name);
  if (!answering.has(name) && name in globalThis) return /** @type {Value} */ (globalThis)[name];
  if (!page) return undefined;
  if (current.version.declares.includes(name) && !globals.has(name)) return current.peek(name);
  if (!globals.has(name)) globals.set(name, fromScript(name) ?? fromPage(name));
  return globals.get(name);
}

/** What another script declares is a collaborator, as an import is. @param {string} name */
function fromScript(name) {
  const script = current.version.scripts?.find(({ declares }) => declares.includes(name));
  const real = script && current.runScript(script)(name);
  const transparent = script?.edited || real?.prototype instanceof dom.Node || (trial.generator.job.pass === "dry" && trial.generator.job.page?.added.includes(name));
  return transparent ? real : spy(real, name, () => {});
}

/** A global that the page's own markup defines, such as Shopify, or a part of the browser such as location. @param {string} name */
function fromPage(name) {
  const shape = trial.generator.root.child(name);
  if (trial.loading || (shape.callable && /^[A-Z]/.test(name))) return standIn(name);
  const type = name in dom && ["number", "string"].includes(typeof dom[name]) ? { kind: typeof dom[name] } : undefined;
  const value = page.value(`window.${name}`, shape, type ?? (typeof dom[name] === "function" ? { kind: "function" } : undefined));
  return value ?? (name in dom ? standIn(name) : value);
}

/** @param {string} name @param {Value} value */
function setGlobal(name, value) {
  globals.set(name, value);
  if (page) trial.log(`sets window.${name} to ${trial.handOut(value, `window.${name}`)}`);
}

/** @param {Function} define */
function recordDefinition(define) {
  return /** @this {Value} @param {string} name @param {Function} type @param {Value} options */ function (name, type, options) {
    if (page.blank) return;
    trial.log(`defines <${name}> as ${type.name}`);
    quietly(() => define.call(this, name, type, options));
  };
}

/** @param {string} name */
function storage(name) {
  /** @param {string} method @param {Value[]} args @param {Value} [stored] */
  function call(method, args, stored) {
    const fault = record(`${name}.${method}`, args.map((arg) => trial.show(String(arg))).join(", "));
    if (fault) throw fault;
    const key = `${name}.${args[0]}`;
    if (stored !== undefined) return void page.values.set(key, stored);
    return page.value(key, page.shape("stored"), { kind: "optional", of: [TEXT] }) ?? null;
  }
  return standIn(name, {
    getItem: (/** @type {Value} */ key) => call("getItem", [key]),
    setItem: (/** @type {Value} */ key, /** @type {Value} */ value) => call("setItem", [key, value], String(value)),
    removeItem: (/** @type {Value} */ key) => call("removeItem", [key], null),
  });
}

/** Text from a page or a server is seldom JSON by chance. As a rule it is taken to be, and to hold what the code looks for. */
function tolerantJson() {
  /** @param {Value} text @param {Value} [reviver] */
  function parse(text, reviver) {
    try {
      return real.parse(text, reviver);
    } catch (error) {
      if (!page || typeof text !== "string" || text === "" || !page.choice(`${real.stringify(text)} is JSON`, (random) => !random.chance(page.gaps))) throw error;
      return page.value(`${real.stringify(text)}.parsed`, page.shape("parsed JSON"));
    }
  }
  const real = JSON;
  return { parse, stringify: real.stringify };
}

/** Runs a custom element's constructor as a browser does, on an element that is already in the page. @param {Value} type @param {Value[]} args @param {string} label */
export function construct(type, args, label) {
  if (!page || !(type.prototype instanceof dom.HTMLElement)) return Reflect.construct(type, args);
  const element = page.element(label, dom.document, "div");
  giveParent(element);
  giveParent(parentOf(element));
  Object.assign(page.origins.get(element) ?? {}, { built: true });
  element[inner.tagName] = dom.customElements.getName(type)?.toUpperCase() ?? "DIV";
  Object.setPrototypeOf(element, type.prototype);
  type[inner.customElementUpgradeTarget] = element;
  try {
    return Reflect.construct(type, args);
  } finally {
    type[inner.customElementUpgradeTarget] = null;
  }
}
