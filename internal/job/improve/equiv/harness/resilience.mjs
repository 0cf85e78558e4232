import { parts } from "./recipe.mjs";
import { CRASH } from "./trial.mjs";

/** @import { Excuse } from "./intent.mjs" */
/** @import { Input, Recipe } from "./recipe.mjs" */
/** @import { compare } from "./run.mjs" */
/** @import { Trial } from "./trial.mjs" */

/** What a value that has gone wrong looks like once it is written out. */
const GARBAGE = /\bNaN|Invalid Date|"[^"\s]*\bundefined\b[^"\s]*"|>[^<>]*\bundefined\b[^<>]*</g;
/** Words for what guards against a call that hangs, fails or outlives its caller. */
const SAFEGUARD = /signal|timeout|abort|retr(y|ies)|onError|boundary|clears|removes|unsubscribe|disconnect|cancel|revoke/i;

/**
 * Why a resilience change may do something else on an input, if it may.
 * @param {Input} input @param {Trial} before @param {Trial} after @param {NonNullable<ReturnType<typeof compare>>} difference
 * @returns {Excuse | undefined}
 */
export function recovery(input, before, after, { outcomes }) {
  const added = additions(before, after);
  const reason = (!before.threw && SAFEGUARD.test(added?.join(" ") ?? "") && "it adds a safeguard") || trouble(before) || badValue(input, before, after);
  if (reason) return { reason, ...outcomes };
  // To tell that something is wrong it may have to ask, and what it asks may be made to fail.
  return after.failed || onlyAsks(before, after) ? { reason: "" } : undefined;
}

/** What went wrong for the old code, or "". @param {Trial} before */
function trouble({ events, failed, refused, threw }) {
  if (failed || refused) return "it changes what happens when a call fails";
  if (events.some((event) => event.endsWith(CRASH) || /\bTypeError(?!\()/.test(event))) return "it changes what happens on a crash";
  return threw ? "it changes what happens where the old code threw" : "";
}

/** @param {Input} input @param {Trial} before @param {Trial} after */
function badValue(input, before, after) {
  /** @param {Trial} trial */
  const garbage = (trial) => trial.events.join("\n").match(GARBAGE)?.length ?? 0;
  if (garbage(after) < garbage(before)) return "it changes what happens where the old code gave NaN or the like";
  const answers = [...input.answers].filter(([key]) => key.includes("(") && after.counts.has(`given ${key}`));
  if (answers.some(([, recipe]) => lacks(recipe))) return "it changes what happens when an answer lacks something";
  const { parameters } = before.generator.job;
  const fewest = Math.min(input.args.length, ...input.earlier.flatMap(({ method, args }) => (method ? [] : args.length)));
  const omitted = parameters.slice(fewest).some(({ type, initial, rest }) => type && type.kind !== "optional" && !initial && !rest);
  return omitted || parts(input).some(defiesType) ? "it changes what happens when a value that its type promises is missing" : "";
}

/** @param {Recipe} recipe */
function defiesType({ kind, type }) {
  return (kind === "null" || kind === "undefined") && type !== undefined && type.kind !== "literal";
}

/** Whether a part of a value is missing, or is not what it is used as. @param {Recipe} recipe @returns {boolean} */
function lacks({ kind, shape, type, items, props }) {
  const kinds = type ? [] : shape.kinds();
  if (kind === "null" || kind === "undefined") return !type || type.kind !== "literal";
  if (kind !== "promise" && kinds.length > 0 && !kinds.includes(kind)) return true;
  const absent = kind === "object" && [...shape.keys].some((key) => !props.some(([has]) => has === key));
  return absent || [...items, ...props.map(([, item]) => item)].some(lacks);
}

/** The words that the new code adds, if it says all that the old did and in that order. @param {Trial} before @param {Trial} after */
function additions(before, after) {
  /** @param {Trial} trial @returns {string[]} */
  const words = (trial) => trial.events.join(" ").match(/[\w$.-]+/g) ?? [];
  return beyond(words(before), words(after));
}

/** Whether the new code only makes more calls to code that was safe to run, or to hooks. @param {Trial} before @param {Trial} after */
function onlyAsks(before, after) {
  return beyond(before.events, after.events)?.every((event) => after.questions.has(event));
}

/** @param {string[]} some @param {string[]} all @returns {string[] | undefined} The rest of all, if some are among them in order. */
function beyond(some, all) {
  let met = 0;
  const rest = all.filter((item) => item !== some[met] || !++met);
  return met === some.length ? rest : undefined;
}
