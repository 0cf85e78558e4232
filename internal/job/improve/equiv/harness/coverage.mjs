import { Session } from "node:inspector";

/** @import { Profiler } from "node:inspector" */
/** @import { Version } from "./job.mjs" */

/** @typedef {Map<string, Profiler.CoverageRange[]>} Counts How often each block ran, by script. */

/** Has V8 count every block that runs. It must be called before the code is compiled. */
export function startCoverage() {
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  /** The counts since it was last called. */
  function take() {
    /** @type {Counts} */
    const counts = new Map();
    session.post("Profiler.takePreciseCoverage", (_, { result }) => {
      for (const { url, functions } of result) if (url.startsWith("mechanic:")) counts.set(url, functions.flatMap(({ ranges }) => ranges));
    });
    return counts;
  }
  return { take, stop: () => session.disconnect() };
}

/** The parts of one version's change that no input has reached yet. */
export class Reach {
  /** @param {Version} version @param {string} source Its code as it was compiled. @param {string} filename */
  constructor({ changed, boundaries }, source, filename) {
    this.filename = filename;
    this.boundaries = boundaries;
    const lines = source.split("\n");
    let offset = 0;
    const starts = lines.map((line) => (offset += line.length + 1) - line.length - 1);
    // A changed condition is tried only once the block that it opens has run.
    this.spots = changed.flatMap(({ line, text }) =>
      [...(lines[line + 1] ?? "").matchAll(/[\w$"'`]+|\{$/g)].map(({ index }) => ({ at: (starts[line + 1] ?? 0) + index, text })));
    this.whole = { spots: this.spots, boundaries };
  }

  /** Takes in one run, and says whether it was one that could show the change. @param {Counts} counts @param {Set<number>} equal */
  add(counts, equal) {
    const ranges = counts.get(this.filename) ?? [];
    // Ranges nest, and the innermost comes last.
    const ran = (/** @type {{at: number}} */ { at }) => Boolean(ranges.findLast((range) => range.startOffset <= at && at < range.endOffset)?.count);
    this.spots = this.spots.filter((spot) => !ran(spot));
    this.boundaries = this.boundaries.filter(({ id }) => !equal.has(id));
    const { spots, boundaries } = this.whole;
    return boundaries.length > 0 ? boundaries.some(({ id }) => equal.has(id)) : spots.some(ran);
  }

  /** What is still missing, or "". */
  missing() {
    const spot = this.spots.find(({ text }) => /\w/.test(text)) ?? this.spots[0];
    const [boundary] = this.boundaries;
    return spot ? `no input reached all of \`${spot.text}\`` : boundary ? `no input made the two sides of \`${boundary.text}\` equal` : "";
  }
}
