const { samplePerson, wrongValue, differences, listen, test } = require('../test/contract');
const { createServer } = require('./server');

test('the routes match the schema', async function* () {
  const { fields } = require('../db/schema.json');
  const person = samplePerson(fields);
  // With no sample records, which may not have caught up with the schema yet.
  const url = `${await listen(createServer(() => []))}/persons`;
  const post = (body) => fetch(url, { method: 'POST', body: JSON.stringify(body) });

  const created = await post(person);
  const answer = await created.json();
  if (created.status !== 201) {
    yield `POST /persons must accept ${JSON.stringify(person)}, and answered ${created.status}: ${answer.error}`;
    return;
  }
  const lost = [...differences('POST /persons', answer, person)];
  yield* lost;
  if (lost.length > 0) return;

  const [listed = {}] = await (await fetch(url)).json();
  yield* differences('GET /persons', listed, person);

  for (const [field, { type, required }] of Object.entries(fields)) {
    const { status } = await post({ ...person, [field]: wrongValue(type) });
    if (status !== 400) yield `POST /persons must refuse ${field} when it is not a ${type}: expected 400, got ${status}`;
    if (required && (await post({ ...person, [field]: null })).status !== 400) yield `POST /persons must answer 400 when ${field} is missing`;
  }
});
