// Runs each job in a process of its own, so that a crash stops no other and a fix
// takes effect at the next run. Failures go to var/log/error.log.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { root, varFolder } = require('./core');

const SECONDS_BETWEEN_RUNS = {
  'simulation.js': 30,
  'jobs/content.js': 5,
  'jobs/enricher.js': 15,
  'jobs/trend-scanner.js': 40,
  'jobs/similarity.js': 90,
};

const errorLog = fs.openSync(path.join(varFolder('log'), 'error.log'), 'a');
const stopping = new AbortController();
const { signal } = stopping;

async function repeat(script, seconds) {
  for (;;) {
    await once(spawn(process.execPath, [path.join(root, script)], { stdio: ['ignore', 'ignore', errorLog], signal }), 'exit');
    await sleep(seconds * 1000, undefined, { signal });
  }
}

process.on('SIGTERM', () => stopping.abort());
for (const [script, seconds] of Object.entries(SECONDS_BETWEEN_RUNS)) {
  repeat(script, seconds).catch((error) => {
    if (!signal.aborted) throw error;
  });
}
