import { callBack, constant, given } from "./build.mjs";
import { standIn } from "./collaborators.mjs";
import { hooks } from "./hooks.mjs";
import { Random } from "./random.mjs";
import { isObject, names } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */
/** @import { Recipe } from "./recipe.mjs" */
/** @import { Instance } from "./hooks.mjs" */

/**
 * Renders a component with the project's own React, and with no DOM. The file's own
 * components are rendered too; imported ones are collaborators, shown with their props.
 */
class Screen {
  /** @param {Value} React @param {() => Value} root */
  constructor(React, root) {
    this.React = React;
    this.root = root;
    /** @type {Map<string, Instance>} */
    this.instances = new Map();
    /** @type {Map<string, Function>} */
    this.handlers = new Map();
    /** @type {(() => void)[]} */
    this.effects = [];
    this.dirty = true;
    this.shown = "";
    /** @type {object[]} */
    this.contexts = [];
    trial.onHook = (path, args) => args.forEach((arg, i) => this.value(arg, `argument ${i + 1} of ${path}`));
  }

  /** Renders until the state stops changing. Only the first and the last render are recorded. */
  async update() {
    for (let renders = 0; this.dirty && renders < 10; renders++) {
      this.dirty = false;
      try {
        this.handlers.clear();
        const first = this.shown === "";
        this.shown = `renders ${this.node(this.call(this.root, "")(), "")}`;
        if (first) trial.end(this.shown);
        for (const effect of this.effects.splice(0)) effect();
      } catch (error) {
        return trial.fail("rendering", "throws", error);
      }
      await trial.settle();
    }
    trial.end(this.shown);
  }

  /** Calls a few handlers, as a user would. @param {Random} random */
  async use(random) {
    for (let events = 0; events < 3 && this.handlers.size > 0 && !trial.threw; events++) {
      const [path, handler] = random.pick([...this.handlers]);
      callBack(handler, path);
      await trial.settle();
      await this.update();
    }
  }

  /** Gives a function the hooks of one place in the tree. @param {Function} component @param {string} path */
  call(component, path) {
    const instance = this.instances.get(path) ?? { slots: [] };
    this.instances.set(path, instance);
    const dispatcher = hooks(instance, {
      changed: () => (this.dirty = true),
      schedule: (effect) => this.effects.push(effect),
      context: (context) => constant(`context ${this.contexts.includes(context) ? this.contexts.indexOf(context) + 1 : this.contexts.push(context)}`),
    });
    const since19 = this.React.__CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE;
    if (since19) since19.H = dispatcher;
    else this.React.__SECRET_INTERNALS_DO_NOT_USE_OR_YOU_WILL_BE_FIRED.ReactCurrentDispatcher.current = dispatcher;
    return component;
  }

  /** @param {Value} node @param {string} path @returns {string} */
  node(node, path) {
    if (node === null || node === undefined || typeof node === "boolean") return "";
    if (!isObject(node)) return String(node).replaceAll("<", "&lt;");
    if (Array.isArray(node)) return node.map((child, i) => this.node(child, `${path}/${this.React.isValidElement(child) ? (child.key ?? i) : i}`)).join("");
    return this.React.isValidElement(node) ? this.element(node, path) : this.value(node, "result");
  }

  /** @param {Value} element @param {string} path @returns {string} */
  element({ type, props, ref }, path) {
    if (type === this.React.Fragment) return this.node(props.children, path);
    while (!names.has(type) && (type?.type ?? type?.render)) type = type.type ?? type.render; // memo and forwardRef
    if (typeof type === "function" && !names.has(type) && !type.prototype?.isReactComponent) {
      const inner = `${path}/${type.name}`;
      return this.node(this.call(type, inner)(props, ref), inner);
    }
    const name = names.get(type) ?? (isObject(type) ? (/** @type {Function} */ (type).name ?? "Context") : String(type));
    const { children, ref: held = ref, ...rest } = props;
    if (isObject(held) && "current" in held) held.current ??= standIn(`<${name}>`);
    const attributes = Object.keys(rest).sort().filter((key) => rest[key] !== undefined).map((key) => ` ${key}=${this.value(rest[key], `<${name}>.${key}`)}`);
    return `<${name}${attributes.join("")}>${this.node(children, `${path}/${name}`)}</${name}>`;
  }

  /** Shows a prop, and keeps the functions in it to be called. @param {Value} value @param {string} path */
  value(value, path) {
    if (this.React.isValidElement(value)) return this.element(value, path);
    if (typeof value === "function" && names.has(value)) return this.handler(value, path), "function";
    const { onFunction, followed } = trial;
    trial.onFunction = (handler, at) => this.handler(handler, at);
    const text = trial.handOut(value, path);
    Object.assign(trial, { onFunction, followed });
    return text;
  }

  /** @param {Function} handler @param {string} path */
  handler(handler, path) {
    let key = path;
    for (let n = 2; this.handlers.has(key); n++) key = `${path}#${n}`;
    this.handlers.set(key, handler);
  }
}

/**
 * Takes a component or a hook through its life: mounted, used, given one new value, used again, and unmounted.
 * @param {Value} React @param {(args: Value[]) => Value} call @param {Value[]} args @param {Recipe[]} recipes
 */
export async function render(React, call, args, recipes) {
  const screen = new Screen(React, () => (trial.generator.job.react === "hook" ? { value: call(args) } : call(args)));
  const random = new Random(trial.input.seed, "render");
  await screen.update();
  await screen.use(random);
  if (trial.threw) return;
  args = withOneChanged(args, recipes, random);
  screen.dirty = true;
  await screen.update();
  await screen.use(random); // A stale handler renders the same, and shows only when it is called.
  for (const { slots } of screen.instances.values()) {
    for (const { cleanup } of slots) if (typeof cleanup === "function") trial.attempt("a cleanup", () => void cleanup());
  }
}

/** A stale memo shows only when one value changes and the others stay. @param {Value[]} args @param {Recipe[]} recipes @param {Random} random */
function withOneChanged(args, recipes, random) {
  /** @param {string} key @param {Recipe} recipe */
  const next = (key, { shape, type }) => given(`the next ${key}`, (r) => trial.generator.value(r, shape, type));
  const props = recipes[0]?.props ?? [];
  const { constants, generator } = trial;
  if (constants.size > 0 && random.chance(0.5)) { // a context, or what an imported hook returns
    const key = random.pick([...constants.keys()].sort());
    constants.set(key, given(`the next ${key}`, (r) => generator.value(r, generator.root.child(key))));
    return args;
  }
  if (trial.generator.job.react === "hook") {
    const changed = random.below(args.length);
    return recipes.map((recipe, i) => (i === changed ? next(`argument ${i + 1}`, recipe) : args[i]));
  }
  if (props.length === 0) return args;
  const [key, recipe] = random.pick(props);
  return [{ ...args[0], [key]: next(key, recipe) }, ...args.slice(1)];
}
