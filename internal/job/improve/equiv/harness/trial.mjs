import { setImmediate as nextTurn } from "node:timers/promises";
import { types } from "node:util";
import { Random } from "./random.mjs";
import { isCrash, show } from "./show.mjs";

/** @import { Generator } from "./generate.mjs" */
/** @import { Value } from "./job.mjs" */
/** @import { Input } from "./recipe.mjs" */
/** @import { Shape } from "./shape.mjs" */

export const CRASH = "crashes with a TypeError";
const EXHAUSTED = new Error("it does not finish");

/**
 * @typedef {object} Limits
 * @property {number} steps Turns of a loop and comparisons. Counting those, and not time, gives the same verdict on a busy machine.
 * @property {boolean} probing Objects note what is asked of them.
 */

/** @type {Trial} The one that is running, for the collaborators that report to it. */
export let trial;

/** One version's run on one input. Time in it is simulated, and all that happens is recorded in order. */
export class Trial {
  /** @param {Input} input @param {Generator} generator @param {Limits} limits */
  constructor(input, generator, limits) {
    trial = this;
    this.input = input;
    this.generator = generator;
    this.limits = limits;
    generator.suit(input.seed);
    this.random = new Random(input.seed, "Math.random");
    /** @type {string[]} */
    this.events = [];
    /** @type {number[]} Where in events a call came to its end. */
    this.endings = [];
    /** @type {Map<object, string>} */
    this.labels = new Map();
    /** @type {Map<object, Shape>} */
    this.probes = new Map();
    /** @type {Map<string, Value>} Values that stay the same throughout. */
    this.constants = new Map();
    /** @type {Map<string, Value>} What each call has answered. */
    this.answered = new Map();
    /** @type {Map<string, number>} */
    this.counts = new Map();
    /** @type {{at: number, run: () => void}[]} */
    this.timers = [];
    /** @type {[Value, Value][]} */
    this.compared = [];
    /** @type {Set<number>} The comparisons that saw equal operands. */
    this.equal = new Set();
    /** @type {Set<number>} The conditions that were made to come out the other way. */
    this.forced = new Set();
    /** @type {Set<string>} The calls made while rendering. */
    this.rendered = new Set();
    /** @type {string[]} Those among them that are not in events yet. */
    this.unordered = [];
    /** @type {Set<string>} The calls to hooks, and to imports that are safe to run. */
    this.questions = new Set();
    /** @type {object[]} React's contexts, in the order they were first read. */
    this.contexts = [];
    /** @type {Map<string, Set<string>>} The states of the page in which each question was put to it. */
    this.lookups = new Map();
    /** Where in events the function's own calls begin. */
    this.began = 0;
    this.now = 0;
    this.turns = 0;
    this.steps = 0;
    this.calls = 0;
    this.followed = 0;
    this.loading = false;
    this.exhausted = false;
    this.threw = false;
    /** @type {unknown} What rendering threw, which React itself logs. */
    this.caught = undefined;
    /** The first mistake that the runtime threw for, and the collaborator that was made to fail. */
    this.mistake = "";
    this.failed = "";
    /** It was given an answer that tells of a failure. */
    this.refused = false;
    /** @type {() => string[]} What has changed in the page since this was last called. */
    this.news = () => [];
    /** Called whenever the code has nothing to do until time passes. */
    this.onIdle = () => {};
    /** @type {(value: Value, path: string) => void} What to do with a function that the code hands out. */
    this.onFunction = () => {};
    /** @type {(path: string, args: Value[]) => void} What to do with the arguments of an imported hook, which may be handlers. */
    this.onHook = () => {};
    /** @type {(name: string) => Function} Finds a class of the version that is running. */
    this.classNamed = () => Object;
  }

  /** @param {string} event */
  log(event) {
    if (!this.exhausted) this.events.push(...this.pending(), event);
  }

  /** What has happened, in no order that matters, since the last event. */
  pending() {
    return [...this.unordered.splice(0).sort(), ...this.news()];
  }

  /** Counts work, and stops code that would go on for ever. @param {number} steps */
  spend(steps) {
    if ((this.steps += steps) <= this.limits.steps) return;
    this.exhausted = true;
    throw EXHAUSTED;
  }

  /** How often something has been asked for before. @param {string} key */
  count(key) {
    const n = this.counts.get(key) ?? 0;
    this.counts.set(key, n + 1);
    return n;
  }

  /** @param {Value} value */
  show(value) {
    return show(value, { labels: this.labels });
  }

  /** Shows a value that leaves the code, and goes on to see what its lazy parts hold. @param {Value} value @param {string} path */
  handOut(value, path) {
    return show(value, { labels: this.labels, found: (lazy, at) => this.follow(lazy, at) }, path);
  }

  /** @param {Value} lazy @param {string} path */
  follow(lazy, path) {
    if (this.loading || this.followed++ > 40) return;
    if (typeof lazy === "function") this.onFunction(lazy, path);
    else if (types.isPromise(lazy)) this.attempt(path, () => lazy);
    else this.after(1, () => this.attempt(path, () => drain(lazy)));
  }

  /** @param {number} delay @param {() => void} run */
  after(delay, run) {
    const timer = { at: this.now + delay, run };
    this.timers.splice(this.timers.findLastIndex((other) => other.at <= timer.at) + 1, 0, timer);
    return timer;
  }

  /** Runs some of the code, and records how it ends, now or later. @param {string} what @param {() => Value} run */
  attempt(what, run) {
    try {
      const result = run();
      if (!types.isPromise(result)) return this.end(`${what} returns ${this.handOut(result, what)}`);
      result.then(
        (value) => this.end(`${what} resolves to ${this.handOut(value, what)}`),
        (error) => this.fail(what, "rejects with", error),
      );
    } catch (error) {
      this.fail(what, "throws", error);
    }
  }

  /** @param {string} event */
  end(event) {
    this.log(event);
    this.endings.push(this.events.length - 1);
  }

  /** @param {string} what @param {string} how @param {Value} error */
  fail(what, how, error) {
    const overflow = error instanceof RangeError && /call stack/.test(error.message);
    this.exhausted ||= overflow;
    this.threw = true;
    if (isCrash(error) || error instanceof ReferenceError) this.mistake ||= String(error);
    this.end(isCrash(error) ? `${what} ${CRASH}` : `${what} ${how} ${this.show(error)}`);
  }

  /** Lets time pass until nothing is left to happen. */
  async settle() {
    for (let turns = 0; turns < 100 && !this.exhausted; turns++) {
      await nextTurn();
      this.onIdle();
      this.events.push(...this.pending());
      this.turns++;
      const timer = this.timers.shift();
      if (!timer) return;
      this.now = timer.at;
      try {
        timer.run();
      } catch (error) {
        this.fail("a timer", "throws", error);
      }
    }
    await nextTurn();
  }
}

/** The first values of an iterator, which may have no end. @param {Value} iterator */
async function drain(iterator) {
  const values = [];
  for (let step; values.length < 30 && !(step = await iterator.next()).done; ) values.push(step.value);
  return values;
}
