// Node loads this first wherever Vitest is installed. Vitest expects its packages to be
// writable and inside the project. In the sandbox they are read-only, and may be links.
"use strict";

const path = require("node:path");

// `vitest --typecheck` has tsc keep its state in Vitest's own package. It goes to the temporary folder instead.
const state = process.argv.indexOf("--tsBuildInfoFile") + 1;
if (state > 0 && process.argv[state]?.includes("/node_modules/vitest/")) {
  process.argv[state] = `${process.env.TMPDIR}/${process.pid}.tsbuildinfo`;
}

// For a test with a DOM, Vite loads a setup file only from the project or from its own client folder, and only a
// config file can add to those. So where it resolves that folder, it is given the node_modules around it.
if (/\/vitest(\.mjs)?$/.test(process.argv[1] ?? "")) {
  const { resolve } = path;
  path.resolve = (...parts) => {
    const isClient = parts.length === 2 && /^\/.*\/node_modules\/[^/]*vite\/dist\/client$/.test(parts[1]);
    return isClient ? parts[1].replace(/(\/node_modules)\/.*/, "$1") : resolve(...parts);
  };
}
