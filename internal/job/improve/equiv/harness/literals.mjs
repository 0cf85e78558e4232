import { sample } from "./pattern.mjs";

/** @import { Random } from "./random.mjs" */
/** @import { Job, Value } from "./job.mjs" */

const SMALL = [0, 0, 1, 1, 2, 2, 3, 4, 5, -1, -2, 7, 10];
/** Among these are ties, on which ways of rounding disagree. */
const ODD = [0.5, 1.5, -0.5, 2.25, 0.1, 1.45, 0.615, -0.125, 12, 31, 60, 100, 255, 1000, 1999, 12345.678, -100, NaN, Infinity, -Infinity];
export const KEYS = ["a", "b", "c", "id"];
const TEXTS = ["", "", " ", "abc", "Abc Def", " a b ", "0", "1", "42", "-1.5", "a,b,c", "a.b", "a/b/c.js", "a-b_c", "x=1&y=2", "é😀", "a\nb",
  '{"a":1}', "[1,2]", "1.2.3", "2020-02-29", "one@example.com", "https://example.com/a?b=1#c"];

/**
 * Evaluates a literal, or returns undefined for what only looked like one.
 * @param {string} source @returns {Value}
 */
export function evaluate(source) {
  try {
    return (0, eval)(`(${source})`);
  } catch {
    return undefined;
  }
}

/** The numbers and strings that inputs are made of: the code's own, and their neighbours. */
export class Literals {
  /** @param {Job} job */
  constructor(job) {
    this.near = job.ownLiterals.map(evaluate);
    this.far = job.otherLiterals.map(evaluate);
  }

  /** Adds a value that the running code has shown to matter. @param {unknown} value */
  learn(value) {
    if (this.far.length < 2000 && !this.far.includes(value)) this.far.push(value);
  }

  /** Adds some of what a constant holds, since a table's keys and a list's items are what is looked up in them. @param {Value} table */
  learnFrom(table) {
    const plain = Object(table) === table && Object.getPrototypeOf(table) === Object.prototype && !table.$$typeof;
    const values = table instanceof Set || table instanceof Map ? [...table] : plain ? Object.entries(table) : [table];
    for (const value of values.flat().slice(0, 50)) this.learn(value);
  }

  /** @param {Random} random @param {(value: unknown) => boolean} wanted @returns {Value} */
  one(random, wanted) {
    const near = this.near.filter(wanted);
    return random.pick(near.length > 0 && random.chance(0.6) ? near : this.far.filter(wanted));
  }

  /** @param {Random} random @returns {number} */
  number(random) {
    const literal = random.chance(0.35) ? this.one(random, (value) => typeof value === "number") : undefined;
    if (literal !== undefined) return literal + random.pick([0, 0, 1, -1]);
    return random.chance(0.75) ? random.pick(SMALL) : random.chance(0.7) ? random.pick(ODD) : random.below(2000) - 500;
  }

  /** @param {Random} random */
  string(random) {
    if (random.chance(0.12)) return Array.from({ length: 2 + random.below(4) }, () => random.pick(["a", "a", "b", "c"])).join(""); // Letters that repeat.
    return Array.from({ length: random.pick([1, 1, 1, 1, 2, 3, 5]) }, () => this.fragment(random)).join("");
  }

  /** @param {Random} random @returns {string} */
  fragment(random) {
    const literal = random.chance(0.55) ? this.one(random, (value) => typeof value === "string" || value instanceof RegExp) : undefined;
    if (literal instanceof RegExp) return sample(literal, random);
    return literal ?? random.pick(random.chance(0.4) ? KEYS : TEXTS);
  }

  /** A code for a collaborator's error, which the function may be looking for. @param {Random} random */
  code(random) {
    return random.pick(["EFAILED", this.one(random, (value) => typeof value === "string" && /^[A-Z][A-Z_\d]+$/.test(value)) ?? "ENOENT"]);
  }

  /** A string one small step from another. @param {string} text @param {Random} random */
  nudge(text, random) {
    const at = random.below(text.length + 1);
    const insert = random.pick(["", String(random.below(10)), this.fragment(random), text.charAt(at).toUpperCase()]);
    return text.slice(0, at) + insert + text.slice(at + random.below(2));
  }
}

/** The argument lists in the project's tests that can be worked out without running them. @param {Job} job @returns {Value[][]} */
export function argumentsFromTests({ testArguments, fixtures }) {
  /** @param {string} code @returns {Value} */
  const inScope = (code) => new Function("scope", `with (scope) return ${code}`)(scope);
  const scope = new Proxy({}, {
    has: (_, name) => Object.hasOwn(fixtures, name),
    get: (_, name) => (typeof name === "string" ? inScope(fixtures[name] ?? "") : undefined),
  });
  return testArguments.flatMap((code) => {
    try {
      return [inScope(code)];
    } catch {
      return []; // It needs something that the test makes as it runs.
    }
  });
}
