import { Corpus } from "./corpus.mjs";
import { Reach } from "./coverage.mjs";

/** @import { Counts } from "./coverage.mjs" */
/** @import { Generator } from "./generate.mjs" */
/** @import { Random } from "./random.mjs" */
/** @import { Input } from "./recipe.mjs" */
/** @import { Trial } from "./trial.mjs" */

/** How much of the change some inputs have run, and which of them are worth varying. */
export class Progress {
  /** @param {{before: string, after: string}} sources As they were compiled. @param {Generator} generator @param {Random} random */
  constructor(sources, generator, random) {
    this.before = new Reach(generator.job.before, sources.before, "mechanic:before");
    this.after = new Reach(generator.job.after, sources.after, "mechanic:after");
    this.corpus = new Corpus(generator, random);
  }

  /** @param {Counts} counts What loading the file ran. */
  loaded(counts) {
    for (const reach of [this.before, this.after]) reach.add(counts, new Set());
  }

  /**
   * V8 counts a block on entry, so the coverage of a crash is ignored, and that of a throw which every input hits.
   * So is a run in which both end in NaN, as any arithmetic would have.
   * @param {Input} input @param {Trial} before @param {Trial} after @param {Counts} counts @param {boolean} sound Some input has got through.
   */
  add(input, before, after, counts, sound) {
    sound &&= ![before, after].every(({ endings, events }) => endings.some((at) => /\bNaN\b/.test(events[at] ?? "")));
    const hits = [sound && !after.mistake && this.after.add(counts, after.equal), sound && !before.mistake && this.before.add(counts, before.equal)];
    this.corpus.consider(input, before, counts, hits.includes(true));
  }

  /** What no input has reached, or "". */
  missing() {
    return this.after.missing() || this.before.missing();
  }

  /** How many parts that is. */
  left() {
    return [this.before, this.after].reduce((sum, { spots, boundaries }) => sum + spots.length + boundaries.length, 0);
  }
}
