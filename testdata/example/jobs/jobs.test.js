// Runs every job once, in a folder of its own. A job that crashes fails with its own trace.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { readJson, readPersons } = require('../core');
const { test } = require('../test/contract');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'people-jobs-'));
process.env.VAR_DIR = folder;
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

require('../simulation');
const [content, enriched, trends, scores] = ['content', 'enricher', 'trend-scanner', 'similarity'].map((job) => {
  require(`./${job}`);
  return readJson(path.join(folder, 'out', `${job}.json`));
});

test('every job publishes its result', function* () {
  const { length } = readPersons();
  if (content.length !== 3) yield `content must write 3 profiles, and wrote ${content.length}`;
  if (enriched.filter((person) => person.keywords).length !== length) yield 'enricher must give every person keywords';
  if (!trends.every(({ count }, i) => count >= (trends[i + 1]?.count ?? 1))) yield 'trend-scanner must count words, commonest first';
  if (scores.flat().filter((score) => typeof score === 'number' && score >= 0 && score <= 1).length !== length ** 2) {
    yield 'similarity must score every pair from 0 to 1';
  }
});
