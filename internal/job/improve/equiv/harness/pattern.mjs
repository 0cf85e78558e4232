/** @import { Random } from "./random.mjs" */

const ALPHABET = [..."abcxyzABCZ01259 _-./:@+é\n"];
const ATOM = /\((?:\?(?:<?[=!]|<\w+>|:))?|\[(?:\\.|[^\]\\])*\]|\\(?:u\{\w+\}|u\w{4}|x\w{2}|[pP]\{[^}]*\}|.)|[^]/y;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,?)(\d*)\})\??/y;

/**
 * Makes text that probably matches a regular expression. No other
 * input reaches the code that such a test guards.
 * @param {RegExp} pattern @param {Random} random
 */
export function sample(pattern, random) {
  let at = 0;

  /** @param {RegExp} token */
  function take(token) {
    token.lastIndex = at;
    const match = token.exec(pattern.source);
    at += match?.[0].length ?? 0;
    return match;
  }

  /** @returns {() => string} */
  function alternatives() {
    /** @type {(() => string)[][]} */
    const options = [[]];
    for (let atom; (atom = take(ATOM)?.[0]) && atom !== ")"; ) {
      if (atom === "|") options.push([]);
      else options.at(-1)?.push(repeated(atom.startsWith("(") ? group(atom) : () => character(atom, random)));
    }
    return () => random.pick(options).map((part) => part()).join("");
  }

  /** @param {string} opener */
  function group(opener) {
    const inside = alternatives();
    return /[=!]$/.test(opener) ? () => "" : inside;
  }

  /** @param {() => string} part */
  function repeated(part) {
    const match = take(QUANTIFIER);
    if (!match) return part;
    const [, sign, from, comma, to] = match;
    const least = Math.min(sign ? Number(sign === "+") : Number(from), 200);
    const spare = sign === "?" ? 1 : !sign && !comma ? 0 : Math.min(to ? Number(to) - least : 2, 3);
    return () => Array.from({ length: least + random.below(spare + 1) }, part).join("");
  }

  return alternatives()();
}

/** @param {string} atom @param {Random} random */
function character(atom, random) {
  if (/^(\^|\$|\\[bB1-9])$/.test(atom)) return "";
  if (atom.length === 1 && atom !== ".") return atom;
  const spelled = atom.replace(/\\[ux]([\da-f]{2,4})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  const matches = new RegExp(atom);
  return random.pick([...ALPHABET, ...spelled].filter((c) => matches.test(c))) ?? "";
}
