// A queue kept as one file for each item, oldest first by name.
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { varFolder, readJson, writeJson } = require('./core');

function waiting() {
  const folder = varFolder('queue');
  return fs.readdirSync(folder).sort().map((name) => path.join(folder, name));
}

function push(item) {
  writeJson(path.join(varFolder('queue'), `${Date.now()}-${randomUUID()}.json`), item);
}

// drain handles the oldest items. One whose handler throws stays in the queue.
function drain(limit, handle) {
  for (const file of waiting().slice(0, limit)) {
    handle(readJson(file));
    fs.rmSync(file);
  }
}

module.exports = { waiting, push, drain };
