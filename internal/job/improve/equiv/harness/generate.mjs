import { KEYS, Literals, evaluate } from "./literals.mjs";
import { gapsFor } from "./random.mjs";
import { cloneRecipe, primitive, recipeOf } from "./recipe.mjs";
import { Shape } from "./shape.mjs";

/** @import { Job, Type, Value } from "./job.mjs" */
/** @import { Random } from "./random.mjs" */
/** @import { Input, Recipe } from "./recipe.mjs" */

const SIMPLE = ["number", "number", "number", "string", "string", "string", "boolean"];
const ANY = [...SIMPLE, ...SIMPLE, "array", "array", "array", "object", "object", "object", "function", "function", "date", "set", "map", "regexp", "error"];
/** @type {Type} */
const ABSENT = { kind: "literal", source: "undefined" };
const DAYS = [0, 951782400000, 1582934400000, 1609459199999, 1609459200000, 1711846800000, NaN];

/**
 * Gives an earlier call the arguments of the last, where they fit. What is stored under a key shows only when that key is asked for.
 * @param {Recipe[]} last @param {Recipe[]} earlier
 */
function withKeysOf(last, earlier) {
  return earlier.map((own, i) => {
    const key = last[i];
    return key && (key.kind === own.kind || (!own.type && own.shape.kinds().length === 0)) ? cloneRecipe(key) : own;
  });
}

/** Makes inputs from declared types where there are any, and otherwise from how values are used. */
export class Generator {
  /** @param {Job} job */
  constructor(job) {
    this.job = job;
    this.literals = new Literals(job);
    this.root = new Shape("", new Set(job.called));
    /** @type {Map<string, number>} The other methods of its class, and how many arguments each takes. */
    this.methods = new Map();
    /** @type {string[]} What is read from `this` and not inherited. */
    this.fields = [];
    /** While this is set, a place that is new gets an object that notes what is asked of it. */
    this.learning = true;
    /** Its class is a custom element, of which there is none that the constructor has not made. */
    this.custom = false;
    /** While this is set, no value is missing or of a kind that its use rules out. */
    this.whole = false;
    /** The file is run afresh for each input: it holds on to parts of its page, or reads what inputs vary as it loads. */
    this.reloads = Boolean(job.page);
  }

  /** @param {Random} random @returns {Input} */
  input(random) {
    const calls = random.chance(this.methods.size > 0 && !this.custom ? 0.5 : this.custom ? 0.25 : 0.1) ? 1 + random.below(3) : 0;
    const seed = random.below(2 ** 31);
    this.suit(seed);
    const receiver = this.receiver(random);
    const earlier = Array.from({ length: calls }, () => this.call(random));
    const args = this.args(random);
    return {
      seed,
      receiver,
      earlier: earlier.map((call) => (random.chance(0.4) ? { ...call, args: withKeysOf(args, call.args) } : call)),
      args,
      answers: new Map(),
      fault: random.chance(0.25) ? random.pick([0, 0, 1, 1, 2, 3, 4, 6]) : -1,
      follow: random.pick([0, 0.5, 1, 1]),
      steady: this.job.pass === "efficiency" && random.chance(0.7),
      varied: random.chance(0.6),
    };
  }

  /** Makes values as whole as the page of the input with this seed. A resilience change is excused on the others. @param {number} seed */
  suit(seed) {
    this.whole = (Boolean(this.job.page) || this.job.pass === "resilience") && gapsFor(seed) === 0;
  }

  /** @param {Random} random @param {Value[]} values A test's arguments. @returns {Input} */
  fromTest(random, values) {
    const args = values.map((value, i) => recipeOf(value, this.root.child(this.job.parameters[i]?.name ?? "arguments")));
    return { ...this.input(random), args, earlier: [], fault: -1 };
  }

  /** @param {Random} random */
  call(random) {
    const [method, count] = random.pick([["", 0], ...this.methods]);
    return { method, args: method ? this.argsOf(random, method, count, 0) : this.args(random) };
  }

  /** @param {Random} random */
  args(random, parameters = this.job.parameters, holder = this.root, depth = 0) {
    const args = parameters.flatMap(({ name, type, initial, rest }) => {
      const shape = holder.child(name);
      if (rest) return Array.from({ length: random.below(6) }, (_, i) => this.value(random, shape.child(`${i}`), type?.of?.[0], depth));
      if (initial && random.chance(0.25)) return [primitive(undefined, shape)];
      return [this.held(random, shape, type ?? (random.chance(0.8) ? initial : undefined), depth)];
    });
    return this.job.react !== "component" && random.chance(0.1) ? args.slice(0, random.below(args.length + 1)) : args;
  }

  /** Arguments for some other method or class. @param {Random} random @param {string} name @param {number} count If it is not known. @param {number} depth */
  argsOf(random, name, count, depth) {
    const known = Object.hasOwn(this.job.methods, name) ? this.job.methods[name] : undefined;
    return this.args(random, known ?? Array.from({ length: count }, (_, i) => ({ name: `${i}` })), this.root.child(`${name}()`), depth);
  }

  /** @param {Random} random @returns {Recipe | undefined} */
  receiver(random) {
    const { receiver, fields } = this.job;
    // An object that lacks what its methods read is a prototype for others.
    if (receiver === "none" || (receiver === "exposed" && this.fields.every((key) => key.startsWith("#")))) return undefined;
    const shape = this.root.child("this");
    const built = receiver === "instance" && (this.custom || random.chance(0.7) || Object.keys(fields).some((key) => key.startsWith("#")));
    const share = built ? random.pick([0, 0.3, 0.9]) : 0.95;
    const set = this.fields.filter(() => random.chance(share));
    const base = built ? this.instance(random, shape, "", 0) : { ...primitive(undefined, shape), kind: "object" };
    return { ...base, type: { kind: "receiver" }, props: set.map((key) => [key, this.held(random, shape.child(key), fields[key] ?? undefined)]) };
  }

  /** @param {Random} random @param {Shape} shape @param {string} name @param {number} depth @returns {Recipe} */
  instance(random, shape, name, depth) {
    return { ...primitive(name, shape), kind: "instance", items: this.argsOf(random, name || "constructor", random.below(4), depth + 1) };
  }

  /**
   * An argument or a field. One that the code waits for is often a promise, and some of those reject.
   * @param {Random} random @param {Shape} shape @param {Type | undefined} type @returns {Recipe}
   */
  held(random, shape, type, depth = 0) {
    let recipe = this.value(random, shape, type, depth);
    if (!type && shape.awaited && !shape.rendered && random.chance(shape.keys.size === 0 ? 0.7 : 0.2)) recipe = { ...primitive(undefined, shape), kind: "promise", items: [recipe] };
    return recipe.kind === "promise" ? { ...recipe, rejects: random.chance(0.2) } : recipe;
  }

  /** What a collaborator returns. @param {Random} random @param {Shape} shape @param {Type} [type] @returns {Recipe} */
  answer(random, shape, type) {
    if (type?.kind === "promise") return this.make(random, "promise", shape, type, 0);
    const value = this.value(random, shape, type);
    return shape.awaited || (!type && !this.learning && random.chance(0.05)) ? { ...primitive(undefined, shape), kind: "promise", items: [value] } : value;
  }

  /** @param {Random} random @param {Shape} shape @param {Type} [type] @returns {Recipe} */
  value(random, shape, type, depth = 0) {
    while (type?.kind === "union" || type?.kind === "optional") {
      const { kind, of = [] } = type;
      type = random.pick(kind === "union" ? of : [...of, ...of, ABSENT]);
    }
    if (type?.kind === "any") type = undefined;
    if (!this.whole && random.chance(type ? 0.03 : 0.07)) return { ...primitive(random.pick([null, undefined]), shape), type };
    if (type) return this.make(random, type.kind, shape, type, depth);
    if (shape.values.length > 0 && random.chance(0.4)) return primitive(random.pick(shape.values), shape);
    return this.make(random, this.kind(random, shape, depth), shape, undefined, depth);
  }

  /** @param {Random} random @param {Shape} shape @param {number} depth */
  kind(random, shape, depth) {
    const kinds = shape.kinds();
    if (depth > 4) return random.pick(SIMPLE);
    if (this.learning && shape.probes < 6 && random.chance(kinds.length > 0 ? 0.3 : 0.8) && !kinds.includes("element") && !shape.callable) return "object";
    if (kinds.length > 0 && random.chance(this.job.polymorphic ? 0.7 : this.whole ? 1 : 0.95)) return random.pick(kinds);
    if (depth < 2 && this.job.classes.length > 0 && random.chance(0.2)) return "instance";
    return random.pick(depth > 1 && random.chance(0.7) ? SIMPLE : ANY);
  }

  /** @param {Random} random @param {string} kind @param {Shape} shape @param {Type | undefined} type @param {number} depth @returns {Recipe} */
  make(random, kind, shape, type, depth) {
    const base = { ...primitive(undefined, shape), kind, type };
    const of = type?.of ?? [];
    switch (kind) {
      case "literal": return { ...primitive(evaluate(type?.source ?? ""), shape), type };
      case "number": return { ...base, value: this.literals.number(random) };
      case "bigint": return { ...base, value: BigInt(random.below(12) - 2) };
      case "string": return { ...base, value: this.literals.string(random) };
      case "boolean": return { ...base, value: random.chance(0.5) };
      case "date": return { ...base, value: random.pick(DAYS) + random.pick([0, 0, 1000, 3600_000, 86400_000]) * random.below(400) };
      case "regexp": return { ...base, value: random.pick(["a", "^\\d+$", "[b-z]", "\\s"]) };
      case "tuple": return { ...base, kind: "array", items: of.map((item, i) => this.value(random, shape.child(`${i}`), item, depth + 1)) };
      case "array": case "set": return { ...base, items: this.items(random, shape.child("[]"), of[0], depth + 1) };
      case "promise": return { ...base, items: [this.value(random, shape, of[0], depth + 1)] };
      case "element": return this.job.page ? base : { ...this.make(random, "object", shape, undefined, depth), type };
      case "instance": return this.instance(random, shape, random.pick(this.job.classes), depth);
      case "object": case "map": case "error": return { ...base, props: this.props(random, shape, kind, type, depth + 1) };
      default: return base;
    }
  }

  /** Items are mostly of one kind, as in real lists. @param {Random} random @param {Shape} shape @param {Type | undefined} type @param {number} depth */
  items(random, shape, type, depth) {
    const length = depth > 4 ? 0 : random.pick(depth > 1 ? [0, 1, 2, 3] : [0, 1, 1, 2, 2, 3, 3, 4, 6]);
    const kind = this.kind(random, shape, depth);
    return Array.from({ length }, () => (type || random.chance(0.15) ? this.value(random, shape, type, depth) : this.make(random, kind, shape, undefined, depth)));
  }

  /** @param {Random} random @param {Shape} shape @param {string} kind @param {Type | undefined} type @param {number} depth @returns {[string, Recipe][]} */
  props(random, shape, kind, type, depth) {
    if (depth > 6) return [];
    const declared = type?.props ?? {};
    const share = random.pick(this.whole ? [0.8, 1, 1, 1] : [0.5, 0.9, 1, 1]);
    const learnt = kind === "map" ? [] : [...shape.keys].filter((key) => !(key in declared) && (shape.child(key).callable || random.chance(share)));
    /** @type {[string, Recipe][]} */
    const props = [...Object.keys(declared), ...learnt].map((key) => [key, this.held(random, shape.child(key), declared[key], depth)]);
    if (kind === "map" || type?.of || (!type?.props && (shape.enumerated || shape.keys.size === 0))) {
      const items = this.items(random, shape.child("[]"), type?.of?.at(-1), depth);
      for (const item of items) props.push([random.chance(0.7) ? random.pick(KEYS) : this.literals.fragment(random), item]);
    }
    for (const key of shape.enumerated ? this.job.spreadKeys.filter((key) => !shape.keys.has(key) && !(key in declared) && random.chance(0.2)) : []) {
      props.push([key, this.value(random, shape.child(key), /^(ref$|on[A-Z])/.test(key) ? { kind: "function" } : { kind: "string" }, depth)]);
    }
    return [...new Map(props)];
  }
}
