import { build, callBack } from "./build.mjs";
import { render } from "./react.mjs";
import { isObject } from "./show.mjs";
import { CRASH, Trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */
/** @import { Input, Recipe } from "./recipe.mjs" */
/** @import { Limits } from "./trial.mjs" */
/** @import { World } from "./world.mjs" */

/** Gives one version one input. @param {World} world @param {World} other @param {Input} input @param {Limits} limits */
export async function run(world, other, input, limits) {
  const trial = new Trial(input, world.generator, limits);
  trial.classNamed = (name) => classNamed(world, name);
  trial.onFunction = (callback, path) => trial.after(1, () => callBack(callback, path));
  try {
    await exercise(world, trial);
    trial.events.push(...world.state(other), ...world.sharedState(other));
  } catch (error) {
    trial.fail("making its input", "throws", error);
    trial.mistake ||= `its input cannot be made: ${trial.show(error)}`;
    await trial.settle();
  }
  return trial;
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
  const receiver = input.receiver ? makeReceiver(world, trial) : job.receiver === "exposed" ? world.exposed : undefined;
  const invoke = world.peek(job.invoke);
  /** @param {Recipe[]} recipes @param {string} prefix @returns {Value[]} */
  const make = (recipes, prefix) => recipes.map((recipe, i) => build(recipe, prefix + (job.parameters[i]?.name ?? `argument ${i + 1}`)));

  for (const [i, { method, args }] of job.react ? [] : input.earlier.entries()) {
    const values = make(args, `call ${i + 1}'s `);
    trial.attempt(method || "it first", () => (method ? receiver[method](...values) : invoke(world.exposed, receiver, values)));
    await trial.settle();
  }
  const args = make(input.args, "");
  if (job.react) await render(world.require("react"), (values) => invoke(world.exposed, receiver, values), args, input.args);
  else trial.attempt("it", () => invoke(world.exposed, receiver, args));
  await trial.settle();

  for (const [value, path] of trial.labels) {
    if (!/[.[]\w+\]?$/.test(path) && value !== receiver) trial.log(`leaves ${path} as ${trial.show(value)}`);
  }
  if (!input.receiver) return;
  trial.log(`leaves this as ${trial.show(receiver)}`);
  for (const key of Object.keys(job.fields).filter((key) => key.startsWith("#"))) {
    trial.log(`leaves this.${key} as ${trial.show(world.peek(`(o) => ${key} in o && o.${key}`)(receiver))}`);
  }
}

/** What `this` inherits from. @param {World} world @returns {object} */
export function prototypeOf(world) {
  const { receiver } = world.generator.job;
  return receiver === "instance" ? classNamed(world, "").prototype : receiver === "exposed" ? world.exposed : Object.prototype;
}

/** An instance, built or bare, with some of its fields set. @param {World} world @param {Trial} trial */
function makeReceiver(world, trial) {
  const recipe = /** @type {Recipe} */ (trial.input.receiver);
  const receiver = recipe.kind === "instance" ? build({ ...recipe, props: [] }, "this") : Object.create(prototypeOf(world));
  for (const [key, field] of recipe.props) {
    const value = build(field, `this.${key}`);
    if (key.startsWith("#")) world.peek(`(o, value) => { if (${key} in o) o.${key} = value }`)(receiver, value);
    else Object.defineProperty(receiver, key, { value, writable: true, enumerable: true, configurable: true });
  }
  if (isObject(receiver)) trial.labels.set(receiver, "this");
  return receiver;
}

/**
 * The first thing that two trials did differently, if there is one. It counts as
 * a crash if no other call of the old code ended between that point and the crash.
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
  return { before: old[at] ?? "nothing more", after: now[at] ?? "nothing more", outcomes, crashed: crashes(before), stillCrashes: crashes(after) };
}
