import { createRequire } from "node:module";
import { Script } from "node:vm";
import { openPage } from "./browser.mjs";
import { spy, standIn } from "./collaborators.mjs";
import { offPage } from "./page.mjs";
import { lent, real as react } from "./react.mjs";
import { isObject, names, show } from "./show.mjs";
import { Trial, trial } from "./trial.mjs";
import { unvaried } from "./vary.mjs";

/** @import { Generator } from "./generate.mjs" */
/** @import { Script as ClassicScript, Value, Version } from "./job.mjs" */

/** How the Go side marks an import that is not in the bundle. */
const PURE = "mechanic:pure:", OUTSIDE = "mechanic:outside:", SUBJECT = "mechanic:subject", REACT = "mechanic:react:";
/** React, and libraries that are judged by their results alone. One that parses, as for dates, is not: few inputs would mean anything to it. */
const COMPUTING = /^(react|lodash(-es|\.\w+)?|underscore|ramda|clsx|classnames)($|\/)/;
/** A table this large is taken to be constant, since it would be read after every call. */
const LARGEST_STATE = 3000;

/** Files make paths of these as they load, and Node's path functions take only real strings. */
const OS = { homedir: () => "/home/sample", tmpdir: () => "/tmp", EOL: "\n" };

const builtIn = createRequire("/");

/** @param {string} code @param {string} filename */
export function compile(code, filename) {
  const source = `(function (require, module, exports, __filename, __dirname, mechanic$expose) {{\n${code}\n}})`;
  return { source, start: new Script(source, { filename }).runInThisContext() };
}

/** @typedef {ReturnType<typeof compile>} Module */

/** @type {Map<string, Module>} */
const compiled = new Map();

/** Compiles a file that is run again and again. @param {string} code */
function compileOnce(code) {
  return compiled.get(code) ?? /** @type {Module} */ (compiled.set(code, compile(code, "other")).get(code));
}

/** One version of the file, loaded, with imports of its own. */
export class World {
  /** @param {Version} version @param {Module} subject Its code. @param {Module} imports @param {Generator} generator */
  constructor(version, subject, imports, generator) {
    this.version = version;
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
    /** @type {Map<string, {value: object, initial: string}>} The data that it has read from its imports. */
    this.shared = new Map();
    /** @type {Map<string, Value>} The edit's other files, and the page's other scripts, that have been run. */
    this.others = new Map();
    /** @type {string[] | undefined} The names of its variables, once they are known. */
    this.watched = undefined;
    this.initial = "";
    /** @type {string[]} The calls that have moved to its top level. They are judged once, and not on each input. */
    this.hoisted = [];
  }

  /** Runs the file's top level, and returns what happened meanwhile. */
  async load() {
    const input = { seed: 0, earlier: [], args: [], answers: new Map(), fault: -1, follow: 0 };
    const loading = new Trial(input, this.generator, { steps: 1e8, probing: false });
    this.start();
    await loading.settle();
    if (this.exposed === undefined) throw new Error("loading its file does not create it");
    this.watchVariables();
    this.initial = this.state().join();
    return loading;
  }

  /** Runs the top level in the running trial. */
  start() {
    trial.loading = true;
    this.module = { exports: {} };
    this.exposed = undefined;
    this.others.clear();
    if (this.generator.job.page) openPage(this);
    /** @param {Value} value @param {(code: string) => Value} peek */
    const expose = (value, peek) => (this.exposed === undefined && Object.assign(this, { exposed: value, peek }), value);
    start(this.subject, this.module, (name) => this.require(name), expose);
  }

  /** Runs another classic script, and returns what reads its names. @param {ClassicScript} script @returns {(name: string) => Value} */
  runScript({ code, declares }) {
    if (!this.others.has(code)) {
      const module = { exports: {} };
      const getters = declares.map((name) => `get ${name}() { return ${name} }`).join();
      this.others.set(code, module);
      offPage(() => attempt(() => start(compileOnce(`module.exports = {${getters}};\n${code}`), module, standIn)));
    }
    return (name) => attempt(() => this.others.get(code).exports[name]);
  }

  /** @param {string} name */
  require(name) {
    if (Object.hasOwn(this.version.modules, name)) return this.requireOwn(this.version.modules[name] ?? "");
    if (Object.hasOwn(lent, name)) return lent[name];
    this.loaders ??= start(this.imports, { exports: {} }, (inner) => this.external(inner));
    const label = (this.generator.job.aliases[name] ?? name).replace(/^(node:|[./]+)|\.[cm]?[jt]sx?$/g, "") || name;
    // What an import does as it loads is not the file's doing. If it throws, it needs something that only the real application has.
    const real = unvaried(() => offPage(() => attempt(() => this.loaders?.[name]?.())));
    if (real === undefined) return standIn(label, label === "os" ? OS : {});
    const language = COMPUTING.test(name) || pure.has(real);
    return language ? real : spy(real, label, (value, path) => this.share(value, path));
  }

  /** @param {object} value @param {string} path */
  share(value, path) {
    if (this.shared.has(path)) return;
    this.shared.set(path, { value, initial: text(value) });
    this.generator.literals.learnFrom(value);
  }

  /** A file that the same edit changes is part of the code under test. @param {string} code */
  requireOwn(code) {
    if (!this.others.has(code)) {
      const module = { exports: {} };
      this.others.set(code, module);
      offPage(() => start(compileOnce(code), module, (name) => this.require(name)));
    }
    return this.others.get(code).exports;
  }

  /** @param {string} name */
  external(name) {
    if (name === SUBJECT) return this.module.exports;
    if (name.startsWith(REACT)) return react[name.slice(REACT.length)];
    if (!name.startsWith(PURE)) return standIn(name.replace(OUTSIDE, ""));
    const real = builtIn(name.slice(PURE.length));
    pure.add(real);
    return real;
  }

  watchVariables() {
    const { variables, receiver } = this.generator.job;
    this.variables.clear();
    for (const name of this.watched ?? variables.filter((name) => !(name in globalThis) || this.version.declares.includes(name))) {
      try {
        const read = this.peek(`() => ${name}`);
        const value = read();
        if (!names.has(value) && !pure.has(value) && typeof value !== "function" && text(value).length < LARGEST_STATE) this.variables.set(name, read);
      } catch {
        // It is some function's own variable.
      }
    }
    this.watched = [...this.variables.keys()];
    if (receiver === "exposed") this.variables.set("this", () => Object.defineProperties({}, Object.getOwnPropertyDescriptors(this.exposed)));
  }

  /** What the module's variables hold now. @param {World} [other] Only those that it has too. */
  state(other = this) {
    return [...this.variables].filter(([name]) => other.variables.has(name)).map(([name, read]) => `leaves ${name} as ${text(read())}`);
  }

  /** What it has done to the data that it imports. */
  sharedState() {
    return [...this.shared].flatMap(([path, { value, initial }]) => (text(value) === initial ? [] : `leaves ${path} as ${text(value)}`)).sort();
  }

  /** Starts the file again if a call has changed its variables and no trial would, and says whether it had. */
  async reset() {
    const changed = !this.generator.reloads && (this.others.size > 0 || this.state().join() !== this.initial);
    if (changed) await this.load();
    return changed;
  }
}

/** @type {WeakSet<object>} Node's modules that only compute, and count as part of the language. */
const pure = new WeakSet();

/** @param {() => Value} work @returns {Value} Undefined if it throws. */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** @param {Value} value */
function text(value) {
  return show(isObject(value) && "$$typeof" in value ? "React's own" : value, { labels: new Map() });
}

/** @param {Module} compiled @param {{exports: Value}} module @param {(name: string) => Value} require @param {Value[]} more */
function start(compiled, module, require, ...more) {
  compiled.start.call(module.exports, require, module, module.exports, "/project/file.js", "/project", ...more);
  return module.exports;
}
