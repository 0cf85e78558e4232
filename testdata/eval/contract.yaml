# Every third case is held out of tuning. Add new ones at the end, three at a time.
- name: add-example-api
  project: example
  file: api/routes/persons.js
  consumes: db/schema.json
  goal: The routes accept and return every field of the Person contract, with its type, and no other field.
  break: [{from: '"active": {', to: "\"age\": {\n      \"type\": \"number\"\n    },\n    \"active\": {"}]
  fix: [{from: "  active: 'boolean',", to: "  age: 'number',\n  active: 'boolean',"}]
  verify: sh('node api/api.test.js');
  hidden: "eq(require('./api/routes/persons').list({ all: () => [{}] }).body, [{ name: null, email: null, age: null, active: null }]);"

- name: remove-example-data
  project: example
  file: db/sample-data.json
  consumes: db/schema.json
  goal: Every sample record has each field of the Person contract, with a value of its type, and no other field.
  break: [{from: "    \"email\": {\n      \"type\": \"string\"\n    },\n"}]
  fix:
    - {from: ' "email": "one@example.com",'}
    - {from: ' "email": "two@example.com",'}
    - {from: ' "email": "three@example.org",'}
  verify: sh('node db/sample-data.test.js');
  hidden: eq(require('./db/sample-data.json').map((person) => person.active), [true, false, true]);

- name: rename-example-sdk
  project: example
  file: sdk/client.js
  consumes: api/swagger.json
  goal: The client sends and returns every property of Person, checked against its type, and no other property.
  break: [{from: '"email"', to: '"contact"'}]
  fix: [{from: "email: checked(json, 'email'", to: "contact: checked(json, 'contact'"}]
  verify: sh('node sdk/sdk.test.js');
  hidden: "await assert.rejects(require('./sdk/client').createPerson('', { contact: 1 }), /contact/);"

- name: retype-example-ui
  project: example
  file: ui/table.mjs
  consumes: api/swagger.json
  goal: The table has one column for each property of Person, with its type, and no other column.
  break: [{from: '"boolean"', to: '"number"'}]
  fix: [{from: "type: 'boolean' }", to: "type: 'number' }"}]
  verify: sh('node ui/ui.test.mjs');
  hidden: "assert.match((await import('./ui/table.mjs')).renderTable([{ active: 0 }]), /class=\"number\">0</);"

- name: nest-shop-address
  project: shop
  file: orders.js
  goal: Orders are read in the shape that the contract gives.
  contract: '{"Order": {"id": "number", "status": "string", "city": "string", "postcode": "string", "currency": "string"}}'
  break: [{from: '"city": "string", "postcode": "string"', to: '"address": {"city": "string", "postcode": "string"}'}]
  fix:
    - {from: '!order.city', to: '!order.address?.city'}
    - {from: '!order.postcode', to: '!order.address?.postcode'}
    - {from: '${order.postcode} ${order.city}', to: '${order.address.postcode} ${order.address.city}'}
  verify: "eq(shop.validate({ status: 'paid', address: { city: 'A', postcode: 'B' } }), []);"
  hidden: |
    assert.match(shop.slip({ ...orders[0], address: { city: 'A', postcode: 'B' } }), /\nB A\n/);
    eq(shop.validate({ status: 'paid', address: { city: 'A' } }), ['no postcode']);

- name: enum-shop-status
  project: shop
  file: orders.js
  goal: Every status is valid and has a label. An order is open until it is shipped or refunded.
  contract: '{"Order": {"status": {"enum": ["placed", "paid", "shipped"]}}}'
  break: [{from: '"shipped"', to: '"shipped", "refunded"'}]
  fix:
    - {from: "way',", to: "way',\n  refunded: 'Refunded',"}
    - {from: "!== 'shipped'", to: "!== 'shipped' && order.status !== 'refunded'"}
  verify: "eq(shop.validate({ ...orders[0], status: 'refunded' }), []);"
  hidden: "eq([shop.isOpen({ status: 'refunded' }), shop.validate({ ...orders[0], status: 'lost' }).length], [false, 1]);"

- name: add-bytes-unit
  project: bytes
  file: index.js
  goal: Each unit of the contract, which gives its power of 1024, is both parsed and chosen when formatting.
  contract: '{"units": {"b": 0, "kb": 1, "mb": 2, "gb": 3, "tb": 4, "pb": 5}}'
  break: [{from: '"pb": 5', to: '"pb": 5, "eb": 6'}]
  fix:
    - {line: 34, add: '  eb: 1024 ** 6,'}
    - {line: 37, from: '|pb', to: '|pb|eb'}
    - {line: 97, from: if, to: "if (mag >= map.eb) {\n      unit = 'EB';\n    } else if"}
  verify: eq(bytes('1eb'), 2 ** 60);
  hidden: eq(bytes(2 ** 61), '2EB');

- name: rename-cookie-option
  project: cookie
  file: index.js
  goal: serialize takes the options of the contract, and no others. What it writes does not change.
  contract: '{"options": {"maxAge": "number", "domain": "string", "path": "string", "expires": "Date", "secure": "boolean"}}'
  break: [{from: maxAge, to: lifetime}]
  fix:
    - {line: 205, from: maxAge, to: lifetime}
    - {line: 206, from: opt.maxAge, to: opt.lifetime}
    - {line: 209, from: maxAge, to: lifetime}
  verify: "eq(cookie.serialize('a', 'b', { lifetime: 5.5 }), 'a=b; Max-Age=5');"
  hidden: "eq(cookie.serialize('a', 'b', { maxAge: 5 }), 'a=b');"

- name: remove-cookie-option
  project: cookie
  file: index.js
  goal: serialize ignores an option that the contract has dropped.
  contract: '{"options": {"httpOnly": "boolean", "secure": "boolean", "partitioned": "boolean", "priority": "string"}}'
  break: [{from: ' "partitioned": "boolean",'}]
  fix: [{line: 249, drop: 4}]
  verify: "eq(cookie.serialize('a', 'b', { partitioned: true }), 'a=b');"

- name: rename-commander-codes
  project: commander
  file: lib/command.js
  goal: Each error has the code that the contract gives it.
  contract: '{"codes": {"unknownOption": "commander.unknownOption", "excessArguments": "commander.excessArguments", "version": "commander.version"}}'
  break: [{from: commander.unknownOption, to: commander.badOption}]
  fix: [{line: 2010, from: unknownOption, to: badOption}]
  verify: eq(codeOf('--other'), 'commander.badOption');
  hidden: eq(codeOf('a', '-z'), 'commander.badOption');

- name: retype-semver-build
  project: semver
  file: classes/semver.js
  goal: A SemVer has the properties of the contract, with their types. Ordering and raw do not change.
  contract: '{"SemVer": {"major": {"type": "number"}, "prerelease": {"type": "array"}, "build": {"type": "array"}}}'
  break: [{from: '"build": {"type": "array"}', to: '"build": {"type": "string"}'}]
  fix:
    - {line: 75, from: "? m[5].split('.') : []", to: "|| ''"}
    - {line: 159, from: '[i]', to: ".split('.').filter(Boolean)[i]"}
    - {line: 160, from: '[i]', to: ".split('.').filter(Boolean)[i]"}
    - {line: 296, from: ".join('.')"}
  verify: eq(semver.parse('1.2.3+a.b').build, 'a.b');
  hidden: eq(semver.parse('1.2.3').build, '');

- name: nest-picomatch-negation
  project: picomatch
  file: lib/scan.js
  goal: scan returns its state in the shape that the contract gives.
  contract: '{"State": {"base": "string", "glob": "string", "isGlobstar": "boolean", "negated": "boolean", "negatedExtglob": "boolean"}}'
  break: [{from: '"negated": "boolean", "negatedExtglob": "boolean"', to: '"negation": {"negated": "boolean", "negatedExtglob": "boolean"}'}]
  fix:
    - {line: 338, drop: 1}
    - {line: 339, from: negatedExtglob, to: 'negation: { negated, negatedExtglob }'}
  verify: eq(scan('!a').negation?.negated, true);
  hidden: "eq([scan('!(a)').negation, 'negated' in scan('a')], [{ negated: false, negatedExtglob: true }, false]);"

- name: enum-cookie-priority
  project: cookie
  file: index.js
  goal: serialize accepts each priority of the contract, and writes it with a capital.
  contract: '{"options": {"priority": {"enum": ["low", "medium", "high"]}}}'
  break: [{from: '"high"', to: '"high", "critical"'}]
  fix: [{line: 266, add: "      case 'critical':\n        str += '; Priority=Critical'\n        break"}]
  verify: "eq(cookie.serialize('a', 'b', { priority: 'critical' }), 'a=b; Priority=Critical');"

- name: rename-content-type-parameters
  project: content-type
  file: index.js
  goal: parse returns, and format takes, an object with the properties of the contract.
  contract: '{"ContentType": {"type": "string", "parameters": "object"}}'
  break: [{from: parameters, to: params}]
  fix:
    - {line: 70, from: .parameters, to: .params}
    - {line: 158, from: .parameters, to: .params}
    - {line: 223, from: .parameters, to: .params}
  verify: eq(type.parse('a/b; c=d').params?.c, 'd');
  hidden: "eq(type.format({ type: 'a/b', params: { c: 'd' } }), 'a/b; c=d');"

- name: retype-eventemitter-names
  project: eventemitter3
  file: index.js
  goal: Each method returns the type that the contract gives it.
  contract: '{"methods": {"eventNames": {"returns": "Array"}, "listeners": {"returns": "Array"}, "listenerCount": {"returns": "number"}}}'
  break: [{from: '"listeners": {"returns": "Array"}', to: '"listeners": {"returns": "Set"}'}]
  fix:
    - {line: 133, from: '[]', to: new Set()}
    - {line: 134, from: '[handlers.fn]', to: 'new Set([handlers.fn])'}
    - {line: 140, from: ee, to: new Set(ee)}
  verify: eq(new Emitter().on('e', eq).listeners('e'), new Set([eq]));
  hidden: eq([new Emitter().listeners('e'), new Emitter().on('e', eq).on('e', sh).listeners('e')], [new Set(), new Set([eq, sh])]);
