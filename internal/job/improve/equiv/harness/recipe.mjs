/** @import { Type, Value } from "./job.mjs" */
/** @import { Shape } from "./shape.mjs" */

/**
 * @typedef {object} Recipe How to make a value. Each version gets its own, since either may change it.
 * @property {string} kind
 * @property {Shape} shape
 * @property {Type} [type] What it was made from, if that was declared.
 * @property {boolean} [fromTest] It comes from a test.
 * @property {boolean} [rejects] It is a promise that fails.
 * @property {Value} [value] A primitive, a date's time, or a class's name.
 * @property {Recipe[]} items
 * @property {[string, Recipe][]} props
 *
 * @typedef {object} Input Everything that one trial is given.
 * @property {number} seed
 * @property {Recipe} [receiver]
 * @property {{method: string, args: Recipe[]}[]} earlier Calls that build up state. No method is the function itself.
 * @property {Recipe[]} args
 * @property {Map<string, Recipe>} answers What collaborators say, made when first needed.
 * @property {number} fault Which call to a collaborator fails, or -1.
 * @property {number} follow The share of the functions it hands out that are then called.
 * @property {boolean} [varied] The environment and the modules' open constants are not the usual ones.
 * @property {Map<number, boolean>} [forced] Conditions that come out this way, whatever their values.
 * @property {boolean} [steady] A collaborator gives the same answer whenever it gets the same arguments.
 */

/** @param {Value} value @param {Shape} shape @returns {Recipe} */
export function primitive(value, shape) {
  return { kind: value === null ? "null" : typeof value, shape, value, items: [], props: [] };
}

/** The recipe for a value that a test passes. @param {Value} value @param {Shape} shape @returns {Recipe} */
export function recipeOf(value, shape, depth = 0) {
  const recipe = { ...primitive(value, shape), fromTest: true };
  /** @param {Iterable<Value>} list */
  const items = (list) => [...list].slice(0, 200).map((item) => recipeOf(item, shape.child("[]"), depth + 1));
  /** @param {Iterable<[Value, Value]>} list @returns {[string, Recipe][]} */
  const props = (list) => [...list].map(([key, item]) => [String(key), recipeOf(item, shape.child(String(key)), depth + 1)]);
  if (recipe.kind !== "object" || depth > 12) return recipe;
  if (Array.isArray(value)) return { ...recipe, kind: "array", items: items(value) };
  if (value instanceof Set) return { ...recipe, kind: "set", items: items(value) };
  if (value instanceof Map) return { ...recipe, kind: "map", props: props(value) };
  if (value instanceof Date) return { ...recipe, kind: "date", value: value.getTime() };
  if (value instanceof RegExp) return { ...recipe, kind: "regexp", value: value.source };
  return { ...recipe, props: props(Object.entries(value)) };
}

/** @param {Recipe} recipe @returns {Recipe} */
export function cloneRecipe(recipe) {
  return { ...recipe, items: recipe.items.map(cloneRecipe), props: recipe.props.map(([key, item]) => [key, cloneRecipe(item)]) };
}

/** @param {Input} input @returns {Input} */
export function clone(input) {
  return {
    ...input,
    receiver: input.receiver && cloneRecipe(input.receiver),
    earlier: input.earlier.map(({ method, args }) => ({ method, args: args.map(cloneRecipe) })),
    args: input.args.map(cloneRecipe),
    answers: new Map([...input.answers].map(([key, answer]) => [key, cloneRecipe(answer)])),
  };
}

/** Every recipe in an input, outermost first. @param {Input} input */
export function parts(input) {
  const all = [...input.args, ...(input.receiver ? [input.receiver] : []), ...input.earlier.flatMap((call) => call.args), ...input.answers.values()];
  for (const recipe of all) all.push(...recipe.items, ...recipe.props.map(([, item]) => item));
  return all;
}

/**
 * Whether each value is of a kind that its place is used as. A loop and a call of
 * map differ on a number, which nobody passes to either.
 * @param {Input} input
 */
export function plausible(input) {
  return parts(input).every(({ kind, shape, type, fromTest }) => {
    const kinds = shape.kinds();
    const object = kind === "instance" || kind === "error";
    return type || fromTest || ["null", "undefined", "promise"].includes(kind) || kinds.length === 0 || kinds.includes(object ? "object" : kind);
  });
}

/** @param {Value} value */
export function printPrimitive(value) {
  if (typeof value === "string") return JSON.stringify(value);
  return Object.is(value, -0) ? "-0" : String(value) + (typeof value === "bigint" ? "n" : "");
}

/** @param {Recipe} recipe @returns {string} */
function print({ kind, value, items, props, rejects }) {
  const list = items.map(print).join(", ");
  const fields = `{${props.map(([key, item]) => `${key}: ${print(item)}`).join(", ")}}`;
  switch (kind) {
    case "array": return `[${list}]`;
    case "set": return `new Set([${list}])`;
    case "map": return `Map ${fields}`;
    case "object": return fields;
    case "instance": return `new ${value || "this"}(${list})${props.length > 0 ? ` with ${fields}` : ""}`;
    case "promise": return rejects ? "Promise.reject(error)" : `Promise.resolve(${list})`;
    case "date": return `new Date(${value})`;
    case "regexp": return `/${value}/`;
    case "error": return `Error ${fields}`;
    case "function": case "element": return kind;
    default: return printPrimitive(value);
  }
}

/** An input as a person would write the call. @param {Input} input @param {string} name @param {string} failed */
export function describe(input, name, failed) {
  const calls = [...input.earlier, { method: "", args: input.args }].map(({ method, args }) => `${method || name}(${args.map(print).join(", ")})`);
  const given = [...input.answers].slice(0, 4).map(([key, answer]) => `${key} is ${print(answer)}`);
  if (input.receiver) given.unshift(`this is ${print(input.receiver)}`);
  if (failed) given.unshift(`${failed} fails`);
  return calls.join(", then ") + (given.length > 0 ? `, where ${given.join(", ")}` : "");
}
