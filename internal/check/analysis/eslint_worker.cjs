// Keeps the project's own ESLint loaded. Each line of standard input is a question,
// and each line of standard output its answer. Places are counted in bytes.
"use strict";
const { existsSync, readdirSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname, resolve } = require("node:path");
const { createInterface } = require("node:readline");

/**
 * @typedef {{ files: string[], changed: string[], buffers: Record<string, string | null> }} Question
 * @typedef {{ range: [number, number], text: string }} Fix
 * @typedef {object} Message
 * @property {string | null} ruleId
 * @property {string} message
 * @property {number} severity
 * @property {boolean} [fatal]
 * @property {number} [line]
 * @property {number} [column]
 * @property {number} [endLine]
 * @property {number} [endColumn]
 * @property {Fix} [fix]
 * @property {{ desc: string, fix: Fix }[]} [suggestions]
 * @typedef {object} ESLint
 * @property {(file: string) => Promise<boolean>} isPathIgnored
 * @property {(file: string) => Promise<any>} calculateConfigForFile
 * @property {(text: string, options: { filePath: string }) => Promise<{ messages: Message[] }[]>} lintText
 */

/** @param {string} dir @returns {boolean} */
function hasFlatConfig(dir) {
  const names = readdirSync(dir);
  if (names.some((name) => name.startsWith("eslint.config."))) return true;
  return !names.some((name) => name.startsWith(".eslintrc")) && dirname(dir) !== dir && hasFlatConfig(dirname(dir));
}

/** @returns {Promise<ESLint>} */
async function load() {
  const projectRequire = createRequire(resolve("package.json"));
  const useFlatConfig = hasFlatConfig(process.cwd());
  const { ESLint, loadESLint } = projectRequire("eslint");
  if (loadESLint) return new (await loadESLint({ useFlatConfig }))();
  return new (useFlatConfig ? projectRequire("eslint/use-at-your-own-risk").FlatESLint : ESLint)(); // before 8.57
}

/** The files that have been linted. @type {Set<string>} */
const seen = new Set();
/** The files that were last linted as buffers. @type {string[]} */
let buffered = [];
/** Whether any rule can see other files, through their types or by resolving imports. */
let typed = false;
let resolvesImports = false;

/** @param {ESLint} eslint @param {string} file @param {Question["buffers"]} buffers */
async function lint(eslint, file, buffers) {
  if (await eslint.isPathIgnored(file)) return [];
  seen.add(file);
  const text = buffers[file] ?? readFileSync(file, "utf8");
  const [result] = await eslint.lintText(text, { filePath: file });
  // A fatal message with a line is a syntax error. Without one, the parser refused the file.
  return (result?.messages ?? []).filter((m) => !(m.fatal && m.line)).map((m) => describe(file, text, m));
}

/** @param {ESLint} eslint @param {string} file */
async function noteSettings(eslint, file) {
  if (seen.has(file) || (await eslint.isPathIgnored(file))) return;
  const config = await eslint.calculateConfigForFile(file);
  const options = (config.languageOptions ?? config).parserOptions ?? {};
  const plugins = Array.isArray(config.plugins) ? config.plugins : Object.keys(config.plugins ?? {});
  typed ||= Boolean(options.project || options.projectService || options.EXPERIMENTAL_useProjectService);
  resolvesImports ||= plugins.includes("import") || plugins.includes("import-x");
}

/** @param {string} file @param {string} text @param {Message} m */
function describe(file, text, m) {
  const skipped = text.startsWith("\ufeff") ? 1 : 0; // ESLint does not count a byte order mark
  const lines = text.split("\n");
  const column = (line = 0, units = 1) => Buffer.byteLength(lines[line - 1]?.slice(0, units - 1 + (line === 1 ? skipped : 0)) ?? "") + 1;
  /** @param {number} index */
  const offset = (index) => Buffer.byteLength(text.slice(0, index + skipped));
  /** @param {Fix} fix */
  const edits = (fix) => [{ start: offset(fix.range[0]), end: offset(fix.range[1]), text: fix.text }];
  const suggestions = (m.suggestions ?? []).map((s) => ({ title: s.desc, edits: edits(s.fix) }));
  return {
    file,
    line: m.line || 1,
    column: column(m.line, m.column || 1),
    endLine: m.endLine,
    endColumn: m.endLine && column(m.endLine, m.endColumn),
    code: m.ruleId ?? "eslint",
    message: m.message,
    warning: m.severity < 2,
    offers: m.fix ? [{ safe: true, edits: edits(m.fix) }, ...suggestions] : suggestions,
  };
}

/** @param {ESLint} eslint @param {Question} question */
async function answer(eslint, { files, changed, buffers }) {
  if (changed.some((file) => file in require.cache)) return { restart: true }; // a rule of the project's own
  // Plugins remember other files, and learn of a change only when that file is linted.
  const stale = [...changed, ...buffered];
  if ((typed || resolvesImports) && stale.some((file) => !seen.has(file) || !existsSync(file))) return { restart: true };
  for (const file of files) await noteSettings(eslint, file);
  const unsaved = Object.keys(buffers);
  if ((typed || resolvesImports) && unsaved.some((file) => buffers[file] === null || !existsSync(file))) return { noBuffers: true };
  if (typed) {
    buffered = unsaved;
    const fresh = [...new Set([...stale, ...unsaved])].filter((file) => existsSync(file));
    const isOnlyFile = files.length === 1 && fresh.length === 1 && files[0] === fresh[0];
    for (const file of isOnlyFile ? [] : fresh) await lint(eslint, file, buffers);
  }
  const findings = [];
  for (const file of files) findings.push(...(await lint(eslint, file, buffers)));
  return { findings };
}

async function main() {
  const reply = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr); // configs and plugins print
  /** @type {ESLint | undefined} */
  let eslint;
  for await (const line of createInterface({ input: process.stdin })) {
    try {
      eslint ??= await load();
      reply(JSON.stringify(await answer(eslint, JSON.parse(line))) + "\n");
    } catch (error) {
      reply(JSON.stringify({ error: String(error) }) + "\n");
    }
  }
}

main();
