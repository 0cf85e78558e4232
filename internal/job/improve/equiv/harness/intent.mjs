import { CRASH } from "./trial.mjs";

/** @import { Input } from "./recipe.mjs" */
/** @import { compare } from "./run.mjs" */
/** @import { Trial } from "./trial.mjs" */

/**
 * @typedef {object} Excuse
 * @property {string} reason The kind of difference, or "" if this input cannot tell.
 * @property {string} [before]
 * @property {string} [after]
 * @property {string[]} [saved] The collaborators that it calls less.
 * @property {string[]} [extra] Those that it calls more, or sooner.
 */

const FEWER = "it makes fewer calls";

/** Tells the differences that a pass is for, which go to a person, from all others. */
export class Intent {
  /** @param {string} pass */
  constructor(pass) {
    this.pass = pass;
    this.handled = 0;
    /** @type {{input: Input, reason: string, clear: boolean} | undefined} */
    this.example = undefined;
    /** @type {Set<string>} */
    this.saved = new Set();
    /** @type {Map<string, Input>} Inputs whose difference needs a saving on another input to explain it: of one collaborator, or for "" any. */
    this.owed = new Map();
    /** Why a page that changes may tell the two apart, although this one did not, or "". */
    this.kept = "";
  }

  /** @param {Input} input @param {Trial} before @param {Trial} after @param {ReturnType<typeof compare>} difference @returns {Excuse | undefined} */
  excuse(input, before, after, difference) {
    if (after.exhausted) return undefined;
    if (this.pass === "resilience") return difference && trouble(before) ? { reason: trouble(before), ...difference.outcomes } : undefined;
    if (this.pass !== "efficiency") return undefined;
    const question = difference ? "" : keptAnswer(before, after);
    if (question) return { reason: FEWER, before: `it looks up ${question} each time`, after: "it keeps what it found earlier" };
    if (!difference) return undefined;
    // Calls that are saved or moved change which call fails, and what a call answers unless the input is steady.
    const shifted = before.failed || after.failed || before.threw || (!input.steady && before.calls !== after.calls);
    if (shifted) return before.threw === after.threw || before.calls !== after.calls || before.failed !== after.failed ? { reason: "" } : undefined;
    const found = saving(before, after);
    return found && { ...found, before: story(before), after: story(after) };
  }

  /** @param {Input} input @param {Trial} before @param {Trial} after @param {Excuse | undefined} excuse @param {boolean} clear It would make a good example. */
  note(input, before, after, excuse, clear) {
    const question = this.kept || excuse ? "" : keptAnswer(before, after);
    if (question) this.kept = `it no longer looks up ${question} again, and the page may have changed`;
    if (!excuse) return;
    const { reason, saved = [], extra = [] } = excuse;
    for (const name of saved) this.saved.add(name);
    for (const name of reason ? extra : [""]) if (!this.owed.has(name)) this.owed.set(name, input);
    if (!reason || extra.length > 0) return;
    this.handled++;
    if (!this.example || (clear && (!this.example.clear || this.handled < 100))) this.example = { input, reason, clear };
  }

  /** The calls that only the new file makes as it loads. They may have moved there from the function. @param {Trial} before @param {Trial} after */
  hoisted(before, after) {
    return this.pass === "efficiency" ? without(after.events, before.events).filter((event) => event.startsWith("calls ")) : [];
  }

  /** One of those that the function makes no less often, if there is one. @param {string[]} hoisted */
  unsaved(hoisted) {
    return hoisted.find((call) => !this.saved.has(callee(call)));
  }

  unexplained() {
    return [...this.owed].filter(([name]) => (name ? !this.saved.has(name) : this.handled === 0)).map(([, input]) => input);
  }
}

/** @param {Trial} trial */
function story({ events, endings }) {
  return events.slice(0, (endings.at(-1) ?? events.length) + 1).join(", then ");
}

/** What went wrong for the old code, so that a resilience change may do something else, or "". @param {Trial} before */
function trouble({ events, failed, refused, threw }) {
  if (failed || refused) return "it changes what happens when a call fails";
  if (events.some((event) => event.endsWith(CRASH) || /\bTypeError(?!\()/.test(event))) return "it changes what happens on a crash";
  return threw ? "it changes what happens where the old code threw" : "";
}

/**
 * How the new code saves work, if all else that it does is the same.
 * @param {Trial} before @param {Trial} after
 * @returns {{reason: string, saved: string[], extra: string[]} | undefined} With the collaborators that it calls less, and more.
 */
function saving(before, after) {
  const [old, now] = [summarise(before), summarise(after)];
  const waits = now.pending.every((count, i) => count <= (old.pending[i] ?? 0));
  if (!waits || old.rest.join("\n") !== now.rest.join("\n")) return undefined;
  const [saved, extra] = [without(old.calls, now.calls), without(now.calls, old.calls)];
  if (saved.length > 0 || extra.length > 0) return { reason: FEWER, saved: saved.map(callee), extra: extra.map(callee) };
  if (now.overlap > old.overlap) return { reason: "it makes calls together", saved: [], extra: [] };
  // A call that leaves a loop comes earlier, even where the loop runs once, or twice in one call of the function and never in another.
  const moved = now.calls.find((call, i) => call !== old.calls[i]) ?? after.events.find((event, i) => event !== before.events[i]) ?? "";
  return isCall(moved) ? { reason: FEWER, saved: [], extra: [callee(moved)] } : undefined;
}

/** @param {string} event */
function isCall(event) {
  return event.startsWith("calls ") && !event.startsWith("calls console.");
}

/** @param {Trial} trial */
function summarise({ events, endings }) {
  /** @param {string} event */
  const settles = (event) => event.endsWith(" settles");
  let [started, overlap] = [0, 0];
  for (const event of events) {
    if (isCall(event)) started++;
    if (settles(event)) overlap += started;
  }
  return {
    // One object may now do the work of several.
    calls: events.filter(isCall).map((call) => call.replace(/^([^(]*?)#\d+/, "$1")),
    rest: events.filter((event) => !isCall(event) && !settles(event) && !/^leaves [^‹].*\)(#\d+)? as /.test(event)),
    // Work that is still going on when a call ends is work that nobody waited for.
    pending: endings.map((at) => events.slice(at).filter(settles).length),
    overlap,
  };
}

/** @param {string[]} all @param {string[]} some */
export function without(all, some) {
  const left = [...some];
  return all.filter((call) => !left.includes(call) || !left.splice(left.indexOf(call), 1));
}

/** @param {string} call */
function callee(call) {
  return call.replace(/\(.*/s, "");
}

/** A question that the old code put to the page afresh, and for which the new keeps an earlier answer, or "". @param {Trial} before @param {Trial} after */
function keptAnswer(before, after) {
  for (const [question, states] of before.lookups) {
    const asked = after.lookups.get(question);
    if (asked && [...states].some((state) => !asked.has(state))) return question;
  }
  return "";
}
