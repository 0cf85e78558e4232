import { parts } from "./recipe.mjs";
import { recovery } from "./resilience.mjs";
import { CRASH } from "./trial.mjs";

/** @import { Input } from "./recipe.mjs" */
/** @import { compare } from "./run.mjs" */
/** @import { Trial } from "./trial.mjs" */

/**
 * @typedef {object} Excuse
 * @property {string} reason The kind of difference, or "" if this input cannot tell.
 * @property {string} [before]
 * @property {string} [after]
 * @property {boolean} [odd] The input, and not the change, may be at fault.
 * @property {string} [needs] A crash that the old code must have too, on some input.
 * @property {string[]} [saved] The collaborators that it calls less.
 * @property {string[]} [extra] Those that it calls more, or sooner.
 */

const FEWER = "it makes fewer calls";
/** Inputs on which a difference may be harmless. A person sees one of the last kind before any saving, and the others only if there is none. */
const CRASHED = "the old code crashed", MISSING = "a value is missing that the old code crashes on too", SAME_ID = "two items of a list have the same id";

/** Tells the differences that a pass is for, which go to a person, from all others. */
export class Intent {
  /** @param {string} pass */
  constructor(pass) {
    this.pass = pass;
    this.handled = 0;
    /** What the change has been seen to do that its pass is for, or "". */
    this.achieved = "";
    /** @type {Set<string>} */
    this.oddities = new Set();
    /** @type {{input: Input, reason: string, rank: number} | undefined} */
    this.example = undefined;
    /** @type {Set<string>} The collaborators that the new code has called less, and the old code's crashes. */
    this.explanations = new Set();
    /** @type {Map<string, Input>} Inputs whose difference needs another input to explain it: by a crash, a saving of one collaborator, or for "" any saving. */
    this.owed = new Map();
  }

  /** @param {Input} input @param {Trial} before @param {Trial} after @param {ReturnType<typeof compare>} difference @returns {Excuse | undefined} */
  excuse(input, before, after, difference) {
    if (after.exhausted) return undefined;
    if (!difference) {
      const question = keptAnswer(before, after);
      return question ? { reason: "it looks at the page less often", before: `it looks up ${question} each time`, after: "it keeps what it found earlier" } : undefined;
    }
    if (this.pass === "resilience") return recovery(input, before, after, difference);
    const odd = this.pass && oddity(input, before, difference.stillCrashes);
    if (odd) return { reason: odd, ...difference.outcomes, odd: true, needs: odd === MISSING ? after.mistake || CRASH : "" };
    if (this.pass !== "efficiency") return undefined;
    // Calls that are saved or moved change which call fails, and what a call answers unless the input is steady.
    const shifted = before.failed || after.failed || before.threw || (!input.steady && callCounts(before) !== callCounts(after));
    if (shifted) return before.threw === after.threw || before.calls !== after.calls || before.failed !== after.failed ? { reason: "" } : undefined;
    const found = saving(before, after);
    return found && { ...found, before: story(before), after: story(after) };
  }

  /** @param {Input} input @param {Trial} before @param {Excuse | undefined} excuse @param {boolean} clear It would make a good example. */
  note(input, before, excuse, clear) {
    if (before.mistake) this.explanations.add(before.mistake);
    if (!excuse) return;
    if (excuse.needs && !this.owed.has(excuse.needs)) this.owed.set(excuse.needs, input);
    const { reason, saved = [], extra = [] } = excuse;
    for (const name of extra.length > 0 ? [] : saved) this.explanations.add(name); // A call with other arguments is not saved.
    for (const name of reason ? extra : [""]) if (!this.owed.has(name)) this.owed.set(name, input);
    if (!reason || extra.length > 0) return;
    this.handled++;
    if (excuse.odd) this.oddities.add(reason);
    else this.achieved = reason;
    const rank = (reason === SAME_ID ? 4 : excuse.odd ? 0 : 2) + Number(clear);
    if (!this.example || rank > this.example.rank || (clear && rank === this.example.rank && this.handled < 100)) this.example = { input, reason, rank };
  }

  /** The calls that only the new file makes as it loads. They may have moved there from the function. @param {Trial} before @param {Trial} after */
  hoisted(before, after) {
    return this.pass === "efficiency" ? without(after.events, before.events).filter((event) => event.startsWith("calls ")) : [];
  }

  /** One of those that the function makes no less often, if there is one. @param {string[]} hoisted */
  unsaved(hoisted) {
    return hoisted.find((call) => !this.explanations.has(callee(call)));
  }

  /** Every kind of difference that was seen. @param {string} shown That of the example. */
  summary(shown) {
    const odd = [...this.oddities].sort().join(", or where ");
    return !odd ? shown : this.achieved ? `${this.achieved}, and differs where ${odd},` : `it differs only where ${odd},`;
  }

  unexplained() {
    return [...this.owed].filter(([name]) => (name ? !this.explanations.has(name) : !this.achieved)).map(([, input]) => input);
  }
}

/**
 * What may make a difference on an input harmless, or "". Dropping or moving a lookup changes how far the code gets
 * before a missing value stops it, and a table by id holds the last of two items where a search finds the first.
 * @param {Input} input @param {Trial} before @param {boolean} crashes The new code does.
 */
function oddity(input, before, crashes) {
  if (before.events.some((event) => event.endsWith(CRASH))) return CRASHED;
  if (crashes && !before.threw) return MISSING;
  const repeats = parts(input).some(({ items }) => {
    const ids = items.flatMap(({ shape, props }) => ["id", "_id"].filter((key) => shape.keys.has(key) || props.some(([has]) => has === key))
      .map((key) => key + String(props.find(([has]) => has === key)?.[1].value)));
    return new Set(ids).size < ids.length;
  });
  return repeats ? SAME_ID : "";
}

/** How many calls it has made in all, and by the end of each call of the function but the last. @param {Trial} trial */
function callCounts({ calls, events, endings }) {
  return [calls, ...endings.slice(0, -1).map((at) => events.slice(0, at).filter(isCall).length)].join();
}

/** @param {Trial} trial */
function story({ events, endings, began }) {
  return events.slice(began, (endings.at(-1) ?? events.length) + 1).join(", then ");
}

/**
 * How the new code saves work, if all else that it does is the same.
 * @param {Trial} before @param {Trial} after
 * @returns {{reason: string, saved: string[], extra: string[]} | undefined} With the collaborators that it calls less, and more.
 */
function saving(before, after) {
  const [old, now] = [summarise(before), summarise(after)];
  const [saved, extra] = [without(old.calls, now.calls), without(now.calls, old.calls)];
  const waits = now.pending.every((count, i) => count <= (old.pending[i] ?? 0) + extra.length);
  if (!waits || old.rest.join("\n") !== now.rest.join("\n")) return undefined;
  if (saved.length > 0 || extra.length > 0) return { reason: FEWER, saved: saved.map(callee), extra: extra.map(callee) };
  if (now.overlap > old.overlap) return { reason: "it makes calls together", saved: [], extra: [] };
  // A call that leaves a loop comes earlier even where the loop runs once, and may come later where it runs twice in one call of the function and never in the next.
  const at = after.events.findIndex((event, i) => event !== before.events[i]);
  const moved = now.calls.find((call, i) => call !== old.calls[i]) ?? [after.events[at] ?? "", before.events[at] ?? ""].find(isCall) ?? "";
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
    calls: events.filter(isCall).map((call) => call.replaceAll(/#\d+/g, "")),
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
