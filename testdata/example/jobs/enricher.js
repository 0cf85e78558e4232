// Adds search keywords to each person.
const { readPersons, publish, wordsOf } = require('../core');

function enrich(person) {
  const keywords = [...new Set(wordsOf(person))].sort();
  return { ...person, keywords };
}

publish('enricher', readPersons().map(enrich));
