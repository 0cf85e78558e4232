import { createRequire } from "node:module";
import { Script } from "node:vm";
import { spy, standIn } from "./collaborators.mjs";
import { BROWSER } from "./globals.mjs";
import { isObject, names, show } from "./show.mjs";
import { Trial, trial } from "./trial.mjs";

/** @import { Generator } from "./generate.mjs" */
/** @import { Value } from "./job.mjs" */

/** How the Go side marks an import that is not in the bundle. */
const PURE = "mechanic:pure:", OUTSIDE = "mechanic:outside:", SUBJECT = "mechanic:subject";
/** A table this large is taken to be constant, since it would be read after every call. */
const LARGEST_STATE = 3000;

/** Files make paths of these as they load, and Node's path functions take only real strings. */
const OS = { homedir: () => "/home/sample", tmpdir: () => "/tmp", EOL: "\n" };

const builtIn = createRequire("/");

/** @param {string} code @param {string} filename @param {string[]} [extra] More names for it to be given. */
export function compile(code, filename, extra = []) {
  const source = `(function (${["require", "module", "exports", "__filename", "__dirname", "mechanic$expose", ...extra].join()}) {{\n${code}\n}})`;
  return { source, start: new Script(source, { filename }).runInThisContext() };
}

/** @typedef {ReturnType<typeof compile>} Module */

/** One version of the file, loaded, with imports of its own. */
export class World {
  /** @param {Module} subject @param {Module} imports @param {Generator} generator */
  constructor(subject, imports, generator) {
    this.subject = subject;
    this.imports = imports;
    this.generator = generator;
    this.module = { exports: {} };
    /** @type {Record<string, () => Value> | undefined} */
    this.loaders = undefined;
    /** @type {Value} The function, or the class or object that holds it. */
    this.exposed = undefined;
    /** @type {(code: string) => Value} Evaluates code in the function's own scope. */
    this.peek = () => undefined;
    /** @type {Map<string, () => Value>} */
    this.variables = new Map();
    /** @type {Map<string, object>} */
    this.shared = new Map();
    this.initial = "";
  }

  /** Runs the file's top level, and returns what happened meanwhile. */
  async load() {
    const input = { seed: 0, earlier: [], args: [], answers: new Map(), fault: -1, follow: 0 };
    const loading = new Trial(input, this.generator, { steps: 1e8, probing: false });
    loading.loading = true;
    this.module = { exports: {} };
    this.exposed = undefined;
    /** @param {Value} value @param {(code: string) => Value} peek */
    const expose = (value, peek) => (this.exposed === undefined && Object.assign(this, { exposed: value, peek }), value);
    start(this.subject, this.module, (name) => this.require(name), expose, ...BROWSER.map((name) => standIn(name)));
    await loading.settle();
    if (this.exposed === undefined) throw new Error("loading its file does not create it");
    this.watchVariables();
    this.initial = this.state().join();
    return loading;
  }

  /** @param {string} name */
  require(name) {
    this.loaders ??= start(this.imports, { exports: {} }, (inner) => this.external(inner));
    const events = trial.events.length;
    const label = name.replace(/^(node:|[./]+)|\.[cm]?[jt]sx?$/g, "") || name;
    try {
      const real = this.loaders?.[name]?.();
      if (real === undefined) return standIn(label, label === "os" ? OS : {});
      const language = /^react($|\/)/.test(name) || pure.has(real);
      return language ? real : spy(real, label, (state, path) => this.shared.set(path, state));
    } catch {
      return standIn(label); // It needs something that only the real application has.
    } finally {
      trial.events.length = events; // What an import does as it loads is not the file's doing.
    }
  }

  /** @param {string} name */
  external(name) {
    if (name === SUBJECT) return this.module.exports;
    if (!name.startsWith(PURE)) return standIn(name.replace(OUTSIDE, ""));
    const real = builtIn(name.slice(PURE.length));
    pure.add(real);
    return real;
  }

  watchVariables() {
    const { variables, receiver } = this.generator.job;
    this.variables.clear();
    for (const name of variables.filter((name) => !(name in globalThis))) {
      try {
        const read = this.peek(`() => ${name}`);
        const value = read();
        if (!names.has(value) && !pure.has(value) && typeof value !== "function" && text(value).length < LARGEST_STATE) this.variables.set(name, read);
      } catch {
        // It is some function's own variable.
      }
    }
    if (receiver === "exposed") this.variables.set("this", () => Object.defineProperties({}, Object.getOwnPropertyDescriptors(this.exposed)));
  }

  /** What the module's variables hold now. @param {World} [other] Only those that it has too. */
  state(other = this) {
    return [...this.variables].filter(([name]) => other.variables.has(name)).map(([name, read]) => `leaves ${name} as ${text(read())}`);
  }

  /** What the data that it imports holds now. @param {World} other */
  sharedState(other) {
    return [...this.shared].filter(([path]) => other.shared.has(path)).map(([path, value]) => `leaves ${path} as ${text(value)}`).sort();
  }

  /** Starts the file again if a call has changed its variables, and says whether it had. */
  async reset() {
    const changed = this.state().join() !== this.initial;
    if (changed) await this.load();
    return changed;
  }
}

/** @type {WeakSet<object>} Node's modules that only compute, and count as part of the language. */
const pure = new WeakSet();

/** @param {Value} value */
function text(value) {
  return show(isObject(value) && "$$typeof" in value ? "React's own" : value, { labels: new Map() });
}

/** @param {Module} compiled @param {{exports: Value}} module @param {(name: string) => Value} require @param {Value[]} more */
function start(compiled, module, require, ...more) {
  compiled.start.call(module.exports, require, module, module.exports, "/project/file.js", "/project", ...more);
  return module.exports;
}
