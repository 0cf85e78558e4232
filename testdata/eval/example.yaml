# The example's sixteen steps: the four changes of scripts/field.js, each in four nodes, with the nodes' own settings.
- &data
  name: step-add-data
  project: example-stack
  file: db/sample-data.json
  consumes: db/schema.json
  contractPath: [fields]
  goal: Every sample record has each field of the Person contract, with a value of its type, and no other field.
  verify: sh('node db/sample-data.test.js');
  hidden: eq(require('./db/sample-data.json').map((p) => [p.name, p.email ?? p.contact]), [['Sample One', 'one@example.com'], ['Sample Two', 'two@example.com'], ['Sample Three', 'three@example.org']]);
  break: [{line: 12, from: '}', to: '}, "age": {"type": "number"}'}]
  fix: [{line: 2, from: " }", to: ', "age": 1 }'}, {line: 3, from: " }", to: ', "age": 2 }'}, {line: 4, from: " }", to: ', "age": 3 }'}]

- &api
  name: step-add-api
  project: example-stack
  file: api/routes/persons.js
  consumes: db/schema.json
  contractPath: [fields]
  goal: The routes accept and return every field of the Person contract, with its type, and no other field.
  verify: sh('node api/api.test.js');
  break: [{line: 12, from: '}', to: '}, "age": {"type": "number"}'}]
  fix: [{line: 5, add: "  age: 'number',"}]

- &ui
  name: step-add-ui
  project: example-stack
  file: ui/table.mjs
  consumes: api/swagger.json
  contractPath: [components, schemas, Person]
  goal: The table has one column for each property of Person, with its type, and no other column.
  verify: sh('node ui/ui.test.mjs');
  break: [{line: 73, from: '}', to: '}, "age": {"type": "number", "nullable": true}'}]
  fix: [{line: 5, add: "  { field: 'age', label: 'Age', type: 'number' },"}]

- &sdk
  name: step-add-sdk
  project: example-stack
  file: sdk/client.js
  consumes: api/swagger.json
  contractPath: [components, schemas, Person]
  goal: The client sends and returns every property of Person, checked against its type, and no other property.
  verify: sh('node sdk/sdk.test.js');
  break: [{line: 73, from: '}', to: '}, "age": {"type": "number", "nullable": true}'}]
  fix: [{line: 7, add: "    age: checked(json, 'age', 'number'),"}]

- name: step-rename-data
  <<: *data
  break: [{from: email, to: contact}]
  fix: [{from: email, to: contact}, {from: email, to: contact}, {from: email, to: contact}]

- name: step-rename-api
  <<: *api
  break: [{from: email, to: contact}]
  fix: [{from: email, to: contact}]

- name: step-rename-ui
  <<: *ui
  break: [{from: email, to: contact}]
  fix: [{from: email, to: contact}, {from: Email, to: Contact}]

- name: step-rename-sdk
  <<: *sdk
  break: [{from: email, to: contact}]
  fix: [{from: email, to: contact}, {from: email, to: contact}]

- name: step-remove-data
  <<: *data
  break: [{line: 9, from: ','}, {line: 10, drop: 3}]
  fix: [{from: ', "active": true'}, {from: ', "active": false'}, {from: ', "active": true'}]

- name: step-remove-api
  <<: *api
  break: [{line: 9, from: ','}, {line: 10, drop: 3}]
  fix: [{line: 5, drop: 1}]

- name: step-remove-ui
  <<: *ui
  break: [{line: 69, from: ','}, {line: 70, drop: 4}]
  fix: [{line: 5, drop: 1}]

- name: step-remove-sdk
  <<: *sdk
  break: [{line: 69, from: ','}, {line: 70, drop: 4}]
  fix: [{line: 7, drop: 1}]

- name: step-retype-data
  <<: *data
  break: [{from: boolean, to: string}]
  fix: [{line: 2, from: 'true', to: '"true"'}, {line: 3, from: 'false', to: '"false"'}, {line: 4, from: 'true', to: '"true"'}]

- name: step-retype-api
  <<: *api
  break: [{from: boolean, to: string}]
  fix: [{from: boolean, to: string}]

- name: step-retype-ui
  <<: *ui
  break: [{from: boolean, to: string}]
  fix: [{from: boolean, to: string}]

- name: step-retype-sdk
  <<: *sdk
  break: [{from: boolean, to: string}]
  fix: [{from: boolean, to: string}]
