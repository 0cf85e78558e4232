// Calls a node's producer: a function in a CommonJS or ES module, perhaps async.
"use strict";

/** @returns {Promise<void>} */
async function produce() {
  const { MECHANIC_MODULE: file = "", MECHANIC_EXPORT: name = "", MECHANIC_PRODUCES: produces = "" } = process.env;
  const loaded = await import(require("node:url").pathToFileURL(file).href);
  // Node cannot always see a CommonJS module's exports by name.
  const owner = name in loaded ? loaded : loaded.default;
  if (typeof owner?.[name] !== "function") {
    throw new TypeError(`${file} exports no function called ${name}`);
  }
  const written = () => require("node:fs").statSync(produces, { throwIfNoEntry: false })?.ctimeMs;
  const before = written();
  const result = await owner[name]();
  if (result && typeof result === "object" && written() === before) {
    throw new Error(`${name} returned a value and did not write ${produces}, as a producer must`);
  }
}

// A promise that never settles must not look like success.
process.exitCode = 1;
produce().then(
  () => {
    process.exitCode = 0;
    // Writes in flight may finish, but a server or a timer that the module started may not hold the step up.
    setTimeout(() => process.exit(), 2000).unref();
  },
  (/** @type {unknown} */ error) => {
    console.error(error);
    process.exit(1);
  },
);
