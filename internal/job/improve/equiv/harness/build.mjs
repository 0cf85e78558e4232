import { construct } from "./browser.mjs";
import { page } from "./page.mjs";
import { Random } from "./random.mjs";
import { isRendering } from "./react.mjs";
import { primitive } from "./recipe.mjs";
import { deliberate, isObject, names, unprobed } from "./show.mjs";
import { trial } from "./trial.mjs";

/** @import { Type, Value } from "./job.mjs" */
/** @import { Recipe } from "./recipe.mjs" */
/** @import { Shape } from "./shape.mjs" */

/** What one call to a collaborator counts as, in steps. */
const CALL = 50;

/** Makes a recipe's value for the running trial. @param {Recipe} recipe @param {string} path @returns {Value} */
export function build(recipe, path) {
  const value = make(recipe, path);
  if (isObject(value)) trial.labels.set(value, path);
  return value;
}

/** @param {Recipe} recipe @param {string} path @returns {Value} */
function make(recipe, path) {
  const items = () => recipe.items.map((item, i) => build(item, `${path}[${i}]`));
  /** @returns {[string, Value][]} */
  const props = () => recipe.props.map(([key, item]) => [key, build(item, `${path}.${key}`)]);
  switch (recipe.kind) {
    case "array": return items();
    case "set": return new Set(items());
    case "map": return new Map(props());
    case "date": return new Date(recipe.value);
    case "regexp": return new RegExp(recipe.value);
    case "error": return Object.assign(new Error(path), Object.fromEntries(props()));
    case "object": return probed(response(Object.fromEntries(props()), recipe.shape, path), recipe.shape);
    case "instance": return construct(trial.classNamed(recipe.value), items(), path);
    case "element": return page.element(path);
    case "promise": return later(path, () => (recipe.rejects ? failPromise(path) : items()[0]));
    case "function": return scripted(path, recipe.shape.child("()"), recipe.type?.of?.[0]);
    default: return recipe.value;
  }
}

/** Notes a collaborator's answer that says it has failed. @param {Value} value @param {Shape} shape @param {string} path */
export function response(value, shape, path) {
  trial.refused ||= /\)(#\d+)?(\[0\])?$/.test(path) && ((shape.keys.has("ok") && !value.ok) || value.status >= 400 || saysFailed(value));
  return value;
}

/** As a query's result or a server's reply does. @param {Value} value */
function saysFailed(value) {
  return Object.entries(value).some(([key, field]) => (/^(is|has)?(errors?|failed)$/i.test(key) ? field : key === "status" && typeof field === "string" && /^(error|failed|rejected)$/.test(field)));
}

/** @param {object} target @param {Shape} shape */
function probed(target, shape) {
  if (!trial.limits.probing) return target;
  const probe = shape.probe(target);
  unprobed.set(probe, target);
  trial.probes.set(probe, shape);
  return probe;
}

/** A promise that takes a moment, so that code which does not wait for it shows. @param {string} path @param {() => Value} settle */
export function later(path, settle) {
  return new Promise((resolve, reject) => {
    trial.after(1 + new Random(trial.input.seed, path).below(3), () => {
      trial.log(`${path} settles`);
      try {
        const value = settle();
        // Resolving looks for "then", which says nothing of how the code uses the value.
        const shape = trial.probes.get(value), { awaited } = shape ?? {};
        resolve(value);
        Object.assign(shape ?? {}, { awaited });
      } catch (error) {
        reject(error);
      }
    });
  });
}

/**
 * A part of the input that is made only once the code asks for it. The other
 * version then gets the same.
 * @param {string} key @param {(random: Random) => Recipe} generate
 */
export function given(key, generate) {
  const { answers, seed } = trial.input;
  const recipe = answers.get(key) ?? generate(new Random(seed, key));
  answers.set(key, recipe);
  trial.count(`given ${key}`);
  return build(recipe, key);
}

/** Like given, and the same value each time. @param {string} key @param {Type} [type] */
export function constant(key, type) {
  const { constants, generator } = trial;
  if (!constants.has(key)) constants.set(key, given(key, (random) => generator.value(random, generator.root.child(key), type)));
  return constants.get(key);
}

/**
 * Records a call to a collaborator, and returns the error that it is to fail with, if any.
 * @param {string} path @param {string} args
 */
export function record(path, args) {
  const { fault, seed } = trial.input;
  const call = note(path, args);
  // A page loads the file for each input. A failure there would leave no function to run.
  const fails = !trial.loading && (isRendering() ? fault >= 0 && new Random(seed + fault, call).chance(0.15) : trial.calls++ === fault);
  if (!fails) return undefined;
  trial.failed = path;
  return failure(isRendering() ? "a call failed while rendering" : `${path} failed`); // Several may, in any order.
}

/** Records a call that cannot fail. @param {string} path @param {string} args */
export function note(path, args) {
  const call = `calls ${path}(${args})`;
  // React may render as often and in whatever order it likes, so a call that a memo saves is no difference.
  const repeats = isRendering() && trial.rendered.has(call);
  trial.spend(repeats || trial.loading ? 1 : CALL);
  if (!isRendering()) trial.log(call);
  else if (!repeats) trial.unordered.push(call);
  if (isRendering()) trial.rendered.add(call);
  return call;
}

/** @param {string} path A promise in the input. */
function failPromise(path) {
  trial.failed = path;
  throw failure(`${path} failed`);
}

/** An error of a kind that the function may be looking for. @param {string} message */
function failure(message) {
  const { job, literals } = trial.generator;
  const random = new Random(trial.input.seed, "failure");
  const error = Object.assign(new Error(message), { code: literals.code(random) });
  const name = random.pick(["", ...job.classes.filter((name) => name.endsWith("Error"))]);
  const shape = trial.generator.root.child("an error");
  for (const key of shape.keys) {
    if (key in error && key !== "name") continue;
    const field = given(`the error's ${key}`, (r) => (r.chance(0.3) ? primitive(undefined, shape) : trial.generator.value(r, shape.child(key))));
    if (field !== undefined) Object.assign(error, { [key]: field });
  }
  deliberate.add(error);
  return probed(name ? Object.setPrototypeOf(error, trial.classNamed(name).prototype) : error, shape);
}

/** What tells one call's answer from another's: as a rule its number. @param {string} path @param {string} args */
export function callKey(path, args) {
  if (trial.input.steady || isRendering()) return `(${args})`;
  const n = trial.count(path);
  return n > 0 ? `()#${n + 1}` : "()";
}

/** Answers a call from the input. @param {string} path @param {Value[]} args @param {Shape} shape @param {Type} [type] */
export function answer(path, args, shape, type) {
  shape.awaited ||= trial.generator.job.awaited.includes(path.slice(path.lastIndexOf(".") + 1));
  const key = path + callKey(path, args.map((arg) => trial.show(arg)).join(", "));
  const repeats = isRendering() && trial.answered.has(key);
  const fault = record(path, args.map((arg, i) => (repeats ? trial.show(arg) : trial.handOut(arg, `argument ${i + 1} of ${key}`))).join(", "));
  if (!fault) return trial.answered.get(key) ?? trial.answered.set(key, given(key, (random) => trial.generator.answer(random, shape, type))).get(key);
  if (!shape.awaited && type?.kind !== "promise") throw fault;
  return later(key, () => {
    throw fault;
  });
}

/** @param {string} path @param {Shape} shape @param {Type} [type] */
function scripted(path, shape, type) {
  /** @param {Value[]} args */
  function collaborator(...args) {
    return answer(path, args, shape, type);
  }
  names.set(collaborator, path);
  return collaborator;
}

/** Calls a function that the code has handed out, as whoever holds it might. @param {Function} callback @param {string} path */
export function callBack(callback, path) {
  const { generator, input } = trial;
  if (new Random(input.seed, path).next() >= input.follow || /^class\b|\[native code\]/.test(String(callback))) return;
  const shapes = generator.root.child(path.replace(/#\d+|\[\d+\]/g, ""));
  const args = [0, 1, 2].map((i) => given(`argument ${i + 1} for ${path}`, (random) => {
    const shape = shapes.child(`${i}`);
    // Many callbacks take an error first, and do their work only without one.
    return i === 0 && path.startsWith("argument") && random.chance(0.4) ? primitive(null, shape) : generator.value(random, shape);
  }));
  trial.attempt(`${path}()`, () => {
    const result = callback(...args);
    // An arrow with no braces hands on what its last call answered, which nobody wants of an event's handler.
    const idle = /^(<[a-z\d]+>\.on\w+|<.*>\.on(Click|\w*Change|Blur|Focus))(#\d+)?$/.test(path) && [...trial.answered.values()].includes(result);
    return idle ? undefined : result;
  });
}
