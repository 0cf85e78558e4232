// `vitest --typecheck` has tsc keep its state inside Vitest's own package, which is read-only
// in the sandbox. Node loads this before tsc, and the state goes to the temporary folder.
"use strict";

const file = process.argv.indexOf("--tsBuildInfoFile") + 1;
if (file > 0 && process.argv[file]?.includes("/node_modules/vitest/")) {
  process.argv[file] = `${process.env.TMPDIR}/${process.pid}.tsbuildinfo`;
}
