import { clone, parts, primitive } from "./recipe.mjs";

/** @import { Generator } from "./generate.mjs" */
/** @import { Value } from "./job.mjs" */
/** @import { Random } from "./random.mjs" */
/** @import { Input, Recipe } from "./recipe.mjs" */

/**
 * Makes an input near one that reached new code.
 * @param {Input} parent @param {[Value, Value][]} compared What the code compared when given it.
 * @param {Generator} generator @param {Random} random
 */
export function mutate(parent, compared, generator, random) {
  const input = clone(parent);
  if (random.chance(0.3)) for (const recipe of parts(input)) complete(recipe, generator, random);
  for (let steps = random.pick([1, 1, 2, 3]); steps > 0; steps--) {
    const all = parts(input).filter((recipe) => recipe !== input.receiver);
    const [a, b] = random.pick(compared) ?? [];
    if (a?.element && random.chance(0.3)) input.answers.set(`‹${a.element}›`, { ...primitive(b.element, generator.root), type: { kind: "literal", source: "undefined" } });
    else if (all.length === 0 || random.chance(0.2)) vary(input, generator, random);
    else if (!(random.chance(0.35) && equalise(all, compared, random))) alter(random.pick(all), all, generator, random);
  }
  return input;
}

/** Gives an object the members that its place has been seen to need since it was made. @param {Recipe} recipe @param {Generator} generator @param {Random} random */
function complete({ kind, shape, type, props, fromTest }, generator, random) {
  if (kind !== "object" || fromTest || type?.kind === "receiver") return;
  for (const key of shape.keys) if (!props.some(([has]) => has === key)) props.push([key, generator.held(random, shape.child(key), type?.props?.[key], 1)]);
}

/** Takes one whole part from a fresh input. @param {Input} input @param {Generator} generator @param {Random} random */
function vary(input, generator, random) {
  const { seed, receiver, earlier, args, follow } = generator.input(random);
  const kept = random.below(args.length + 1);
  Object.assign(input, random.pick([
    { seed, answers: new Map() }, { receiver }, { earlier }, { follow }, { fault: random.below(8) }, { fault: random.below(3) - 1 },
    { args: args.map((arg, i) => (i < kept && input.args[i]) || arg) },
  ]));
}

/**
 * Finds one side of a comparison in the input, as a value or a length, and makes it the other.
 * @param {Recipe[]} all @param {[Value, Value][]} compared @param {Random} random
 */
function equalise(all, compared, random) {
  const pair = random.pick(compared) ?? [];
  const [have, want] = random.chance(0.5) ? pair : pair.toReversed();
  /** @param {Recipe} recipe */
  const size = ({ kind, value, items }) => (kind === "string" ? value.length : kind === "array" ? items.length : NaN);
  const recipe = random.pick(all.filter((r) => (r.kind === typeof have && r.value === have && r.type?.kind !== "union") || size(r) === have));
  if (!recipe || have?.element || typeof have !== typeof want) return false;
  const target = typeof want === "number" ? want + random.pick([0, 0, 1, -1]) : want;
  const [first] = recipe.items;
  if (recipe.value === have) recipe.value = target;
  else if (!(target >= 0 && target <= 5000)) return false;
  else if (recipe.kind === "string") recipe.value = recipe.value.padEnd(target, recipe.value.at(-1) ?? "a").slice(0, target);
  else if (first) recipe.items = Array.from({ length: Math.min(target, 1100) }, (_, i) => recipe.items[i] ?? first);
  return true;
}

/** @param {Recipe} recipe @param {Recipe[]} all @param {Generator} generator @param {Random} random */
function alter(recipe, all, generator, random) {
  const { kind, shape, type } = recipe;
  const free = !["literal", "tuple", "union"].includes(type?.kind ?? "");
  if (kind === "promise") {
    recipe.items = [generator.value(random, shape, type?.of?.[0])];
  } else if (!free || random.chance(0.35)) {
    Object.assign(recipe, { fromTest: false, type: undefined }, generator.value(random, shape, type));
  } else if (["string", "number", "date"].includes(kind) && random.chance(0.3)) {
    recipe.value = random.pick(all.filter((other) => other.kind === kind)).value; // Equal values reveal the most differences.
  } else if (kind === "string") {
    recipe.value = generator.literals.nudge(recipe.value, random);
  } else if (kind === "number") {
    recipe.value += random.pick([1, -1]);
  } else {
    const fresh = generator.make(random, kind, shape, type, 1);
    recipe.value = kind === "instance" ? recipe.value : fresh.value;
    recipe.items.splice(random.below(recipe.items.length + 1), random.below(2), ...fresh.items.slice(0, 1));
    recipe.props = [...new Map([...fresh.props, ...recipe.props.filter(() => random.chance(0.85))])];
  }
}

/** The input with each value of unknown use replaced, in turn, by an object that records how it is used. @param {Input} input */
export function* lessons(input) {
  const unknown = parts(input).flatMap(({ shape, type, fromTest }, i) => (type || fromTest || shape.kinds().length > 0 ? [] : [i]));
  for (const i of unknown.slice(0, 30)) {
    const copy = clone(input);
    Object.assign(parts(copy)[i] ?? {}, { kind: "object", items: [], props: [] });
    yield copy;
  }
}

/** Each input that is one step simpler than this one. @param {Input} input */
export function* simpler(input) {
  for (const id of input.forced?.keys() ?? []) yield { ...input, forced: new Map([...(input.forced ?? [])].filter(([other]) => other !== id)) };
  if (input.varied) yield { ...input, varied: false };
  for (const [i, { method, args }] of input.earlier.entries()) {
    yield { ...input, earlier: input.earlier.toSpliced(i, 1) };
    if (!method) yield { ...input, args, earlier: input.earlier.slice(0, i) };
  }
  for (const [key, { kind, shape }] of input.answers) {
    if (kind !== "undefined" && (kind !== "promise" || !shape.awaited)) yield { ...input, answers: new Map(input.answers).set(key, primitive(undefined, shape)) };
  }
  if (input.fault >= 0) yield { ...input, fault: -1 };
  if (input.follow > 0) yield { ...input, follow: 0 };
  for (const [i, { items, props, type }] of parts(input).entries()) {
    for (let drop = 0; drop < items.length + props.length && !type?.props && type?.kind !== "tuple"; drop++) {
      const copy = clone(input);
      const recipe = parts(copy)[i];
      if (drop < items.length) recipe?.items.splice(drop, 1);
      else recipe?.props.splice(drop - items.length, 1);
      if (recipe?.kind !== "promise") yield copy;
    }
  }
}
