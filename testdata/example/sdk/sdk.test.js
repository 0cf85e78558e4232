const assert = require('node:assert');
const http = require('node:http');
const { samplePerson, wrongValue, differences, listen, test } = require('../test/contract');

test('the client matches the API', async function* () {
  const fields = require('../api/swagger.json').components.schemas.Person.properties;
  const person = samplePerson(fields);
  const { listPersons, createPerson } = require('./client');
  // This server answers as the document says, whatever the routes do today.
  const url = await listen(http.createServer((request, response) => {
    if (request.method === 'POST') request.pipe(response);
    else response.end(JSON.stringify([person]));
  }));

  const [listed = {}] = await listPersons(url);
  const lost = [...differences('listPersons', listed, person)];
  yield* lost;
  if (lost.length > 0) return;
  yield* differences('createPerson', await createPerson(url, person), person);

  for (const [field, { type }] of Object.entries(fields)) {
    const wrong = { ...person, [field]: wrongValue(type) };
    await assert.rejects(createPerson(url, wrong), `createPerson must refuse ${field} when it is not a ${type}`);
  }
});
