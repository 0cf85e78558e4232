import { mutate } from "./mutate.mjs";

/** @import { Counts } from "./coverage.mjs" */
/** @import { Generator } from "./generate.mjs" */
/** @import { Value } from "./job.mjs" */
/** @import { Random } from "./random.mjs" */
/** @import { Input } from "./recipe.mjs" */
/** @import { Trial } from "./trial.mjs" */

/** @typedef {{input: Input, compared: [Value, Value][]}} Entry */

/** The inputs that are worth varying. */
export class Corpus {
  /** @param {Generator} generator @param {Random} random */
  constructor(generator, random) {
    this.generator = generator;
    this.random = random;
    /** @type {Entry[]} Each found new behaviour. Later ones tend to reach deeper. */
    this.firsts = [];
    /** @type {Entry[]} Some that ran the change, and whose variants may show a difference. */
    this.hits = [];
    this.onTarget = 0;
    /** @type {Set<string>} */
    this.features = new Set();
  }

  next() {
    const { random, generator } = this;
    const entry = random.pick(random.pick([[], this.firsts, this.firsts.slice(-8), this.hits]));
    return entry ? mutate(entry.input, entry.compared, generator, random) : generator.input(random);
  }

  /** @param {Input} input @param {Trial} trial @param {Counts} counts @param {boolean} hit */
  consider(input, trial, counts, hit) {
    const entry = { input, compared: trial.compared };
    if (hit) this.hits[this.onTarget++ % 40] = entry;
    const known = this.features.size;
    const ending = trial.mistake ? "crash" : trial.threw ? "throw" : trial.events.includes("it returns true") ? "true" : "end";
    for (const [script, ranges] of counts) {
      for (const { startOffset, endOffset, count } of ranges) this.features.add(`${script} ${startOffset}-${endOffset} ${Math.min(count, 3)} ${ending}`);
    }
    for (const id of trial.equal) this.features.add(`${id} ${ending}`);
    this.features.add(`${Math.min(trial.calls, 12)} calls ${ending}`);
    if (this.features.size === known) return;
    for (const value of trial.compared.slice(0, 10).flat().filter((value) => !value?.element)) this.generator.literals.learn(value);
    if (trial.mistake) this.firsts.unshift(entry);
    else this.firsts.push(entry);
  }
}
