// Scores each pair of persons by the share of their words that they have in common.
const { readPersons, publish, wordsOf } = require('../core');

function score(a, b) {
  const shared = [...new Set(a)].filter((word) => b.includes(word));
  const all = new Set([...a, ...b]);
  return all.size === 0 ? 0 : shared.length / all.size;
}

const words = readPersons().map(wordsOf);
publish('similarity', words.map((a) => words.map((b) => score(a, b))));
