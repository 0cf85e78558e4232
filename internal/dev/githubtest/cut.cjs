// Prints GitHub's description with only some paths, and what they refer to. The
// whole of it takes seconds to load in Go.
const [file, ...paths] = process.argv.slice(1);
const whole = JSON.parse(require("node:fs").readFileSync(file, "utf8"));

/** @type {Record<string, Record<string, unknown>>} */
const components = {};

/**
 * @param {unknown} value
 * @returns {unknown} a copy without examples, with what it refers to put in components
 */
function take(value) {
  return JSON.parse(JSON.stringify(value), (key, item) => {
    if (key === "$ref" && !item.includes("/examples/")) {
      const [, , kind, name] = item.split("/");
      const taken = (components[kind] ??= {});
      if (!(name in taken)) {
        taken[name] = null;
        taken[name] = take(whole.components[kind][name]);
      }
    }
    return key === "examples" || key === "example" ? undefined : item;
  });
}

const cut = take(Object.fromEntries(paths.map((path) => [path, whole.paths[path]])));
process.stdout.write(JSON.stringify({ openapi: whole.openapi, info: whole.info, paths: cut, components }));
