import { Buffer } from "node:buffer";
import process from "node:process";
import { startBrowser } from "./browser.mjs";
import { replaceGlobals } from "./globals.mjs";
import { loadReact } from "./react.mjs";
import { Search } from "./search.mjs";
import { unseen } from "./show.mjs";

/** @import { Job, Result } from "./job.mjs" */

/** Compares the two versions in a job, and prints the result as JSON. @param {Job} job */
export async function main(job) {
  /** @type {Result} */
  let result;
  try {
    if (job.page) await startBrowser(job, job.page);
    if (job.page && (job.react || job.imports.includes("mechanic:react:"))) loadReact(job.page.file, job.page.tools);
    replaceGlobals();
    for (const name of job.newFields) unseen.add(name);
    result = await new Search(job).run();
  } catch (error) {
    result = { verdict: "cannot run", reason: error instanceof Error ? error.message : String(error) };
  }
  const labelled = /‹[^›]*›(?=[[{A-Za-z])/g;
  // Object labels are shown only if nothing else differs.
  if (result.before?.replace(labelled, "") !== result.after?.replace(labelled, "")) {
    result.before = result.before?.replace(labelled, "");
    result.after = result.after?.replace(labelled, "");
  }
  process.stdout.write(Buffer.from(JSON.stringify(result)), () => process.exit(0));
}
