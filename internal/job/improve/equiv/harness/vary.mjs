import { given } from "./build.mjs";
import { trial } from "./trial.mjs";

/** @import { Type, Value } from "./job.mjs" */

/** Set while an import loads. That happens once, so what it reads cannot follow the input. */
let importing = false;

/** @template T @param {() => T} load */
export function unvaried(load) {
  const was = importing;
  importing = true;
  try {
    return load();
  } finally {
    importing = was;
  }
}

/**
 * What is settled before the function runs, such as the environment. Some inputs give it another value.
 * @param {string} name @param {Value} usual @param {Type} type
 */
export function setting(name, usual, type) {
  const { generator, input } = trial;
  if (importing) return usual;
  generator.reloads ||= trial.loading;
  return (input.varied ? given(name, (random) => generator.value(random, generator.root, type)) : undefined) ?? usual;
}

/** @param {Value[]} values @returns {Type} */
export function oneOf(...values) {
  return { kind: "union", of: values.map((value) => ({ kind: "literal", source: JSON.stringify(value) })) };
}

/** A constant that its module works out as it loads. @param {string} name @param {Value} value */
export function openConstant(name, value) {
  if (typeof value === "number") return setting(name, value, oneOf(0, 1, 2, value - 1, value + 1));
  return typeof value === "string" || typeof value === "boolean" ? setting(name, value, { kind: typeof value }) : value;
}
