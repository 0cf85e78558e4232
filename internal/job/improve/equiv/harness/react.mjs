import { createRequire } from "node:module";
import process from "node:process";
import { constant } from "./build.mjs";
import { dom, quietly } from "./dom.mjs";
import { isObject, names, unprobed } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */

/** @type {Record<string, Value>} React's modules, as they are. */
export const real = {};
/** @type {Record<string, Value>} The same, as the file under test gets them. */
export const lent = {};
/** @type {WeakMap<object, object>} What memo and forwardRef have made of each component. */
export const wrappers = new WeakMap();
/** @type {WeakMap<object, {name: string, props: Value}>} The elements that stand for imported components. */
export const placeholders = new WeakMap();

/** Components that a parent often picks out of its children by their type, and does not merely render. */
const SOUGHT = /\b(Route|Redirect|Tab|TabPanel?|Option|MenuItem|Step|Column)$/;

/** Loads the project's React, or mechanic's own if it has none that can render here. @param {string} file @param {string} tools */
export function loadReact(file, tools) {
  const { setImmediate } = globalThis;
  process.env.NODE_ENV = "production";
  // React's scheduler keeps this. Its work is then done before any simulated time passes.
  globalThis.setImmediate = /** @type {Value} */ (queueMicrotask);
  for (const from of [`${process.cwd()}/${file}`, `${tools}/`]) {
    try {
      for (const name of ["react-dom/client", "react-dom", "react/jsx-runtime", "react"]) real[name] = quietly(() => createRequire(from)(name));
      break;
    } catch (error) {
      if (from === `${tools}/`) throw error;
    }
  }
  globalThis.setImmediate = setImmediate;
  real.root = quietly(() => real["react-dom/client"].createRoot((real.container = dom.document.createElement("div")), { onCaughtError() {} }));
  // React ends all its keys alike. A form or a select does not list its own.
  real.propsKey = Object.keys(real.container).find((key) => key.startsWith("__reactContainer$"))?.replace("Container", "Props");
  lend(real.react, real["react/jsx-runtime"]);
}

/** @param {Value} React @param {Value} runtime */
function lend(React, runtime) {
  /** @param {Function} make */
  const creating = (make) => (/** @type {Value} */ type, /** @type {Value[]} */ ...rest) => {
    trial.spend(5);
    const element = make(renderable(type), ...rest);
    if (typeof type !== "function" || element.type !== type || !trial.generator.job.extracted.includes(type.name)) return element;
    const inner = type(element.props);
    const hidden = SOUGHT.exec(inner?.type?.displayName ?? "")?.[0];
    if (hidden) trial.generator.job.doubt ||= `a parent that looks for <${hidden}> among its children now finds <${type.name}>`;
    return element.key !== null && React.isValidElement(inner) ? React.cloneElement(inner, { key: element.key }) : inner;
  };
  /** @param {Function} wrap */
  const wrapping = (wrap) => (/** @type {Value} */ inner, /** @type {Value} */ equal) => wrappers.set(inner, wrap(renderable(inner), equal)).get(inner);
  /** @param {Function} hook */
  const counting = (hook) => (/** @type {Value[]} */ ...args) => (trial.spend(5), hook(...args));
  lent["react/jsx-runtime"] = { ...runtime, jsx: creating(runtime.jsx), jsxs: creating(runtime.jsxs) };
  lent["react-dom"] = { ...real["react-dom"], createPortal: (/** @type {Value} */ children, /** @type {Value} */ into) => React.createElement(placeholder("Portal"), { into }, children) };
  lent.react = {
    ...React, createElement: creating(React.createElement), memo: wrapping(React.memo), forwardRef: wrapping(React.forwardRef),
    useState: counting(React.useState), useReducer: counting(React.useReducer), useId: () => ":id:",
    useContext: (/** @type {object} */ context) => useOutside(`context ${names.get(context) ?? numberOf(context)}`),
  };
}

/** @param {object} context */
function numberOf(context) {
  return trial.contexts.includes(context) ? trial.contexts.indexOf(context) + 1 : trial.contexts.push(context);
}

/** What a context or an imported hook holds. It comes from the input, and a change to it renders the component again. @param {string} key */
export function useOutside(key) {
  if (isRendering()) real.react.useSyncExternalStore(subscribe, () => renewals);
  return constant(key);
}

let renewals = 0;
/** @type {Set<() => void>} */
const subscribers = new Set();

/** @param {() => void} subscriber */
function subscribe(subscriber) {
  subscribers.add(subscriber);
  return () => subscribers.delete(subscriber);
}

/** Tells the components that such a value has changed. */
export function renew() {
  renewals++;
  for (const subscriber of subscribers) subscriber();
}

/** Whether a component's body is running, and not an effect or a handler. At other times every hook is the same function, which throws. */
export function isRendering() {
  const since19 = real.react?.__CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE;
  const hooks = since19 ? since19.H : real.react?.__SECRET_INTERNALS_DO_NOT_USE_OR_YOU_WILL_BE_FIRED.ReactCurrentDispatcher.current;
  return hooks?.useState !== hooks?.useEffect;
}

/** The file's own components are rendered. Any other is a collaborator, shown with its props and children. @param {Value} type */
function renderable(type) {
  if (typeof type === "string") return /^[a-z][a-z\d-]*$/i.test(type) ? type : placeholder(JSON.stringify(type));
  if (!isObject(type) || !trial.generator.job.react) return type;
  const probed = trial.probes.get(type);
  if (probed) probed.callable = true;
  const name = names.get(type) ?? trial.labels.get(type) ?? /context|provider|consumer/.exec(String(/** @type {Value} */ (type).$$typeof?.description))?.[0];
  return name === undefined ? type : placeholder(name);
}

/** @type {Map<string, Value>} */
const components = new Map();

/** @param {string} name */
function placeholder(name) {
  const { createElement, forwardRef, isValidElement } = real.react;
  /** @param {Value} props @param {Value} ref */
  function Placeholder({ children, ...props }, ref) {
    const slots = Object.keys(props).sort().filter((key) => !unprobed.has(props[key]) && isValidElement(props[key]));
    if (typeof children === "function") props.children = children;
    /** @param {Value} node */
    function attach(node) {
      if (!node) return;
      placeholders.set(node, { name, props: { ...props, ...Object.fromEntries(slots.map((key) => [key, undefined])) } });
      setRef(ref, node);
    }
    return createElement("div", { ref: attach }, props.children ? null : children, ...slots.map((key) => createElement("slot", { name: key }, props[key])));
  }
  return components.get(name) ?? components.set(name, Object.assign(forwardRef(Placeholder), { displayName: name })).get(name);
}

/** A placeholder is attached anew at each render, which the code's own ref must not see. @param {Value} ref @param {Value} node */
function setRef(ref, node) {
  if (!ref || attached.get(node) === ref) return;
  attached.set(node, ref);
  if (typeof ref === "function") ref(node);
  else ref.current = node;
}

/** @type {WeakMap<object, Value>} */
const attached = new WeakMap();
