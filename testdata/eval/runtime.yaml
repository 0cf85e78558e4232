# Every third case is held out of tuning. Add new ones at the end, three at a time.
- name: example-misspelt-name
  project: example
  file: jobs/enricher.js
  break: [{from: wordsOf(person), to: wordOf(person)}]
  crash: node jobs/enricher.js

- name: shop-missing-key
  project: shop
  file: report.py
  break: [{from: 'order.get("discount", 0)', to: 'order["discount"]'}]
  crash: python3 report.py
  verify: assert.match(sh('python3 report.py'), /Testville 1002/);

- name: example-no-such-method
  project: example
  file: jobs/similarity.js
  break: [{from: b.includes, to: b.contains}]
  crash: node jobs/similarity.js

- name: bytes-wrong-group
  project: bytes
  file: index.js
  break: [{line: 162, from: '[4]', to: '[5]'}]
  verify: eq(bytes('2kb'), 2048);

- name: cookie-declared-far-above
  project: cookie
  file: index.js
  break: [{line: 23, from: __toString, to: __tostring}]
  verify: "assert.match(cookie.serialize('a', 'b', { expires: new Date(0) }), /1970/);"

- name: commander-wrong-property
  project: commander
  file: lib/help.js
  break: [{line: 156, from: _aliases, to: _alias}]
  verify: assert.match(tool().addCommand(new Command('list')).helpInformation(), /list/);

- name: semver-wrong-import
  project: semver
  file: classes/semver.js
  break: [{line: 6, from: compareIdentifiers, to: compareIdentifier}]
  verify: eq(semver.gt('1.2.3', '1.2.0'), true);

- name: mustache-never-set
  project: mustache
  file: mustache.js
  break: [{line: 383, from: cache, to: caches}]

- name: eventemitter-never-set
  project: eventemitter3
  file: index.js
  break: [{line: 93, from: _events, to: _event}]

- name: range-parser-lost-guard
  project: range-parser
  file: index.js
  break: [{line: 82, from: 'options && '}]
  verify: eq(range(10, 'bytes=0-4').length, 1);

- name: minimist-lost-default
  project: minimist
  file: index.js
  break: [{line: 24, drop: 1}]
  verify: eq(minimist(['-a']).a, true);

- name: content-type-lost-line
  project: content-type
  file: index.js
  break: [{line: 223, drop: 1}]
  verify: eq(type.parse('a/b; c=d').parameters.c, 'd');

- name: shop-fault-in-the-caller
  project: shop
  file: orders.js
  break: [{from: format(total(order)), to: format(total(order).cents)}]
  verify: assert.match(shop.slip(orders[0]), /Total €5.00/);

- name: picomatch-constant-assigned
  project: picomatch
  file: lib/scan.js
  break: [{line: 351, from: let prevIndex, to: const prevIndex = 0}]
  verify: "eq(scan('a/b/*', { parts: true }).parts, ['a', 'b', '*']);"

- name: shop-unbound-variable
  project: shop
  file: count.sh
  break: [{from: '${1:-paid}', to: $1}]
  crash: bash count.sh
  verify: "eq(sh('bash count.sh'), 'paid: 1\\n');"
