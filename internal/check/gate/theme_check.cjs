#!/usr/bin/env node
// Runs Shopify's theme-check on the current folder, and fails on any error or warning.
// lang/toolchain/shopify.go reads what it prints.
const { createRequire } = require("node:module");
const net = require("node:net");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

// theme-check downloads Shopify's docs unless it is told of a folder. This one has none, so it uses those that it ships with.
process.env.SHOPIFY_TLD_ROOT = __dirname;
// Its checks of an asset's size ask the asset's host, which must not happen with the sandbox off either.
net.Socket.prototype.connect = () => {
  throw new Error("theme-check may contact nothing");
};

/** @typedef {{uri: string, check: string, message: string, severity: number, start: {line: number, character: number}}} Offense */

const fromTools = createRequire(path.join(process.env.MECHANIC_TOOLS ?? "", "package.json"));
const { themeCheckRun, Severity } = fromTools("@shopify/theme-check-node");

/** @param {Offense} o */
function describe(o) {
  const level = o.severity === Severity.ERROR ? "error" : "warning";
  const place = `${fileURLToPath(o.uri)}:${o.start.line + 1}:${o.start.character + 1}`;
  return `${place}: theme-check ${level} ${o.check}: ${o.message.replace(/\s+/g, " ")}`;
}

/** @param {{theme: {uri: string}[], offenses: Offense[]}} run */
function report({ theme, offenses }) {
  if (!theme.some((file) => file.uri.endsWith(".liquid"))) {
    console.log("no verdict: theme-check found no Liquid file; see root and ignore in .theme-check.yml");
    return;
  }
  const found = offenses.filter((o) => o.severity !== Severity.INFO);
  found.sort((a, b) => a.uri.localeCompare(b.uri) || a.start.line - b.start.line);
  console.log([...found.map(describe), `theme-check: ${found.length} offenses in ${theme.length} files`].join("\n"));
  process.exitCode = found.length > 0 ? 1 : 0;
}

/** @param {Error} error */
function giveUp(error) {
  console.error(`error: theme-check could not run: ${error.message}`);
  process.exitCode = 2;
}

themeCheckRun(process.cwd()).then(report, giveUp);
