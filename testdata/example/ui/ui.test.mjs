import fs from 'node:fs';
import { samplePerson, strays, test } from '../test/contract.js';

test('the table matches the API', async function* () {
  const swagger = JSON.parse(fs.readFileSync(new URL('../api/swagger.json', import.meta.url), 'utf8'));
  const fields = swagger.components.schemas.Person.properties;
  const person = samplePerson(fields);
  const { renderTable } = await import('./table.mjs');
  const cells = [...renderTable([person]).matchAll(/<td data-field="(?<field>.*?)" class="(?<type>.*?)">(?<text>.*?)<\/td>/g)]
    .map((match) => match.groups);

  for (const [field, { type }] of Object.entries(fields)) {
    const own = cells.filter((cell) => cell.field === field);
    const text = type === 'boolean' ? 'yes' : String(person[field]);
    if (own.length !== 1) yield `the table needs one column for ${field}, and has ${own.length}`;
    else if (own[0].type !== type) yield `the column for ${field} needs the type ${type}, and has ${own[0].type}`;
    else if (own[0].text !== text) yield `the column for ${field} must show "${text}", and shows "${own[0].text}"`;
  }
  yield* strays('the table', cells.map((cell) => cell.field), fields);
});
