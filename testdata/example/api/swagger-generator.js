// Writes the API's OpenAPI document from its routes. The same routes give the same bytes.
const fs = require('node:fs');
const path = require('node:path');
const { FIELDS } = require('./routes/persons');

function generateSwagger() {
  const person = { $ref: '#/components/schemas/Person' };
  const content = (schema) => ({ 'application/json': { schema } });
  const properties = Object.fromEntries(Object.entries(FIELDS).map(([field, type]) => [field, { type, nullable: true }]));
  const document = {
    openapi: '3.0.3',
    info: { title: 'People', version: '1.0.0' },
    paths: {
      '/persons': {
        get: {
          operationId: 'listPersons',
          responses: { 200: { description: 'Every person', content: content({ type: 'array', items: person }) } },
        },
        post: {
          operationId: 'createPerson',
          requestBody: { required: true, content: content(person) },
          responses: {
            201: { description: 'The new person', content: content(person) },
            400: { description: 'A field has the wrong type' },
          },
        },
      },
    },
    components: { schemas: { Person: { type: 'object', properties } } },
  };
  fs.writeFileSync(path.join(__dirname, 'swagger.json'), `${JSON.stringify(document, null, 2)}\n`);
}

if (require.main === module) generateSwagger();

module.exports = { generateSwagger };
