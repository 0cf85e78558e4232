import { hrtime } from "node:process";
import { describeForced, force } from "./conditions.mjs";
import { startCoverage } from "./coverage.mjs";
import { dom } from "./dom.mjs";
import { Generator } from "./generate.mjs";
import { Intent, without } from "./intent.mjs";
import { answered } from "./members.mjs";
import { lessons, simpler } from "./mutate.mjs";
import { Progress } from "./progress.mjs";
import { Random } from "./random.mjs";
import { describe, plausible } from "./recipe.mjs";
import { compare, prototypeOf, run } from "./run.mjs";
import { argumentsFromTests } from "./literals.mjs";
import { World, compile } from "./world.mjs";

/** @import { Counts } from "./coverage.mjs" */
/** @import { Job, Result } from "./job.mjs" */
/** @import { Input } from "./recipe.mjs" */
/** @import { Limits, Trial } from "./trial.mjs" */

/**
 * Counts of inputs: to learn the shapes, for a pass, that should run the change, that coverage must
 * see doing so, at most, and the fewest that mean anything when time is short.
 */
const PLAIN = { lessons: 60, enough: 1000, onTarget: 300, counted: 300, most: 5000, fewest: 300 };
/** A trial in a page costs ten times as much, and makes many more choices. */
const IN_PAGE = { lessons: 40, enough: 300, onTarget: 150, counted: 50, most: 2500, fewest: 150 };
/** A change to such code may show only on one arrangement of several items, as when two are equal, so it gets the most inputs. */
const COLLECTING = /\bnew (Set|Map)\b|\.(splice|sort|indexOf|lastIndexOf)\(/;
/** @type {Limits} */
const QUICK = { steps: 20_000, probing: false };

/** Looks for an input on which two versions of a function differ. */
export class Search {
  /** @param {Job} job */
  constructor(job) {
    this.job = job;
    this.budget = job.page ? IN_PAGE : PLAIN;
    this.intricate = [...job.before.changed, ...job.after.changed].some(({ text }) => COLLECTING.test(text));
    this.random = new Random(job.seed);
    this.generator = new Generator(job);
    this.imports = compile(job.imports, "imports");
    /** @type {() => Counts} */
    this.take = () => new Map();
    this.old = compile(job.before.code, "before");
    this.new = compile(job.after.code, "after");
    const sources = { before: this.old.source, after: this.new.source };
    this.natural = new Progress(sources, this.generator, this.random);
    /** The same, with the inputs that force a condition too. */
    this.forcing = new Progress(sources, this.generator, this.random);
    /** @type {Set<string>} The conditions that had to be forced to reach more of the change. */
    this.forced = new Set();
    this.before = new World(this.job.before, this.old, this.imports, this.generator);
    this.after = new World(this.job.after, this.new, this.imports, this.generator);
    /** @type {Set<string>} Some of the ways in which the old code has ended. */
    this.results = new Set();
    this.inputs = 0;
    this.completed = 0;
    this.intent = new Intent(job.pass);
    /** @type {Map<string, number>} What the runtime threw at the old code, and how often. */
    this.mistakes = new Map();
    /** The share of inputs that run the change, once coverage has shown it and is no longer taken. */
    this.hitRate = 0;
  }

  /** @returns {Promise<Result>} */
  async run() {
    const loaded = await this.load();
    if (loaded) return { verdict: "different", input: "loading the file", before: loaded.before, after: loaded.after };
    await this.learn();
    await this.startCounting();

    const deadline = hrtime.bigint() + BigInt(this.job.milliseconds) * 1_000_000n;
    const fromTests = argumentsFromTests(this.job).map((args) => this.generator.fromTest(this.random, args));
    while (this.inputs < this.needed() && hrtime.bigint() < deadline) {
      this.generator.learning = this.inputs % 4 === 0;
      const found = await this.try(fromTests.shift() ?? this.next());
      if (found) return { ...found, inputs: this.inputs };
    }
    const unsaved = this.intent.unsaved(this.after.hoisted);
    if (unsaved && this.completed > 0) return { verdict: "different", input: "loading the file", before: "nothing more", after: unsaved };
    const unexplained = this.intent.unexplained();
    for (const input of unexplained) {
      const found = await this.confirm(input, true);
      if (found) return { ...found, inputs: this.inputs };
    }
    return { inputs: this.inputs, handled: this.intent.handled, ...this.conclude(unexplained.length > 0, await this.showIntended()) };
  }

  /** Once enough inputs have failed to reach all of the change, half of the rest force a condition. */
  next() {
    if (this.inputs < this.budget.enough || !this.natural.missing() || this.random.chance(0.5)) return this.natural.corpus.next();
    const input = this.forcing.corpus.next();
    return input.forced && this.random.chance(0.6) ? input : force(input, this.random);
  }

  /**
   * The verdict when no input has told the two apart.
   * @param {boolean} fleeting One did, but not when it was run again. @param {Partial<Result> | undefined} intended @returns {Result}
   */
  conclude(fleeting, intended) {
    const [[mistake] = ["it throws or does not finish"]] = [...this.mistakes].sort((a, b) => b[1] - a[1]);
    if (this.completed === 0) return { verdict: "cannot run", reason: `no input got through the old code: ${mistake}` };
    if (this.inputs < this.budget.fewest) return { verdict: "cannot run", reason: `only ${this.inputs} inputs ran within the time limit` };
    const reason = this.missing(this.forcing) || this.job.doubt || (fleeting && "the two differed on an input, but not when it was run again");
    if (reason) return { verdict: "unreached", ...intended, reason };
    const forced = this.missing(this.natural) && [...this.forced].join(" and ");
    if (intended) return { verdict: "intended", ...intended, forced };
    return this.missing(this.natural) ? { verdict: "forced", forced } : { verdict: "same" };
  }

  /** The simplest input that shows an intended difference, with both outcomes. */
  async showIntended() {
    const { example } = this.intent;
    /** @param {Input} input */
    const shows = async (input) => {
      const { before, after, difference } = await this.both(input, QUICK);
      const excuse = this.intent.excuse(input, before, after, difference);
      return excuse?.reason ? { ...excuse, stillCrashes: difference?.stillCrashes, trial: before } : undefined;
    };
    const first = example && (await shows(example.input));
    if (!example || !first) return example && { reason: this.intent.summary(example.reason) };
    // Shrinking must not turn a crash that is gone into one that has only moved. The reason may change only when a failure turns out to be beside the point.
    const [input, found] = await shrink(example.input, first, async (candidate, last) => {
      const next = await shows(candidate);
      return next && next.stillCrashes === last.stillCrashes && (next.reason === last.reason || (last.trial.failed && !next.trial.failed)) ? next : undefined;
    });
    return { reason: this.intent.summary(found.reason), input: this.describe(input, found.trial), before: found.before, after: found.after };
  }

  /** V8 counts blocks only in what it compiles from now on, and reading the counts is most of a trial's cost. */
  async startCounting() {
    const { take, stop } = startCoverage();
    this.take = () => {
      if (this.missing(this.natural) || this.natural.corpus.onTarget < this.budget.counted) return take();
      this.hitRate = this.natural.corpus.onTarget / this.inputs;
      this.take = () => new Map();
      stop();
      return new Map();
    };
    this.old = compile(this.job.before.code, this.natural.before.filename);
    this.new = compile(this.job.after.code, this.natural.after.filename);
    await this.load();
    const counts = take();
    for (const progress of [this.natural, this.forcing]) progress.loaded(counts);
  }

  needed() {
    const { enough, onTarget, most } = this.budget;
    if (this.completed === 0) return enough;
    return this.intricate || this.missing(this.natural) || Math.max(this.natural.corpus.onTarget, this.hitRate * this.inputs) < onTarget ? most : enough;
  }

  /** @param {Progress} progress */
  missing(progress) {
    // A condition that is never true hides any change to it.
    const [only = ""] = this.results.size === 1 && this.job.parameters.length > 0 ? this.results : [];
    const constant = /^it returns (true|false)$/.test(only) ? `on every input ${only}` : "";
    return progress.missing() || constant;
  }

  /** Loads both versions afresh, and compares what they do as they load. */
  async load() {
    this.before = new World(this.job.before, this.old, this.imports, this.generator);
    this.after = new World(this.job.after, this.new, this.imports, this.generator);
    const before = await this.before.load();
    const after = await this.after.load().catch((error) => Object.assign(Object.create(before), { events: [`it throws ${error}`] }));
    this.after.hoisted = this.intent.hoisted(before, after);
    after.events = without(after.events, this.after.hoisted);
    return compare(before, after);
  }

  /** Finds out how the function uses its arguments, and what else its class can do. */
  async learn() {
    const { generator, job } = this;
    const prototype = prototypeOf(this.before);
    generator.custom = Boolean(job.page) && prototype instanceof dom.HTMLElement;
    /** @param {string} key */
    const isAnswered = (key) => generator.custom && answered.has(key) && !definedBelow(prototype, dom.HTMLElement.prototype, key);
    generator.fields = Object.keys(job.fields).filter((key) => (!(key in prototype) || isAnswered(key)) && !Object.hasOwn(job.methods, key));
    if (job.receiver === "instance") {
      for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
        if (typeof value === "function" && key !== "constructor" && !job.name.endsWith(`.${key}`)) generator.methods.set(key, Math.max(value.length, 1));
      }
    }
    for (const read of [...this.before.variables.values(), ...this.after.variables.values()]) generator.literals.learnFrom(read());
    for (let i = 0; i < this.budget.lessons; i++) await this.both(generator.input(this.random), { ...QUICK, probing: true });
  }

  /** The new code gets more room, so that being a little slower is no difference. @param {Input} input @param {Limits} limits */
  async both(input, limits) {
    if ([await this.before.reset(), await this.after.reset()].includes(true)) this.take();
    const before = await run(this.before, this.after, input, limits);
    const after = before.exhausted ? before : await run(this.after, this.before, input, { ...limits, steps: limits.steps * 20 });
    return { before, after, difference: before.exhausted ? undefined : compare(before, after) };
  }

  /** @param {Input} input @returns {Promise<Result | undefined>} */
  async try(input) {
    this.inputs++;
    const { before, after, difference } = await this.both(input, { ...QUICK, probing: this.generator.learning });
    const counts = this.take();
    if (before.exhausted) return undefined;
    const excuse = this.intent.excuse(input, before, after, difference);
    if (difference && !excuse) {
      const found = (await this.counts(input)) ? await this.confirm(input) : undefined;
      this.take();
      return found;
    }

    if (before.mistake) await this.learnFromMistake(before.mistake, input);
    this.intent.note(input, before, excuse, !difference?.stillCrashes && input.earlier.length === 0 && !input.forced && plausible(input));
    const natural = before.forced.size + after.forced.size === 0;
    if (natural && !before.threw) this.completed++;
    if (natural && !before.threw && this.results.size < 2) this.results.add(before.events[before.endings.at(-1) ?? -1] ?? "");
    if (natural) this.natural.add({ ...input, forced: undefined }, before, after, counts, this.completed > 0);
    const left = this.forcing.left();
    this.forcing.add(input, before, after, counts, this.completed > 0);
    for (const id of this.forcing.left() < left ? [...before.forced, ...after.forced] : []) this.forced.add(describeForced(input, [id], this.job.conditions));
    return undefined;
  }

  /** A mistake that is new as a rule shows a use of a value that was not known. @param {string} mistake @param {Input} input */
  async learnFromMistake(mistake, input) {
    const count = this.mistakes.get(mistake) ?? 0;
    this.mistakes.set(mistake, count + 1);
    if (count > 0 || this.mistakes.size > 40) return;
    await this.both(input, { ...QUICK, probing: true });
    this.take();
  }

  /** Whether a difference on an input matters. It may hold a value whose use is not known yet. @param {Input} input */
  async counts(input) {
    if (this.job.polymorphic) return true;
    for (const lesson of plausible(input) ? lessons(input) : []) await this.both(lesson, { ...QUICK, probing: true });
    return plausible(input);
  }

  /** Runs an input again from a fresh start, and makes it as simple as it can. @param {Input} input @returns {Promise<Result | undefined>} */
  async confirm(input, strictly = false) {
    await this.load();
    const first = await this.differs(input, strictly);
    if (!first) return undefined;
    const twin = new World(this.job.before, this.old, this.imports, this.generator);
    await twin.load();
    if (compare(first.trial, await run(twin, this.after, input, QUICK))) {
      return { verdict: "cannot run", reason: "the old code does not do the same thing twice" };
    }
    const [simplest, found] = first.after.includes("does not finish") ? [input, first] : await shrink(input, first, (candidate) => this.differs(candidate, strictly));
    const evidence = { input: this.describe(simplest, found.trial), before: found.before, after: found.after };
    // No real value may lead that way.
    return found.trial.forced.size > 0 ? { verdict: "unreached", reason: "the two differ where a condition is forced", ...evidence } : { verdict: "different", ...evidence };
  }

  /** An input, with only the answers that a trial asked for. @param {Input} input @param {Trial} trial */
  describe(input, trial) {
    const used = new Map([...input.answers].filter(([key, { kind }]) => trial.counts.has(`given ${key}`) && (kind !== "undefined" || /^the next [^(]*$/.test(key))));
    const forced = describeForced(input, trial.forced, this.job.conditions);
    return describe({ ...input, answers: used }, this.job.name, trial.failed) + (forced && `, with ${forced}`);
  }

  /** @param {Input} input @param {boolean} strictly Nothing is excused. */
  async differs(input, strictly) {
    const { before, after, difference } = await this.both(input, QUICK);
    return difference && (strictly || !this.intent.excuse(input, before, after, difference)) ? { ...difference, trial: before } : undefined;
  }
}

/**
 * Makes an input as simple as it can while it still shows something.
 * @template T
 * @param {Input} input @param {T} found @param {(candidate: Input, last: T) => Promise<T | undefined>} shows
 * @returns {Promise<[Input, T]>}
 */
async function shrink(input, found, shows) {
  for (let tries = 0, shrunk = true; shrunk; ) {
    shrunk = false;
    for (const candidate of simpler(input)) {
      const next = tries++ < 100 && (await shows(candidate, found));
      if (next) [input, found, shrunk] = [candidate, next, true];
      if (next || tries >= 100) break;
    }
  }
  return [input, found];
}

/** Whether an object, or a prototype that comes before another, has a member. @param {object} object @param {object} last @param {string} key @returns {boolean} */
function definedBelow(object, last, key) {
  return object !== last && (Object.hasOwn(object, key) || definedBelow(Object.getPrototypeOf(object), last, key));
}
