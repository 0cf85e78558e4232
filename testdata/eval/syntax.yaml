# Every third case is held out of tuning. Add new ones at the end, three at a time.
- name: one-example-bracket
  project: example
  file: jobs/enricher.js
  break: [{from: '(person))]', to: '(person)]'}]

- name: two-cookie-far-apart
  project: cookie
  file: index.js
  committed: true
  break: [{line: 108, from: return, to: retrun}, {line: 306, from: ')'}]

- name: three-semver-far-apart
  project: semver
  file: classes/semver.js
  break: [{line: 37, from: ')'}, {line: 135, from: ' =', to: ' :='}, {line: 277, from: ','}]

- name: one-commander-bracket
  project: commander
  file: lib/help.js
  break: [{line: 78, from: ')'}]

- name: three-mustache-far-apart
  project: mustache
  file: mustache.js
  committed: true
  break: [{line: 17, from: function, to: functoin}, {line: 409, from: "'.'", to: "'."}, {line: 637, from: ';', to: ','}]

- name: one-bytes-comma
  project: bytes
  file: index.js
  committed: true
  break: [{line: 30, from: ','}]

- name: one-ms-keyword
  project: ms
  file: index.js
  committed: true
  break: [{line: 113, from: function, to: fucntion}]

- name: two-eventemitter-lost-braces
  project: eventemitter3
  file: index.js
  break: [{line: 61, drop: 1}, {line: 211, drop: 1}]

- name: two-minimist-far-apart
  project: minimist
  file: index.js
  committed: true
  break: [{line: 6, from: '||', to: '|||'}, {line: 127, from: function, to: 'function =>'}]

- name: two-shop-python
  project: shop
  file: report.py
  committed: true
  break: [{from: 'def takings(order):', to: def takings(order)}, {from: 'print(city, cents)', to: 'print(city, cents'}]
  verify: assert.match(sh('python3 report.py'), /Testville 1002/);

- name: one-example-quote
  project: example
  file: db/sample-data.json
  break: [{from: 'Two",', to: 'Two,'}]

- name: one-picomatch-operator
  project: picomatch
  file: lib/scan.js
  break: [{line: 367, from: '!==', to: '=!='}]

- name: two-content-type-brace-and-quote
  project: content-type
  file: index.js
  committed: true
  break: [{line: 75, drop: 1}, {line: 126, from: "')", to: ')'}]

- name: one-range-parser-lost-brace
  project: range-parser
  file: index.js
  committed: true
  break: [{line: 63, drop: 1}]

- name: two-example-close-together
  project: example
  file: jobs/trend-scanner.js
  committed: true
  break: [{from: word of words, to: word off words}, {from: '(a, b) =>', to: '(a, b) ->'}]
