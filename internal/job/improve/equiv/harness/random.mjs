/** A seeded source of choices, so that a verdict can be reproduced. */
export class Random {
  /** @param {number} seed @param {string} [purpose] Each purpose has its own sequence. */
  constructor(seed, purpose = "") {
    this.state = seed;
    for (let i = 0; i < purpose.length; i++) this.state = Math.imul(this.state ^ purpose.charCodeAt(i), 16777619);
  }

  /** A number from 0 up to 1. */
  next() {
    let z = (this.state = (this.state + 0x9e3779b9) | 0);
    z = Math.imul(z ^ (z >>> 16), 0x85ebca6b);
    z = Math.imul(z ^ (z >>> 13), 0xc2b2ae35);
    return ((z ^ (z >>> 16)) >>> 0) / 2 ** 32;
  }

  /** @param {number} n */
  below(n) {
    return Math.floor(this.next() * n);
  }

  /** @param {number} probability */
  chance(probability) {
    return this.next() < probability;
  }

  /** @template T @param {readonly T[]} list @returns {T} */
  pick(list) {
    return /** @type {T} */ (list[this.below(list.length)]);
  }
}

/** The share of what the code asks of a page that is missing. Half of all pages are whole, or long functions would never reach their ends. @param {number} seed */
export function gapsFor(seed) {
  return seed === 0 ? 0 : new Random(seed, "gaps").pick([0, 0, 0, 0.05, 0.15, 0.4]);
}
