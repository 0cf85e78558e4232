# Contract changes in published code, for tuning the rules.
- name: rename-set-cookie-option
  project: set-cookie-parser
  file: lib/set-cookie.js
  goal: The parser takes the options of the contract, with their defaults, and knows no others.
  contract: |
    {
      "title": "ParseOptions",
      "type": "object",
      "properties": {
        "decodeValues": {"type": "boolean", "default": true},
        "map": {"type": "boolean", "default": false},
        "silent": {"type": "boolean", "default": false}
      }
    }
  break: [{from: '"decodeValues"', to: '"decode"'}]
  fix:
    - {line: 4, from: 'decodeValues', to: 'decode'}
    - {line: 26, from: 'decodeValues', to: 'decode'}
    - {line: 31, from: 'decodeValues', to: 'decode'}
  verify: |
    eq(parseString('a=b%20c', { decode: false }).value, 'b%20c');
  hidden: |
    eq([parse('a=%20', { decode: false })[0].value, parse('a=%20', { decodeValues: false })[0].value], ['%20', ' ']);
    let advice; console.error = (text) => { advice = text; }; parseString('a=%E0');
    assert.match(advice, /options\.decode\b/);

- name: add-set-cookie-option
  project: set-cookie-parser
  file: lib/set-cookie.js
  goal: The parser takes the options of the contract, with their defaults, and does what each describes.
  contract: |
    {
      "title": "ParseOptions",
      "type": "object",
      "properties": {
        "decodeValues": {"type": "boolean", "default": true},
        "map": {"type": "boolean", "default": false},
        "silent": {"type": "boolean", "default": false}
      }
    }
  break: [{from: '    "map"', to: "    \"lowerCaseNames\": {\"type\": \"boolean\", \"default\": false, \"description\": \"Turn each cookie's name to lower case\"},\n    \"map\""}]
  fix:
    - {line: 4, add: '  lowerCaseNames: false,'}
    - {line: 37, from: 'name: name,', to: 'name: options.lowerCaseNames ? name.toLowerCase() : name,'}
  verify: |
    eq(parseString('ID=1', { lowerCaseNames: true }).name, 'id');
  hidden: |
    eq(parse('ID=X', { lowerCaseNames: true, map: true }), { id: { name: 'id', value: 'X' } });
    eq([parseString('ID=X').name, parse('ID=X', {})[0].name], ['ID', 'ID']);

- name: retype-set-cookie-expires
  project: set-cookie-parser
  file: lib/set-cookie.js
  goal: A parsed cookie has the fields of the contract, with their types. A time that is a number counts milliseconds since 1970.
  contract: |
    {
      "name": "string",
      "value": "string",
      "expires": "date",
      "maxAge": "number",
      "secure": "boolean",
      "httpOnly": "boolean",
      "sameSite": "string",
      "partitioned": "boolean"
    }
  break: [{from: '"date"', to: '"number"'}]
  fix: [{line: 46, from: 'new Date', to: 'Date.parse'}]
  verify: eq(typeof parseString('a=1; Expires=Thu, 01 Jan 1970 00:00:01 GMT').expires, 'number');
  hidden: eq([parse('a=1; expires=Fri, 02 Jan 1970 00:00:00 GMT')[0].expires, 'expires' in parseString('a=1')], [864e5, false]);

- name: add-mediaquery-unit
  project: css-mediaquery
  file: index.js
  goal: Lengths in every unit of the contract are converted to pixels, as CSS defines them. A q is a quarter of a millimetre.
  contract: |
    {"title": "LengthUnit", "enum": ["em", "rem", "px", "cm", "mm", "in", "pt", "pc"]}
  break: [{from: '"mm", ', to: '"mm", "q", '}]
  fix:
    - {line: 17, from: 'RE_LENGTH_UNIT     = /(em|rem|px|cm|mm|in|pt|pc)?$/,', to: 'RE_LENGTH_UNIT     = /(em|rem|px|cm|mm|q|in|pt|pc)?$/,'}
    - {line: 151, add: '        case ''q''  : return value * 96 / 2.54 / 40;'}
  verify: |
    eq(match('(max-width: 40q)', { width: 39 }), false);
  hidden: |
    eq([377.9, 378].map((width) => match('(min-width: 400q)', { width })), [false, true]);
    eq(wide('1pc', 6), true);

- name: remove-mediaquery-unit
  project: css-mediaquery
  file: index.js
  goal: The code knows the length units of the contract and no others. A length in any other unit counts as pixels.
  contract: |
    {"title": "LengthUnit", "enum": ["em", "rem", "px", "cm", "mm", "in", "pt", "pc"]}
  break: [{from: ', "pc"'}]
  fix:
    - {line: 17, from: '|pc)', to: ')'}
    - {line: 154, drop: 1}
  verify: eq(wide('3pc', 3), true);
  hidden: assert.doesNotMatch(require('node:fs').readFileSync('index.js', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, ''), /\bpc\b/);

- name: rename-mediaquery-field
  project: css-mediaquery
  file: index.js
  goal: parse returns queries with the fields of the contract and no others, and match reads them.
  contract: |
    {
      "name": "Query",
      "fields": [
        {"name": "inverse", "type": "boolean"},
        {"name": "type", "type": "string"},
        {"name": "expressions", "type": "array"}
      ]
    }
  break: [{from: '"inverse"', to: '"negated"'}]
  fix:
    - {line: 22, from: 'var inverse = query.inverse;', to: 'var inverse = query.negated;'}
    - {line: 97, from: 'inverse', to: 'negated'}
  verify: eq(parse('not print')[0].negated, true);
  hidden: |
    eq(parse('screen'), [{ negated: false, type: 'screen', expressions: [] }]);

- name: rename-retry-option
  project: retry
  file: lib/retry.js
  goal: timeouts takes the options of the contract, with their defaults, and knows no others.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "Backoff": {"type": "object", "properties": {
        "retries": {"type": "integer", "default": 10},
        "factor": {"type": "number", "default": 2},
        "minTimeout": {"type": "integer", "default": 1000},
        "maxTimeout": {"type": "integer"},
        "randomize": {"type": "boolean", "default": false}
      }}
    }}}
  contractPath: [components, schemas, Backoff]
  break: [{from: '"minTimeout"', to: '"initialTimeout"'}]
  fix:
    - {line: 20, from: 'minTimeout', to: 'initialTimeout'}
    - {line: 28, from: 'minTimeout', to: 'initialTimeout'}
    - {line: 29, from: 'minTimeout', to: 'initialTimeout'}
    - {line: 54, from: 'minTimeout', to: 'initialTimeout'}
  verify: |
    eq(retry.timeouts({ retries: 2, initialTimeout: 5 }), [5, 10]);
  hidden: |
    eq(retry.timeouts({ retries: 1, minTimeout: 5 }), [1000]);
    assert.throws(() => retry.timeouts({ initialTimeout: 9000, maxTimeout: 8000 }), /initialTimeout/);

- name: remove-retry-option
  project: retry
  file: lib/retry.js
  goal: timeouts takes the options of the contract, with their defaults, and knows no others.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "Backoff": {"type": "object", "properties": {
        "retries": {"type": "integer", "default": 10},
        "factor": {"type": "number", "default": 2},
        "minTimeout": {"type": "integer", "default": 1000},
        "maxTimeout": {"type": "integer"},
        "randomize": {"type": "boolean", "default": false}
      }}
    }}}
  contractPath: [components, schemas, Backoff]
  break: [{from: ",\n    \"randomize\": {\"type\": \"boolean\", \"default\": false}"}]
  fix:
    - {line: 20, add: '    maxTimeout: Infinity'}
    - {line: 21, drop: 2}
    - {line: 49, add: '  var timeout = Math.round(Math.max(opts.minTimeout, 1) * Math.pow(opts.factor, attempt));'}
    - {line: 50, drop: 5}
  verify: |
    eq(retry.timeouts({ retries: 3, randomize: true }), [1000, 2000, 4000]);
  hidden: assert.doesNotMatch(require('node:fs').readFileSync('lib/retry.js', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, ''), /randomize/);

- name: add-retry-option
  project: retry
  file: lib/retry.js
  goal: timeouts takes the options of the contract, with their defaults, and does what each describes.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "Backoff": {"type": "object", "properties": {
        "retries": {"type": "integer", "default": 10},
        "factor": {"type": "number", "default": 2},
        "minTimeout": {"type": "integer", "default": 1000},
        "maxTimeout": {"type": "integer"},
        "randomize": {"type": "boolean", "default": false}
      }}
    }}}
  contractPath: [components, schemas, Backoff]
  break: [{from: '    "minTimeout"', to: "    \"padding\": {\"type\": \"integer\", \"default\": 0, \"description\": \"Added to each timeout, before maxTimeout caps it\"},\n    \"minTimeout\""}]
  fix:
    - {line: 19, add: '    padding: 0,'}
    - {line: 55, from: 'timeout = Math.min(timeout, opts.maxTimeout);', to: 'timeout = Math.min(timeout + (opts.padding || 0), opts.maxTimeout);'}
  verify: |
    eq(retry.timeouts({ retries: 2, padding: 5 }), [1005, 2005]);
  hidden: |
    eq(retry.timeouts({ retries: 3, padding: 5, maxTimeout: 2002 }), [1005, 2002, 2002]);

- name: add-pg-declaration
  project: pg-connection-string
  file: index.d.ts
  goal: ConnectionOptions declares every field of the contract, with its type. A new field is optional and never null.
  contract: |
    {
      "host": "string",
      "password": "string",
      "user": "string",
      "port": "string",
      "database": "string",
      "client_encoding": "string",
      "ssl": "boolean | string",
      "application_name": "string",
      "fallback_application_name": "string",
      "options": "string"
    }
  break: [{from: '  "options"', to: "  \"connect_timeout\": \"string\",\n  \"options\""}]
  fix: [{line: 13, add: '  connect_timeout?: string'}]
  verify: assert.match(Object.keys(declared()).join(), /connect_timeout/);
  hidden: eq(declared()['connect_timeout?'], 'string');

- name: retype-pg-port
  project: pg-connection-string
  file: index.js
  goal: parse returns the fields of the contract, with their types. A port that is not given may be empty in any way.
  contract: |
    {
      "host": "string",
      "password": "string",
      "user": "string",
      "port": "string",
      "database": "string",
      "client_encoding": "string",
      "ssl": "boolean | string",
      "application_name": "string",
      "fallback_application_name": "string",
      "options": "string"
    }
  break: [{from: '"port": "string"', to: '"port": "number"'}]
  fix:
    - {line: 43, add: '    if (config.port) config.port = Number(config.port)'}
    - {line: 58, add: '  config.port = config.port ? Number(config.port) : null'}
  verify: eq(parse('postgres://db.example:5432/app').port, 5432);
  hidden: |
    eq(parse('postgres://db.example:1/app?port=6432').port, 6432);
    assert(!parse('postgres://db.example/app').port);

- name: rename-pg-database
  project: pg-connection-string
  file: index.js
  goal: parse returns its fields under the names of the contract, for every form of connection string.
  contract: |
    {
      "host": "string",
      "password": "string",
      "user": "string",
      "port": "string",
      "database": "string",
      "client_encoding": "string",
      "ssl": "boolean | string",
      "application_name": "string",
      "fallback_application_name": "string",
      "options": "string"
    }
  break: [{from: '"database"', to: '"dbname"'}]
  fix:
    - {line: 12, from: 'database', to: 'dbname'}
    - {line: 43, from: 'database', to: 'dbname'}
    - {line: 61, from: 'database', to: 'dbname'}
  verify: eq(parse('postgres://db.example/app').dbname, 'app');
  hidden: eq(['/run/x d', 'socket:/run/x?db=d', 'postgres://h'].map((text) => [parse(text).dbname, 'database' in parse(text)]), [['d', false], ['d', false], [null, false]]);

- name: add-statuses-code
  project: statuses
  file: codes.json
  goal: The table has each informational status of the contract, with its message.
  contract: |
    {"informational": [
      {"code": 100, "message": "Continue"},
      {"code": 101, "message": "Switching Protocols"},
      {"code": 102, "message": "Processing"},
      {"code": 103, "message": "Early Hints"}
    ]}
  contractPath: [informational]
  break: [{from: '"Early Hints"}', to: "\"Early Hints\"},\n  {\"code\": 104, \"message\": \"Upload Resumption Supported\"}"}]
  fix: [{line: 5, add: '  "104": "Upload Resumption Supported",'}]
  verify: assert(status.codes.includes(104));
  hidden: eq([status(104), status('upload resumption supported')], ['Upload Resumption Supported', 104]);

- name: remove-statuses-redirect
  project: statuses
  file: index.js
  goal: status.redirect holds the codes of the contract and no others.
  contract: |
    {"title": "Redirect", "enum": [300, 301, 302, 303, 305, 307, 308]}
  break: [{from: '305, '}]
  fix: [{line: 39, drop: 1}]
  verify: assert(!status.redirect[305]);
  hidden: eq(Object.keys(status.redirect), ['300', '301', '302', '303', '307', '308']);

- name: add-loglevel-level
  project: loglevel
  file: lib/loglevel.js
  goal: A logger has a method and a level for each name in the contract and for no other. Levels count from 0 in that order, and SILENT follows them.
  contract: |
    {"levels": ["trace", "debug", "info", "warn", "error"]}
  contractPath: [levels]
  break: [{from: '"error"', to: '"error", "fatal"'}]
  fix:
    - {line: 30, add: "        \"error\",\n        \"fatal\""}
    - {line: 31, drop: 1}
    - {line: 246, from: 'SILENT": 5', to: 'FATAL": 5, "SILENT": 6'}
  verify: eq(heard('error'), ['error', 'fatal']);
  hidden: |
    eq(log.levels, { TRACE: 0, DEBUG: 1, INFO: 2, WARN: 3, ERROR: 4, FATAL: 5, SILENT: 6 });
    eq(heard('fatal'), ['fatal']);

- name: remove-loglevel-level
  project: loglevel
  file: lib/loglevel.js
  goal: A logger has a method and a level for each name in the contract and for no other. Levels count from 0 in that order, and SILENT follows them.
  contract: |
    {"levels": ["trace", "debug", "info", "warn", "error"]}
  contractPath: [levels]
  break: [{from: '"trace", '}]
  fix:
    - {line: 22, drop: 3}
    - {line: 27, drop: 1}
    - {line: 54, drop: 13}
    - {line: 76, drop: 2}
    - {line: 245, from: 'TRACE": 0, "DEBUG": 1, "INFO": 2, "WARN": 3', to: 'DEBUG": 0, "INFO": 1, "WARN": 2'}
    - {line: 246, from: '4, "SILENT": 5', to: '3, "SILENT": 4'}
    - {line: 284, from: 'TRACE', to: 'DEBUG'}
  verify: eq([log.trace, log.levels.TRACE], [undefined, undefined]);
  hidden: |
    eq(log.levels, { DEBUG: 0, INFO: 1, WARN: 2, ERROR: 3, SILENT: 4 });
    const all = log.getLogger('all'); all.enableAll();
    eq(all.getLevel(), 0);

- name: add-dj-scheme
  project: dj-database-url
  file: dj_database_url/__init__.py
  goal: parse accepts every URL scheme of the contract. A scheme for MariaDB uses the MySQL backend, with no special options.
  contract: |
    {
      "type": "string",
      "enum": [
        "postgres", "postgresql", "pgsql", "postgis", "mysql", "mysql2", "mysqlgis", "mysql-connector", "mssql",
        "mssqlms", "spatialite", "sqlite", "oracle", "oraclegis", "redshift", "cockroach", "timescale", "timescalegis"
      ]
    }
  break: [{from: '"mysql2", ', to: '"mysql2", "mariadb", '}]
  fix: [{line: 16, add: '    "mariadb": "django.db.backends.mysql",'}]
  verify: eq(py("parse('mariadb://db.example/app')").NAME, 'app');
  hidden: eq(py("parse('mariadb://db.example/app')").ENGINE, 'django.db.backends.mysql');

- name: remove-dj-setting
  project: dj-database-url
  file: dj_database_url/__init__.py
  goal: parse and config return the settings of the contract. A setting that leaves it also leaves DBConfig and their arguments.
  contract: |
    {
      "title": "Database",
      "type": "object",
      "properties": {
        "ENGINE": {"type": "string"},
        "NAME": {"type": "string"},
        "USER": {"type": "string"},
        "PASSWORD": {"type": "string"},
        "HOST": {"type": "string"},
        "PORT": {"type": ["integer", "string"]},
        "CONN_MAX_AGE": {"type": "integer"},
        "CONN_HEALTH_CHECKS": {"type": "boolean"},
        "DISABLE_SERVER_SIDE_CURSORS": {"type": "boolean"},
        "OPTIONS": {"type": "object"},
        "TEST": {"type": "object"}
      }
    }
  break: [{from: "    \"DISABLE_SERVER_SIDE_CURSORS\": {\"type\": \"boolean\"},\n"}]
  fix:
    - {line: 53, drop: 1}
    - {line: 71, drop: 1}
    - {line: 89, drop: 1}
    - {line: 102, drop: 1}
    - {line: 167, drop: 1}
  verify: assert(!('DISABLE_SERVER_SIDE_CURSORS' in py('parse(URL)')));
  hidden: assert.doesNotMatch(py('[*inspect.signature(parse).parameters, *inspect.signature(config).parameters, *DBConfig.__annotations__]').join(), /cursors/i);

- name: retype-dj-port
  project: dj-database-url
  file: dj_database_url/__init__.py
  goal: parse returns the settings of the contract with their types, and DBConfig declares them so.
  contract: |
    {
      "title": "Database",
      "type": "object",
      "properties": {
        "ENGINE": {"type": "string"},
        "NAME": {"type": "string"},
        "USER": {"type": "string"},
        "PASSWORD": {"type": "string"},
        "HOST": {"type": "string"},
        "PORT": {"type": ["integer", "string"]},
        "CONN_MAX_AGE": {"type": "integer"},
        "CONN_HEALTH_CHECKS": {"type": "boolean"},
        "DISABLE_SERVER_SIDE_CURSORS": {"type": "boolean"},
        "OPTIONS": {"type": "object"},
        "TEST": {"type": "object"}
      }
    }
  break: [{from: '["integer", "string"]', to: '"string"'}]
  fix:
    - {line: 4, from: 'Optional, Union', to: 'Optional'}
    - {line: 59, from: 'Union[str, int]', to: 'str'}
    - {line: 149, add: '    port = str(spliturl.port or "")'}
    - {line: 150, drop: 6}
  verify: eq(py('parse(URL)').PORT, '5432');
  hidden: eq(py("[parse('mysql://h/d')['PORT'], DBConfig.__annotations__['PORT'] is str]"), ['', true]);

- name: add-dj-argument
  project: dj-database-url
  file: dj_database_url/__init__.py
  goal: parse and config both take the arguments of the contract, in its order. One with a setting is always returned under that key.
  contract: |
    {
      "description": "What follows the URL. In-memory SQLite takes none of it",
      "arguments": [
        {"name": "engine", "type": "str", "default": null},
        {"name": "conn_max_age", "type": "int", "default": 0, "setting": "CONN_MAX_AGE"},
        {"name": "conn_health_checks", "type": "bool", "default": false, "setting": "CONN_HEALTH_CHECKS"},
        {"name": "disable_server_side_cursors", "type": "bool", "default": false, "setting": "DISABLE_SERVER_SIDE_CURSORS"},
        {"name": "ssl_require", "type": "bool", "default": false},
        {"name": "test_options", "type": "dict", "default": null}
      ]
    }
  contractPath: [arguments]
  break: [{from: '"dict", "default": null}', to: "\"dict\", \"default\": null},\n    {\"name\": \"atomic_requests\", \"type\": \"bool\", \"default\": false, \"setting\": \"ATOMIC_REQUESTS\"}"}]
  fix:
    - {line: 73, add: '    atomic_requests: bool = False,'}
    - {line: 91, add: '            atomic_requests,'}
    - {line: 104, add: '    atomic_requests: bool = False,'}
    - {line: 167, add: '            "ATOMIC_REQUESTS": atomic_requests,'}
  verify: eq(py('parse(URL, atomic_requests=True)').ATOMIC_REQUESTS, true);
  hidden: eq(py('[config(default=URL, atomic_requests=True), config(default=URL), parse(URL, None, 0, False, False, False, None, True)]').map((db) => db.ATOMIC_REQUESTS), [true, false, true]);

- name: rename-queue-column
  project: persist-queue
  file: persistqueue/sqlackqueue.py
  goal: Every ack queue has the columns of the contract. The rows of queue() and get(raw=True) name them as it does, apart from the id.
  contract: |
    {
      "name": "ack_queue",
      "columns": [
        {"name": "_id", "type": "INTEGER"},
        {"name": "data", "type": "BLOB"},
        {"name": "timestamp", "type": "FLOAT"},
        {"name": "status", "type": "INTEGER"}
      ]
    }
  break: [{from: '"timestamp"', to: '"created_at"'}]
  fix:
    - {line: 35, from: 'timestamp', to: 'created_at'}
    - {line: 39, from: 'timestamp', to: 'created_at'}
    - {line: 44, from: 'timestamp', to: 'created_at'}
    - {line: 48, from: 'timestamp', to: 'created_at'}
    - {line: 56, from: 'timestamp', to: 'created_at'}
    - {line: 179, from: 'timestamp', to: 'created_at'}
    - {line: 324, from: 'timestamp', to: 'created_at'}
    - {line: 358, from: 'timestamp', to: 'created_at'}
    - {line: 369, from: 'timestamp', to: 'created_at'}
  verify: eq(py('columns(q)').created_at, 'FLOAT');
  hidden: |
    for (const [table, row, raw] of py('[[sorted(columns(k)), sorted(k.queue()[0]), sorted(k.get(block=False, raw=True))] for k in map(filled, KINDS)]'))
      eq([table, row, raw], [['_id', 'created_at', 'data', 'status'], ['created_at', 'data', 'id', 'status'], ['created_at', 'data', 'pqid']]);
    assert.doesNotMatch(py('q._SQL_SELECT_ID + q._SQL_SELECT_WHERE'), /timestamp/);

- name: add-queue-column
  project: persist-queue
  file: persistqueue/sqlackqueue.py
  goal: Every ack queue has the columns of the contract, with their defaults, and the rows of queue() hold them all.
  contract: |
    {
      "name": "ack_queue",
      "columns": [
        {"name": "_id", "type": "INTEGER"},
        {"name": "data", "type": "BLOB"},
        {"name": "timestamp", "type": "FLOAT"},
        {"name": "status", "type": "INTEGER"}
      ]
    }
  break: [{from: '"status", "type": "INTEGER"}', to: "\"status\", \"type\": \"INTEGER\"},\n    {\"name\": \"priority\", \"type\": \"INTEGER\", \"default\": 0}"}]
  fix:
    - {line: 35, from: '''data BLOB, timestamp FLOAT, status INTEGER)''', to: '''data BLOB, timestamp FLOAT, status INTEGER, priority INTEGER DEFAULT 0)'''}
    - {line: 325, add: '                ''priority'': row[4],'}
    - {line: 369, from: 'UNIQUE', to: 'priority INTEGER DEFAULT 0, UNIQUE'}
  verify: eq(py('columns(q)').priority, 'INTEGER');
  hidden: eq(py("[[columns(k)['priority'], k.queue()[0]['priority'], k.queue()[0]['timestamp'] > 1e9] for k in map(filled, KINDS)]"), Array(3).fill(['INTEGER', 0, true]));

- name: rename-dict-column
  project: persist-queue
  file: persistqueue/pdict.py
  goal: PDict's table has the columns of the contract.
  contract: |
    {
      "key": "TEXT",
      "data": "BLOB"
    }
  break: [{from: '"data"', to: '"value"'}]
  fix:
    - {line: 13, from: 'data', to: 'value'}
    - {line: 14, from: 'data', to: 'value'}
    - {line: 15, from: 'data', to: 'value'}
    - {line: 17, from: 'data', to: 'value'}
  verify: |
    eq(py('columns(d)'), { key: 'TEXT', value: 'BLOB' });
  hidden: eq(py("[d.__setitem__('k', 1), d.__setitem__('k', 2), d['k']]")[2], 2);

- name: rename-schedule-field
  project: schedule
  file: schedule/__init__.py
  goal: A Job keeps its state in attributes that are named as in the contract.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "Job": {"type": "object", "properties": {
        "interval": {"type": "integer"},
        "latest": {"type": "integer"},
        "unit": {"type": "string"},
        "at_time": {"type": "string", "format": "time"},
        "at_time_zone": {"type": "string"},
        "last_run": {"type": "string", "format": "date-time"},
        "next_run": {"type": "string", "format": "date-time"},
        "start_day": {"type": "string"},
        "cancel_after": {"type": "string", "format": "date-time"},
        "tags": {"type": "array"}
      }}
    }}}
  contractPath: [components, schemas, Job]
  break: [{from: '"cancel_after"', to: '"deadline"'}]
  fix:
    - {line: 252, from: 'cancel_after', to: 'deadline'}
    - {line: 606, from: 'cancel_after', to: 'deadline'}
    - {line: 608, from: 'cancel_after', to: 'deadline'}
    - {line: 610, from: 'cancel_after', to: 'deadline'}
    - {line: 632, from: 'cancel_after', to: 'deadline'}
    - {line: 638, from: 'cancel_after', to: 'deadline'}
    - {line: 820, from: 'cancel_after is not None and when > self.cancel_after', to: 'deadline is not None and when > self.deadline'}
  verify: eq(py("job.until('2999-01-01').deadline.year"), 2999);
  hidden: |
    eq(py("[job.deadline, hasattr(job, 'cancel_after')]"), [null, false]);
    eq(py('[every().day.until(t).deadline > datetime.datetime.now() for t in (datetime.datetime(2999, 1, 1), datetime.timedelta(days=1), datetime.time.max)]'), [true, true, true]);
    eq(py("[setattr(job, 'deadline', datetime.datetime(2000, 1, 1)), job.run() is CancelJob]")[1], true);

- name: add-schedule-field
  project: schedule
  file: schedule/__init__.py
  goal: A Job has an attribute for each field of the contract, and keeps it up to date.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "Job": {"type": "object", "properties": {
        "interval": {"type": "integer"},
        "latest": {"type": "integer"},
        "unit": {"type": "string"},
        "at_time": {"type": "string", "format": "time"},
        "at_time_zone": {"type": "string"},
        "last_run": {"type": "string", "format": "date-time"},
        "next_run": {"type": "string", "format": "date-time"},
        "start_day": {"type": "string"},
        "cancel_after": {"type": "string", "format": "date-time"},
        "tags": {"type": "array"}
      }}
    }}}
  contractPath: [components, schemas, Job]
  break: [{from: '    "next_run"', to: "    \"run_count\": {\"type\": \"integer\", \"default\": 0, \"description\": \"How many times the function has run\"},\n    \"next_run\""}]
  fix:
    - {line: 242, add: "\n        # number of runs so far\n        self.run_count: int = 0"}
    - {line: 692, add: '        self.run_count += 1'}
  verify: eq(py('[job.run_count, job.run(), job.run_count]'), [0, 1, 1]);
  hidden: eq(py("[job.run(), run_all(), setattr(job, 'cancel_after', datetime.datetime(2000, 1, 1)), job.run() is CancelJob, job.run_count]").slice(3), [true, 2]);

- name: remove-schedule-field
  project: schedule
  file: schedule/__init__.py
  goal: A Job keeps no state for a field that has left the contract, and has no method that only set it.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "Job": {"type": "object", "properties": {
        "interval": {"type": "integer"},
        "latest": {"type": "integer"},
        "unit": {"type": "string"},
        "at_time": {"type": "string", "format": "time"},
        "at_time_zone": {"type": "string"},
        "last_run": {"type": "string", "format": "date-time"},
        "next_run": {"type": "string", "format": "date-time"},
        "start_day": {"type": "string"},
        "cancel_after": {"type": "string", "format": "date-time"},
        "tags": {"type": "array"}
      }}
    }}}
  contractPath: [components, schemas, Job]
  break: [{from: "    \"latest\": {\"type\": \"integer\"},\n"}]
  fix:
    - {line: 45, drop: 1}
    - {line: 229, drop: 1}
    - {line: 313, drop: 1}
    - {line: 319, drop: 1}
    - {line: 561, drop: 15}
    - {line: 708, add: '        interval = self.interval'}
    - {line: 709, drop: 6}
  verify: eq(py("hasattr(job, 'latest')"), false);
  hidden: eq(py("[hasattr(job, 'to'), repr(job).startswith('Every 5 minutes do len')]"), [false, true]);

- name: remove-csv-option
  project: go-csv
  file: reader.go
  goal: The exported fields of Reader are those of the contract.
  contract: |
    {
      "Comma": "rune",
      "Comment": "rune",
      "FieldsPerRecord": "int",
      "LazyQuotes": "bool",
      "TrimLeadingSpace": "bool",
      "ReuseRecord": "bool",
      "TrailingComma": "bool"
    }
  break: [{from: ",\n  \"TrailingComma\": \"bool\""}]
  fix: [{line: 147, drop: 3}]
  verify: assert(!fields('Reader').includes('TrailingComma bool'));
  hidden: eq(fields('Reader'), ['Comma int32', 'Comment int32', 'FieldsPerRecord int', 'LazyQuotes bool', 'ReuseRecord bool', 'TrimLeadingSpace bool']);

- name: add-csv-option
  project: go-csv
  file: writer.go
  goal: Writer has an exported field for each option of the contract, and does what it describes.
  contract: |
    {
      "title": "Writer",
      "type": "object",
      "properties": {
        "Comma": {"type": "string", "description": "The field delimiter"},
        "UseCRLF": {"type": "boolean", "description": "End lines with CR LF"}
      }
    }
  break: [{from: 'CR LF"}', to: "CR LF\"},\n    \"QuoteAll\": {\"type\": \"boolean\", \"description\": \"Quote every field, even an empty one\"}"}]
  fix:
    - {line: 32, add: "\tComma    rune // Field delimiter (set to ',' by NewWriter)\n\tUseCRLF  bool // True to use \\r\\n as the line terminator\n\tQuoteAll bool // True to quote every field\n\tw        *bufio.Writer"}
    - {line: 33, drop: 3}
    - {line: 64, from: 'fieldNeedsQuotes', to: 'QuoteAll && !w.fieldNeedsQuotes'}
  verify: eq(go('w := NewWriter(os.Stdout); w.QuoteAll = true; w.WriteAll([][]string{{"a", "b"}})'), '"a","b"');
  hidden: eq(go('w := NewWriter(os.Stdout); w.QuoteAll = true; w.WriteAll([][]string{{"", `a"b`}})'), '"","a""b"');

- name: rename-pem-field
  project: go-pem
  file: pem.go
  goal: Block has the fields of the contract and no others.
  contract: |
    {
      "name": "Block",
      "fields": [
        {"name": "Type", "type": "string"},
        {"name": "Headers", "type": "map[string]string"},
        {"name": "Bytes", "type": "[]byte"}
      ]
    }
  break: [{from: '"Type"', to: '"Label"'}]
  fix:
    - {line: 23, from: 'Type', to: 'Label'}
    - {line: 26, from: 'Type', to: 'Label'}
    - {line: 30, from: 'Type ', to: 'Label'}
    - {line: 131, from: 'Type: ', to: 'Label:'}
    - {line: 269, from: 'Type', to: 'Label'}
    - {line: 316, from: 'Type', to: 'Label'}
  verify: |
    assert.match(go('Encode(os.Stdout, &Block{Label: "NOTE"})'), /BEGIN NOTE/);
  hidden: eq(fields('Block'), ['Bytes []uint8', 'Headers map[string]string', 'Label string']);

- name: add-pem-field
  project: go-pem
  file: pem.go
  goal: Block has the fields of the contract, and each is treated as its doc says.
  contract: |
    {
      "name": "Block",
      "fields": [
        {"name": "Type", "type": "string"},
        {"name": "Headers", "type": "map[string]string"},
        {"name": "Bytes", "type": "[]byte"}
      ]
    }
  break: [{from: '"[]byte"}', to: "\"[]byte\"},\n    {\"name\": \"Comment\", \"type\": \"string\", \"doc\": \"If set, Encode writes it as a line before BEGIN. Decode leaves it empty\"}"}]
  fix:
    - {line: 32, add: "\tComment string            // An optional line that Encode writes before the block."}
    - {line: 265, add: "\tif b.Comment != \"\" {\n\t\tif _, err := io.WriteString(out, b.Comment+\"\\n\"); err != nil {\n\t\t\treturn err\n\t\t}\n\t}"}
  verify: |
    assert.match(go('Encode(os.Stdout, &Block{Type: "NOTE", Comment: "hello"})'), /^hello/);
  hidden: |
    eq(go('text := EncodeToMemory(&Block{Type: "A", Comment: "c"}); b, _ := Decode(text); fmt.Print(string(text), b.Comment)'), 'c\n-----BEGIN A-----\n-----END A-----');
    eq(go('Encode(os.Stdout, &Block{Comment: "c", Headers: map[string]string{"a:": ""}})'), '');

- name: add-token-operator
  project: go-token
  file: token.go
  goal: Each delimiter of the contract is a Token constant that prints as its text and counts as an operator.
  contract: |
    {
      "delimiters": {
        "LPAREN": "(",
        "LBRACK": "[",
        "LBRACE": "{",
        "COMMA": ",",
        "PERIOD": ".",
        "RPAREN": ")",
        "RBRACK": "]",
        "RBRACE": "}",
        "SEMICOLON": ";",
        "COLON": ":"
      }
    }
  contractPath: [delimiters]
  break: [{from: '"COLON": ":"', to: "\"COLON\": \":\",\n    \"QUESTION\": \"?\""}]
  fix:
    - {line: 92, add: "\tQUESTION  // ?"}
    - {line: 201, add: "\tQUESTION:  \"?\","}
  verify: eq(go('fmt.Println(QUESTION)'), '?');
  hidden: eq(go('fmt.Println(QUESTION.IsOperator(), QUESTION.IsKeyword(), QUESTION.IsLiteral(), QUESTION.Precedence())'), 'true false false 0');

- name: retype-token-offset
  project: go-token
  file: position.go
  goal: Position has the fields of the contract, with their types. No signature changes.
  contract: |
    {
      "Filename": "string",
      "Offset": "int",
      "Line": "int",
      "Column": "int"
    }
  break: [{from: '"Offset": "int"', to: '"Offset": "int64"'}]
  fix:
    - {line: 28, from: 'int  ', to: 'int64'}
    - {line: 385, from: 'offset', to: 'int64(offset)'}
  verify: assert(fields('Position').includes('Offset int64'));
  hidden: |
    eq(fields('Position'), ['Column int', 'Filename string', 'Line int', 'Offset int64']);
    eq(go('fmt.Printf("%T", new(File).Offset)'), 'func(token.Pos) int');
