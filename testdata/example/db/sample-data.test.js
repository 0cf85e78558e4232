const { samplePerson, strays, test } = require('../test/contract');

test('the sample records match the schema', function* () {
  const sample = samplePerson(require('./schema.json').fields);
  const records = require('./sample-data.json');
  if (records.length < 3) yield `expected 3 or more sample records, got ${records.length}`;

  for (const [index, record] of records.entries()) {
    const where = `record ${index + 1}`;
    for (const [field, value] of Object.entries(sample)) {
      if (typeof record[field] !== typeof value) {
        yield `${where} needs ${field} as a ${typeof value}, got ${JSON.stringify(record[field])}`;
      }
    }
    yield* strays(where, Object.keys(record), sample);
  }
});
