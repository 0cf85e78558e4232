import { construct } from "./browser.mjs";
import { build, callBack } from "./build.mjs";
import { isElement } from "./dom.mjs";
import { without } from "./intent.mjs";
import { fireListeners } from "./listeners.mjs";
import { page } from "./page.mjs";
import { render } from "./screen.mjs";
import { isObject } from "./show.mjs";
import { CRASH, Trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */
/** @import { Input, Recipe } from "./recipe.mjs" */
/** @import { Limits } from "./trial.mjs" */
/** @import { World } from "./world.mjs" */

/** The steps that loading the file for an input may take. */
const LOADING = 1e6;

/** Gives one version one input. @param {World} world @param {World} other @param {Input} input @param {Limits} limits */
export async function run(world, other, input, limits) {
  const trial = new Trial(input, world.generator, limits);
  trial.classNamed = (name) => classNamed(world, name);
  trial.onFunction = (callback, path) => trial.after(1, () => callBack(callback, path));
  try {
    if (world.generator.reloads) await reload(world, trial);
    await exercise(world, trial);
    page?.finish();
    trial.events.push(...world.state(other), ...world.sharedState());
  } catch (error) {
    trial.fail("making its input", "throws", error);
    trial.mistake ||= `its input cannot be made: ${trial.show(error)}`;
    await trial.settle();
  }
  return trial;
}

/** @param {World} world @param {Trial} trial */
async function reload(world, trial) {
  trial.steps = -LOADING;
  world.start();
  await trial.settle();
  trial.events = without(trial.events, world.hoisted);
  world.watchVariables();
  Object.assign(trial, { loading: false, steps: 0, compared: [] });
}

/** The class with a name, or with none the function's own. @param {World} world @param {string} name */
function classNamed(world, name) {
  const code = name || world.generator.job.owner;
  return code ? world.peek(`typeof ${code} === "function" ? ${code} : Object`) : world.exposed;
}

/** @param {World} world @param {Trial} trial */
async function exercise(world, trial) {
  const { job } = world.generator;
  const { input } = trial;
  const { onFunction } = trial;
  if (page) trial.onFunction = () => {};
  const receiver = input.receiver ? makeReceiver(world, trial) : job.receiver === "exposed" ? world.exposed : undefined;
  trial.onFunction = onFunction;
  trial.began = trial.events.push(...trial.news());
  const call = world.peek(job.invoke);
  /** @param {Value[]} values */
  const invoke = (values) => call(world.exposed, receiver, values, (/** @type {Value} */ type, /** @type {Value[]} */ args) => construct(type, args, `this ${trial.count("this") + 1}`));
  /** @param {Recipe[]} recipes @param {string} prefix @returns {Value[]} */
  const make = (recipes, prefix) => recipes.map((recipe, i) => build(recipe, prefix + (job.parameters[i]?.name ?? `argument ${i + 1}`)));

  for (const [i, { method, args }] of job.react ? [] : input.earlier.entries()) {
    const values = make(args, `call ${i + 1}'s `);
    trial.attempt(method || "it first", () => (method ? receiver[method](...values) : invoke(values)));
    await trial.settle();
  }
  const args = make(input.args, "");
  if (job.react) await render(world.exposed, invoke, args, input.args);
  else trial.attempt("it", () => invoke(args));
  await trial.settle();
  if (page && !job.react) await fireListeners();

  const wholes = [...trial.labels].filter(([value, path]) => !/[.[][^()]*$/.test(path) && value !== receiver && !isElement(value));
  for (const line of new Set(wholes.map(([value, path]) => `leaves ${path} as ${trial.show(value)}`))) trial.log(line);
  for (const [element, { label, built }] of page?.origins ?? []) {
    if (built) trial.log(`leaves ${label} as ${trial.show(Object.fromEntries(Object.entries(element).sort(([a], [b]) => (a < b ? -1 : 1))))}`);
  }
  if (!input.receiver) return;
  if (!isElement(receiver)) trial.log(`leaves this as ${trial.show(receiver)}`);
  for (const key of Object.keys(job.fields).filter((key) => key.startsWith("#"))) {
    trial.log(`leaves this.${key} as ${trial.show(world.peek(`(o) => ${key} in o && o.${key}`)(receiver))}`);
  }
}

/** What `this` inherits from. @param {World} world @returns {object} */
export function prototypeOf(world) {
  const { receiver } = world.generator.job;
  return receiver === "instance" ? classNamed(world, "").prototype : receiver === "exposed" ? world.exposed : Object.prototype;
}

/** Gets a custom element ready for one of its methods. What its own listeners do is for other runs to compare. @param {Value} element @param {Trial} trial */
function connect(element, trial) {
  if (trial.input.seed % 2 === 0 && !trial.generator.job.name.endsWith(".connectedCallback")) element.connectedCallback?.();
  for (const listener of page.listeners) listener.due = false;
}

/** An instance, built or bare, with some of its fields set. @param {World} world @param {Trial} trial */
function makeReceiver(world, trial) {
  const recipe = /** @type {Recipe} */ (trial.input.receiver);
  const receiver = recipe.kind === "instance" ? build({ ...recipe, props: [] }, "this") : Object.create(prototypeOf(world));
  if (isElement(receiver)) connect(receiver, trial);
  for (const [key, field] of recipe.props) {
    if (isElement(receiver) && isObject(receiver[key])) continue; // No other script replaces the parts that it has found.
    const value = build(field, `this.${key}`);
    if (key.startsWith("#")) world.peek(`(o, value) => { if (${key} in o) o.${key} = value }`)(receiver, value);
    else Object.defineProperty(receiver, key, { value, writable: true, enumerable: true, configurable: true });
  }
  if (isObject(receiver)) trial.labels.set(receiver, "this");
  return receiver;
}

/**
 * The first thing that two trials did differently, if there is one.
 * @param {Trial} before @param {Trial} after
 */
export function compare(before, after) {
  const [old, now] = [before.events, after.exhausted ? [...after.events, "it does not finish"] : after.events];
  const at = Array.from({ length: Math.max(old.length, now.length) }).findIndex((_, i) => old[i] !== now[i]);
  if (at < 0) return undefined;
  /** @param {Trial} trial */
  const ending = (trial) => trial.endings.find((index) => index >= at) ?? -1;
  /** @param {Trial} trial */
  const crashes = (trial) => trial.events[ending(trial)]?.endsWith(CRASH) ?? false;
  /** All that it does from there until the call ends. @param {Trial} trial */
  const outcome = (trial) => trial.events.slice(at, Math.max(at, ending(trial)) + 1).join(", then ") || "nothing more";
  const outcomes = { before: outcome(before), after: outcome(after) };
  return { before: old[at] ?? "nothing more", after: now[at] ?? "nothing more", outcomes, stillCrashes: crashes(after) };
}
