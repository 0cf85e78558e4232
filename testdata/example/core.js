// What the API and the jobs share. Whatever they write goes under var/, or VAR_DIR.
const fs = require('node:fs');
const path = require('node:path');

const root = __dirname;

function varFolder(name) {
  const folder = path.join(process.env.VAR_DIR ?? path.join(root, 'var'), name);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

function readJson(file) {
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

// writeJson renames the file into place, so that no reader sees half of it.
function writeJson(file, value) {
  const draft = path.join(varFolder('tmp'), `${process.pid}.json`);
  fs.writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`);
  fs.renameSync(draft, file);
}

function readPersons() {
  return readJson(path.join(root, 'db/sample-data.json'));
}

function publish(job, result) {
  writeJson(path.join(varFolder('out'), `${job}.json`), result);
}

// wordsOf is every word in a record's text, whatever its fields are called.
function wordsOf(record) {
  const text = Object.values(record).filter((value) => typeof value === 'string').join(' ');
  return text.toLowerCase().match(/[a-z]+/g) ?? [];
}

module.exports = { root, varFolder, readJson, writeJson, readPersons, publish, wordsOf };
