import { trial } from "./trial.mjs";

/** @import { Value } from "./job.mjs" */
/** @import { Random } from "./random.mjs" */
/** @import { Input } from "./recipe.mjs" */

/** @type {Map<number, Set<boolean>>} How each condition that both versions have has come out by itself. */
const outcomes = new Map();

/** The code is rewritten to pass each such condition through this. @param {number} id @param {Value} value */
export function test(id, value) {
  if (trial.loading) return value;
  const wanted = trial.input.forced?.get(id);
  if (wanted !== undefined && wanted !== Boolean(value)) return trial.forced.add(id), wanted || undefined; // which "??" too passes over
  if (!outcomes.get(id)?.add(Boolean(value))) outcomes.set(id, new Set([Boolean(value)]));
  return value;
}

/** The input, with one more of the conditions that no input has turned forced the other way. @param {Input} input @param {Random} random @returns {Input} */
export function force(input, random) {
  const [id, seen] = random.pick([...outcomes].filter(([, { size }]) => size === 1)) ?? [];
  return id === undefined ? input : { ...input, forced: new Map(input.forced).set(id, !seen?.has(true)) };
}

/** @param {Input} input @param {Iterable<number>} ids @param {string[]} texts */
export function describeForced(input, ids, texts) {
  return [...ids].map((id) => `\`${texts[id]}\` taken to be ${input.forced?.get(id)}`).join(" and ");
}
