import { callBack, given, response } from "./build.mjs";
import { dom, isElement, quietly } from "./dom.mjs";
import { fireListeners } from "./listeners.mjs";
import { contentOf } from "./markup.mjs";
import { page } from "./page.mjs";
import { Random } from "./random.mjs";
import { placeholders, real, renew, wrappers } from "./react.mjs";
import { isObject, names, unprobed } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */
/** @import { Recipe } from "./recipe.mjs" */

let screens = 0;

/** One component or hook, mounted by React in the page. */
class Screen {
  /** @param {(args: Value[]) => Value} element */
  constructor(element) {
    this.element = element;
    /** @type {Map<string, Function>} */
    this.handlers = new Map();
    /** @type {Map<string, Value>} What a hook returns, and what imported hooks are given. */
    this.results = new Map();
    this.shown = "";
    this.key = ++screens;
    trial.onHook = (path, args) => this.results.set(`the arguments of ${path}`, args);
    trial.onIdle = () => this.look();
  }

  /** @param {Value[] | undefined} args None unmounts it. */
  async render(args) {
    real["react-dom"].flushSync(() => real.root.render(real.react.createElement(boundary(), { key: this.key }, args && this.element(args))));
    await trial.settle();
  }

  /** Records the output, if it has changed. */
  look() {
    this.handlers.clear();
    const results = [...this.results].sort().map(([name, value]) => `, and ${name}: ${this.value(value, name)}`);
    const shown = `renders ${quietly(() => contentOf(real.container, (node) => this.describe(node)))}${results.join("")}`;
    if (shown !== this.shown) trial.end(shown);
    this.shown = shown;
  }

  /** @param {Value} node @returns {[string, string[]]} */
  describe(node) {
    const imported = placeholders.get(node);
    const name = imported?.name ?? node.localName;
    // React keeps an element's handlers, and its value, out of the markup.
    const props = imported?.props ?? node[real.propsKey] ?? {};
    const keys = Object.keys(props).filter((key) => props[key] !== undefined && (imported || /^(on[A-Z]|value$|checked$|autoFocus$)/.test(key)));
    const assigned = imported || keys.includes("value") || keys.includes("checked") ? [] : [...(page.assigned.get(node) ?? [])];
    return [name, [...keys.sort().map((key) => [key, props[key]]), ...assigned].map(([key, value]) => `${key}=${this.value(value, `<${name}>.${key}`)}`)];
  }

  /** Shows a prop, and keeps the functions in it to be called. @param {Value} value @param {string} path */
  value(value, path) {
    if (typeof value === "function" && names.has(value)) return this.keep(value, path), "function";
    const { onFunction, followed } = trial;
    Object.assign(trial, { followed: 0, onFunction: this.keep.bind(this) });
    const text = trial.handOut(value, path);
    Object.assign(trial, { onFunction, followed });
    return text;
  }

  /** @param {Function} handler @param {string} path */
  keep(handler, path) {
    let key = path;
    for (let n = 2; this.handlers.has(key); n++) key = `${path}#${n}`;
    this.handlers.set(key, handler);
  }

  /** Calls a few handlers, as a user would. @param {Random} random */
  async use(random) {
    for (let events = 0; events < 3 && this.handlers.size > 0 && !trial.threw; events++) {
      const [path, handler] = random.pick([...this.handlers]);
      callBack(handler, path);
      await trial.settle();
    }
    await fireListeners();
  }
}

/** @type {Value} */
let Boundary;

function boundary() {
  return (Boundary ??= class extends real.react.Component {
    state = { failed: false };
    /** @param {Value} error */
    static getDerivedStateFromError(error) {
      Object.assign(trial, { caught: error, unordered: [] }); // How far it got depends on the order.
      return { failed: true };
    }
    componentDidCatch = (/** @type {Value} */ error) => trial.fail("rendering", "throws", error);
    render = () => (this.state.failed ? null : (/** @type {Value} */ (this).props.children ?? null));
  });
}

/**
 * Takes a component or a hook through its life: mounted, used, given each new value in turn, used again, and unmounted.
 * @param {Value} exposed @param {(args: Value[]) => Value} call @param {Value[]} args @param {Recipe[]} recipes
 */
export async function render(exposed, call, args, recipes) {
  const { createElement } = real.react;
  let type = exposed;
  while (wrappers.has(type)) type = wrappers.get(type); // The comparison that memo was given may be at fault.
  const Hook = (/** @type {Value} */ props) => (screen.results.set("its result", call(props.args)), null);
  const Component = (/** @type {Value} */ props) => call(probing ? props.args : props.args.with(0, { ...props.args[0] }));
  // React copies props, so only a direct call shows which ones are read.
  const { probing } = trial.limits;
  const plain = trial.generator.job.react === "hook" ? Hook : (type === exposed || probing) && Component;
  const ref = (/** @type {Value} */ held) => void (held && trial.log(`gives its ref ${isElement(held) ? `a <${held.localName}>` : trial.handOut(held, "its ref")}`));
  const forwards = trial.generator.job.parameters.length > 1;
  const screen = new Screen((values) => (plain ? createElement(plain, { args: values }) : createElement(type, forwards ? { ...values[0], ref } : values[0])));
  const random = new Random(trial.input.seed, "render");
  quietly(() => dom.document.documentElement.appendChild(real.container));
  page.screen = real.container;
  if (plain !== Hook) args = withProps(args, recipes);
  try {
    await screen.render(args);
    await screen.use(random);
    // A stale memo shows only when one value changes and the others stay.
    for (const change of changes(args, recipes, random)) {
      if (trial.threw) break;
      await screen.render((args = change(args)));
      await screen.use(random); // A stale handler renders the same, and shows only when it is called.
    }
  } finally {
    trial.onIdle = () => {};
    await screen.render(undefined);
  }
}

/** React always gives a component an object. @param {Value[]} args @param {Recipe[]} recipes */
function withProps(args, [props]) {
  return props?.kind === "object" && isObject(args[0]) ? args : [{}, ...args.slice(1)];
}

/** A few changes, each to one prop, argument, context or imported hook. @param {Value[]} args @param {Recipe[]} recipes @param {Random} random */
function changes(args, recipes, random) {
  const { constants, generator } = trial;
  /** @param {string} key @param {Value} old @param {Pick<Recipe, "shape" | "type">} like @returns {Value} */
  function next(key, old, { shape, type }) {
    // An object as a rule changes in one field, which a list of dependencies may lack.
    const plain = unprobed.get(old) ?? old;
    const fields = Object.getPrototypeOf(plain ?? 0) === Object.prototype ? Object.keys(plain) : [];
    const field = random.chance(0.6) ? random.pick(fields) : undefined;
    if (field === undefined) return given(`the next ${key}`, (r) => generator.value(r, shape, type));
    return response({ ...plain, [field]: next(`${key}.${field}`, plain[field], { shape: shape.child(field), type: type?.props?.[field] }) }, shape, key);
  }
  /** @type {((args: Value[]) => Value[])[]} */
  const all = generator.job.react === "hook"
    ? recipes.map((recipe, i) => (old) => old.with(i, next(`argument ${i + 1}`, old[i], recipe)))
    : (recipes[0]?.kind === "object" ? recipes[0].props : []).map(([key, recipe]) => ([props, ...rest]) => {
      const old = unprobed.get(props) ?? props;
      return [{ ...old, [key]: next(key, old[key], recipe) }, ...rest];
    });
  for (const key of [...constants.keys()].sort()) all.push((old) => (constants.set(key, next(key, constants.get(key), { shape: generator.root.child(key) })), renew(), old));
  all.push((old) => old); // A parent may render again with nothing changed.
  return Array.from({ length: Math.min(all.length, random.pick([1, 1, 2, 3])) }, () => all.splice(random.below(all.length), 1)).flat();
}
