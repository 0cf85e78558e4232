// Finds the words that come up most often.
const { readPersons, publish, wordsOf } = require('../core');

function topWords(words, limit) {
  const counts = new Map();
  for (const word of words) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  return ranked.slice(0, limit).map(([word, count]) => ({ word, count }));
}

publish('trend-scanner', topWords(readPersons().flatMap(wordsOf), 5));
