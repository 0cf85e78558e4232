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

- name: add-stackframe-field
  project: stackframe
  file: stackframe.js
  goal: A StackFrame holds the fields of the contract and no others, each with its type and with a getter and a setter named after it.
  contract: |
    {
      "title": "StackFrame",
      "type": "object",
      "properties": {
        "isConstructor": {"type": "boolean"},
        "isEval": {"type": "boolean"},
        "isNative": {"type": "boolean"},
        "isToplevel": {"type": "boolean"},
        "columnNumber": {"type": "number"},
        "lineNumber": {"type": "number"},
        "fileName": {"type": "string"},
        "functionName": {"type": "string"},
        "source": {"type": "string"},
        "args": {"type": "array"},
        "evalOrigin": {"$ref": "#"}
      }
    }
  break: [{from: '    "isEval"', to: "    \"isAsync\": {\"type\": \"boolean\"},\n    \"isEval\""}]
  fix:
    - {line: 29, from: '''isEval''', to: '''isAsync'', ''isEval'''}
  verify: |
    eq(new StackFrame({ isAsync: true }).getIsAsync(), true);
  hidden: |
    const frame = new StackFrame({ isAsync: 1 });
    eq(frame.isAsync, true);
    frame.setIsAsync(0);
    eq([frame.getIsAsync(), new StackFrame({}).getIsAsync()], [false, undefined]);

- name: rename-stackframe-field
  project: stackframe
  file: stackframe.js
  goal: A StackFrame holds the fields of the contract and no others, each with its type and with a getter and a setter named after it.
  contract: |
    {
      "title": "StackFrame",
      "type": "object",
      "properties": {
        "isConstructor": {"type": "boolean"},
        "isEval": {"type": "boolean"},
        "isNative": {"type": "boolean"},
        "isToplevel": {"type": "boolean"},
        "columnNumber": {"type": "number"},
        "lineNumber": {"type": "number"},
        "fileName": {"type": "string"},
        "functionName": {"type": "string"},
        "source": {"type": "string"},
        "args": {"type": "array"},
        "evalOrigin": {"$ref": "#"}
      }
    }
  break: [{from: '"functionName"', to: '"methodName"'}]
  fix:
    - {line: 31, from: 'functionName', to: 'methodName'}
    - {line: 74, from: 'getFunctionName', to: 'getMethodName'}
    - {line: 104, from: 'functionName:', to: 'methodName:'}
  verify: |
    eq(new StackFrame({ methodName: 'f' }).getMethodName(), 'f');
  hidden: |
    eq(String(new StackFrame({ methodName: 'f', fileName: 'x.js', lineNumber: 1, columnNumber: 2 })), 'f (x.js:1:2)');
    eq([StackFrame.fromString('g()@x.js').methodName, Object.keys(new StackFrame({ functionName: 'f' }))], ['g', []]);

- name: remove-stackframe-declaration
  project: stackframe
  file: stackframe.d.ts
  goal: The options and the class declare the fields of the contract and no others. The class declares a getter and a setter for each.
  contract: |
    {
      "title": "StackFrame",
      "type": "object",
      "properties": {
        "isConstructor": {"type": "boolean"},
        "isEval": {"type": "boolean"},
        "isNative": {"type": "boolean"},
        "isToplevel": {"type": "boolean"},
        "columnNumber": {"type": "number"},
        "lineNumber": {"type": "number"},
        "fileName": {"type": "string"},
        "functionName": {"type": "string"},
        "source": {"type": "string"},
        "args": {"type": "array"},
        "evalOrigin": {"$ref": "#"}
      }
    }
  break: [{from: "    \"isToplevel\": {\"type\": \"boolean\"},\n"}]
  fix:
    - {line: 15, drop: 1}
    - {line: 49, drop: 4}
  verify: |
    assert(!declared().includes('isToplevel?:boolean'));
  hidden: |
    assert.doesNotMatch(declared().join(), /toplevel/i);

- name: rename-cookiejar-field
  project: cookiejar
  file: cookiejar.js
  goal: A Cookie has the fields of the contract and no others. The text of a Set-Cookie header stays as it is.
  contract: |
    {
      "name": "string",
      "value": "string",
      "expiration_date": "number",
      "path": "string",
      "explicit_path": "boolean",
      "domain": "string",
      "explicit_domain": "boolean",
      "secure": "boolean",
      "noscript": "boolean"
    }
  break: [{from: '"noscript"', to: '"http_only"'}]
  fix:
    - {line: 31, from: 'noscript', to: 'http_only'}
    - {line: 55, from: 'noscript', to: 'http_only'}
    - {line: 100, from: 'noscript', to: 'http_only'}
    - {line: 141, from: 'noscript', to: 'http_only'}
  verify: |
    eq(Cookie('a=1; HttpOnly').http_only, true);
  hidden: |
    eq([Cookie('a=1').http_only, 'noscript' in Cookie(FULL)], [false, false]);
    assert.match(String(Cookie(FULL)), /; httponly$/);

- name: add-cookiejar-field
  project: cookiejar
  file: cookiejar.js
  goal: A Cookie has the fields of the contract. A new boolean is false by default, and is read from and written to the header as a bare attribute of the same name.
  contract: |
    {
      "name": "string",
      "value": "string",
      "expiration_date": "number",
      "path": "string",
      "explicit_path": "boolean",
      "domain": "string",
      "explicit_domain": "boolean",
      "secure": "boolean",
      "noscript": "boolean"
    }
  break: [{from: '  "noscript"', to: "  \"partitioned\": \"boolean\",\n  \"noscript\""}]
  fix:
    - {line: 30, add: '            this.partitioned = false;'}
    - {line: 54, add: "        if (this.partitioned) {\n            str.push(\"partitioned\");\n        }"}
    - {line: 121, add: "                case \"partitioned\":\n                    this.partitioned = true;\n                    break;"}
  verify: |
    eq(Cookie('a=1; Partitioned').partitioned, true);
  hidden: |
    const cookie = Cookie('a=1; Partitioned');
    eq([cookie.secure, cookie.noscript, Cookie('a=1; Secure').partitioned], [false, false, false]);
    eq(String(cookie).toLowerCase().split('; ').sort(), ['a=1', 'partitioned', 'path=/']);

- name: retype-cookiejar-expiry
  project: cookiejar
  file: cookiejar.js
  goal: A Cookie has the fields of the contract, with their types. A cookie that never expires has null there, if the type allows it.
  contract: |
    {
      "name": "string",
      "value": "string",
      "expiration_date": "number",
      "path": "string",
      "explicit_path": "boolean",
      "domain": "string",
      "explicit_domain": "boolean",
      "secure": "boolean",
      "noscript": "boolean"
    }
  break: [{from: '"number"', to: '"Date | null"'}]
  fix:
    - {line: 25, from: 'Infinity', to: 'null'}
    - {line: 43, from: 'Infinity', to: 'null'}
    - {line: 104, from: 'Number(Date.parse(value))', to: 'new Date(value)'}
    - {line: 105, from: 'Infinity', to: 'null'}
    - {line: 186, from: 'cookie.expiration_date <=', to: 'cookie.expiration_date !== null && cookie.expiration_date <='}
    - {line: 224, from: 'cookie.expiration_date <=', to: 'cookie.expiration_date !== null && cookie.expiration_date <='}
  verify: |
    eq(Cookie(FULL).expiration_date, new Date('2100-01-01T00:00:00Z'));
  hidden: |
    eq([Cookie('a=1').expiration_date, String(Cookie('a=1')), kept('a=1')], [null, 'a=1; path=/', ['1']]);

- name: retype-github-profile-id
  project: passport-github2
  file: lib/profile.js
  goal: parse turns GitHub's user into a profile with the fields of the contract, with their types. A new field comes from the user's field of the same name.
  contract: |
    {"openapi": "3.0.3", "components": {"schemas": {
      "Profile": {"type": "object", "required": ["id", "username"], "properties": {
        "id": {"type": "string"},
        "nodeId": {"type": "string"},
        "displayName": {"type": "string"},
        "username": {"type": "string"},
        "profileUrl": {"type": "string", "format": "uri"},
        "emails": {"type": "array", "items": {"type": "object"}},
        "photos": {"type": "array", "items": {"type": "object"}}
      }}
    }}}
  contractPath: [components, schemas, Profile]
  break: [{from: '"id": {"type": "string"}', to: '"id": {"type": "integer"}'}]
  fix:
    - {line: 14, from: 'String', to: 'Number'}
  verify: |
    eq(parse(USER).id, 7);
  hidden: |
    eq([parse(JSON.stringify({ ...USER, id: 0 })).id, parse(USER).nodeId], [0, 'n7']);

- name: add-github-profile-field
  project: passport-github2
  file: lib/profile.js
  goal: parse turns GitHub's user into a profile with the fields of the contract, with their types. A new field comes from the user's field of the same name.
  contract: |
    {"openapi": "3.0.3", "components": {"schemas": {
      "Profile": {"type": "object", "required": ["id", "username"], "properties": {
        "id": {"type": "string"},
        "nodeId": {"type": "string"},
        "displayName": {"type": "string"},
        "username": {"type": "string"},
        "profileUrl": {"type": "string", "format": "uri"},
        "emails": {"type": "array", "items": {"type": "object"}},
        "photos": {"type": "array", "items": {"type": "object"}}
      }}
    }}}
  contractPath: [components, schemas, Profile]
  break: [{from: '    "emails"', to: "    \"company\": {\"type\": \"string\"},\n    \"emails\""}]
  fix:
    - {line: 18, add: '  profile.company = json.company;'}
  verify: |
    eq(parse(USER).company, 'Example');
  hidden: |
    eq(parse(JSON.stringify({ id: 1, login: 'other', company: 'Other' })).company, 'Other');

- name: rename-audit-severity
  project: npm-audit-report
  file: lib/reporters/install.js
  goal: The summary counts the vulnerabilities of each severity in the contract, and of no other.
  contract: |
    {"title": "ReportedSeverity", "type": "string", "enum": ["low", "moderate", "high", "critical"]}
  break: [{from: '"moderate"', to: '"medium"'}]
  fix:
    - {line: 28, from: 'moderate', to: 'medium'}
  verify: |
    eq(summary({ low: 1, medium: 2 }), '3 vulnerabilities (1 low, 2 medium)');
  hidden: |
    eq(summary({ medium: 1 }), '1 medium severity vulnerability');
    assert.doesNotMatch(summary({ low: 1, moderate: 1, high: 1 }), /moderate/);

- name: add-audit-level
  project: npm-audit-report
  file: lib/exit-code.js
  goal: The exit code knows every audit level of the contract, and ranks them in its order.
  contract: |
    {
      "audit-level": {
        "description": "The lowest severity that fails an audit",
        "enum": ["info", "low", "moderate", "high", "critical", "none"]
      }
    }
  contractPath: [audit-level]
  break: [{from: '"critical", ', to: '"critical", "malware", '}]
  fix:
    - {line: 7, add: '  ''malware'','}
  verify: |
    eq(exitCode(audit({ malware: 1 }), 'high'), 1);
  hidden: |
    eq(['critical', 'malware', 'none'].map((level) => exitCode(audit({ malware: 1 }), level)), [1, 1, 0]);
    eq(exitCode(audit({ critical: 1 }), 'malware'), 0);

- name: add-vitals-navigation-type
  project: web-vitals
  file: src/types/base.ts
  goal: The Metric interface declares the fields of the contract and no others, each with exactly the values that the contract allows.
  contract: |
    {
      "title": "Metric",
      "type": "object",
      "properties": {
        "name": {"enum": ["CLS", "FCP", "FID", "INP", "LCP", "TTFB"]},
        "value": {"type": "number"},
        "rating": {"enum": ["good", "needs-improvement", "poor"]},
        "delta": {"type": "number"},
        "id": {"type": "string"},
        "entries": {"type": "array"},
        "navigationType": {"enum": ["navigate", "reload", "back-forward", "back-forward-cache", "prerender", "restore"]}
      }
    }
  break: [{from: '"restore"]', to: '"restore", "soft-navigation"]'}]
  fix:
    - {line: 83, from: '''restore'';', to: "'restore'\n    | 'soft-navigation';"}
  verify: |
    assert(union('navigationType').includes("'soft-navigation'"));
  hidden: |
    eq([union('navigationType').length, union('LoadState').length], [7, 4]);

- name: remove-vitals-field
  project: web-vitals
  file: src/types/base.ts
  goal: The Metric interface declares the fields of the contract and no others, each with exactly the values that the contract allows.
  contract: |
    {
      "title": "Metric",
      "type": "object",
      "properties": {
        "name": {"enum": ["CLS", "FCP", "FID", "INP", "LCP", "TTFB"]},
        "value": {"type": "number"},
        "rating": {"enum": ["good", "needs-improvement", "poor"]},
        "delta": {"type": "number"},
        "id": {"type": "string"},
        "entries": {"type": "array"},
        "navigationType": {"enum": ["navigate", "reload", "back-forward", "back-forward-cache", "prerender", "restore"]}
      }
    }
  break: [{from: "    \"delta\": {\"type\": \"number\"},\n"}]
  fix:
    - {line: 41, drop: 6}
  verify: |
    assert.doesNotMatch(source, /\bdelta\b/);
  hidden: |
    eq([union('value'), union('id')], [['number'], ['string']]);

- name: add-commit-type
  project: conventional-commit-types
  file: index.json
  goal: The table has an entry for every commit type of the contract. A new one takes its title and description from the contract.
  contract: |
    {"title": "CommitType", "oneOf": [
      {"const": "feat", "title": "Features"},
      {"const": "fix", "title": "Bug Fixes"},
      {"const": "docs", "title": "Documentation"},
      {"const": "style", "title": "Styles"},
      {"const": "refactor", "title": "Code Refactoring"},
      {"const": "perf", "title": "Performance Improvements"},
      {"const": "test", "title": "Tests"},
      {"const": "build", "title": "Builds"},
      {"const": "ci", "title": "Continuous Integrations"},
      {"const": "chore", "title": "Chores"},
      {"const": "revert", "title": "Reverts"}
    ]}
  break: [{from: '  {"const": "chore"', to: "  {\"const\": \"deps\", \"title\": \"Dependencies\", \"description\": \"Updates a dependency\"},\n  {\"const\": \"chore\""}]
  fix:
    - {line: 38, add: "    \"deps\": {\n      \"description\": \"Updates a dependency\",\n      \"title\": \"Dependencies\"\n    },"}
  verify: |
    eq(types.deps?.title, 'Dependencies');
  hidden: |
    eq(types.deps, { description: 'Updates a dependency', title: 'Dependencies' });

- name: remove-commit-type
  project: conventional-commit-types
  file: index.json
  goal: The table has an entry for every commit type of the contract, and for no other.
  contract: |
    {"enum": ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"]}
  break: [{from: '"style", '}]
  fix:
    - {line: 15, drop: 4}
  verify: |
    eq(types.style, undefined);
  hidden: |
    eq(Object.keys(types).length, 10);

- name: remove-duration-field
  project: iso8601-duration
  file: lib/index.js
  goal: parse returns a duration with the fields of the contract and no others, and end and toSeconds read only those.
  contract: |
    {
      "name": "Duration",
      "type": "record",
      "fields": [
        {"name": "years", "type": "int"},
        {"name": "months", "type": "int"},
        {"name": "weeks", "type": "int"},
        {"name": "days", "type": "int"},
        {"name": "hours", "type": "double"},
        {"name": "minutes", "type": "double"},
        {"name": "seconds", "type": "double"}
      ]
    }
  break: [{from: "    {\"name\": \"weeks\", \"type\": \"int\"},\n"}]
  fix:
    - {line: 13, from: '"W)?(").concat(numbers, ', to: ''}
    - {line: 19, drop: 1}
    - {line: 28, drop: 1}
    - {line: 73, drop: 2}
  verify: |
    eq('weeks' in parse('P1Y'), false);
  hidden: |
    eq(parse('P1Y2M4DT5H6M7S'), { years: 1, months: 2, days: 4, hours: 5, minutes: 6, seconds: 7 });
    eq(toSeconds({ weeks: 1, days: 1 }, START), 86400);

- name: rename-duration-field
  project: iso8601-duration
  file: lib/index.js
  goal: parse returns a duration with the fields of the contract and no others, and end and toSeconds read only those.
  contract: |
    {
      "name": "Duration",
      "type": "record",
      "fields": [
        {"name": "years", "type": "int"},
        {"name": "months", "type": "int"},
        {"name": "weeks", "type": "int"},
        {"name": "days", "type": "int"},
        {"name": "hours", "type": "double"},
        {"name": "minutes", "type": "double"},
        {"name": "seconds", "type": "double"}
      ]
    }
  break: [{from: '"seconds"', to: '"secs"'}]
  fix:
    - {line: 23, from: 'seconds', to: 'secs'}
    - {line: 32, from: 'seconds', to: 'secs'}
    - {line: 72, from: 'duration.seconds', to: 'duration.secs'}
  verify: |
    eq(parse('PT5S').secs, 5);
  hidden: |
    eq([toSeconds({ secs: 5 }, START), toSeconds({ minutes: 1 }, START)], [5, 60]);

- name: rename-litequeue-column
  project: litequeue
  file: litequeue.py
  goal: The queue's table and Message have the columns of the contract and no others. Old databases need no migration.
  contract: |
    {
      "table": "Queue",
      "columns": [
        {"name": "data", "type": "text"},
        {"name": "message_id", "type": "text"},
        {"name": "status", "type": "integer"},
        {"name": "in_time", "type": "integer"},
        {"name": "lock_time", "type": "integer", "nullable": true},
        {"name": "done_time", "type": "integer", "nullable": true}
      ]
    }
  break: [{from: '"lock_time"', to: '"locked_at"'}]
  fix:
    - {line: 136, from: 'lock_time', to: 'locked_at'}
    - {line: 219, from: 'lock_time', to: 'locked_at'}
    - {line: 290, from: 'lock_time', to: 'locked_at'}
    - {line: 301, from: 'lock_time', to: 'locked_at'}
    - {line: 311, from: 'lock_time', to: 'locked_at'}
    - {line: 367, from: 'lock_time', to: 'locked_at'}
    - {line: 383, from: 'lock_time', to: 'locked_at'}
    - {line: 457, from: 'lock_time', to: 'locked_at'}
  verify: |
    eq(py('q.pop().locked_at > 0'), true);
  hidden: |
    eq(py(`[a.locked_at, q._pop_transaction().locked_at == q.get(a.message_id).locked_at, 'lock_time' in columns]`), [null, true, false]);

- name: remove-litequeue-column
  project: litequeue
  file: litequeue.py
  goal: The queue's table and Message have the columns of the contract and no others. Old databases need no migration.
  contract: |
    {
      "table": "Queue",
      "columns": [
        {"name": "data", "type": "text"},
        {"name": "message_id", "type": "text"},
        {"name": "status", "type": "integer"},
        {"name": "in_time", "type": "integer"},
        {"name": "lock_time", "type": "integer", "nullable": true},
        {"name": "done_time", "type": "integer", "nullable": true}
      ]
    }
  break: [{from: ",\n    {\"name\": \"done_time\", \"type\": \"integer\", \"nullable\": true}"}]
  fix:
    - {line: 137, drop: 1}
    - {line: 220, drop: 1}
    - {line: 290, from: ', done_time', to: ''}
    - {line: 291, from: ', NULL      )', to: ')'}
    - {line: 302, drop: 1}
    - {line: 384, drop: 1}
    - {line: 409, drop: 2}
    - {line: 413, drop: 2}
    - {line: 419, drop: 1}
    - {line: 422, from: '"now": now, ', to: ''}
    - {line: 436, drop: 1}
    - {line: 439, from: '"now": time_ns(), ', to: ''}
    - {line: 490, drop: 1}
  verify: |
    eq(py(`['done_time' in columns, hasattr(a, 'done_time')]`), [false, false]);
  hidden: |
    eq(py('[q.done(a.message_id), q.get(a.message_id).status][1]'), 2);

- name: add-litequeue-column
  project: litequeue
  file: litequeue.py
  goal: The queue's table and Message have the columns of the contract and no others. Old databases need no migration. A nullable column starts as null, and every message that is read carries what is stored.
  contract: |
    {
      "table": "Queue",
      "columns": [
        {"name": "data", "type": "text"},
        {"name": "message_id", "type": "text"},
        {"name": "status", "type": "integer"},
        {"name": "in_time", "type": "integer"},
        {"name": "lock_time", "type": "integer", "nullable": true},
        {"name": "done_time", "type": "integer", "nullable": true}
      ]
    }
  break: [{from: '"done_time", "type": "integer", "nullable": true}', to: "\"done_time\", \"type\": \"integer\", \"nullable\": true},\n    {\"name\": \"expire_time\", \"type\": \"integer\", \"nullable\": true}"}]
  fix:
    - {line: 137, add: '    expire_time: Optional[int]'}
    - {line: 220, add: '                  , expire_time INTEGER'}
    - {line: 302, add: '            expire_time=None,'}
    - {line: 384, add: '                expire_time=message["expire_time"],'}
  verify: |
    eq(py(`[a.expire_time, 'expire_time' in columns]`), [null, true]);
  hidden: |
    eq(py(`[q.conn.execute('UPDATE Queue SET expire_time = 9').rowcount, q._pop_returning().expire_time, q._pop_transaction().expire_time, q.peek().expire_time]`), [3, 9, 9, 9]);

- name: add-email-scheme
  project: dj-email-url
  file: dj_email_url.py
  goal: Each URL scheme in the contract selects the backend that the contract gives it.
  contract: |
    {
      "smtp": "django.core.mail.backends.smtp.EmailBackend",
      "submission": "django.core.mail.backends.smtp.EmailBackend",
      "submit": "django.core.mail.backends.smtp.EmailBackend",
      "smtps": "django.core.mail.backends.smtp.EmailBackend",
      "console": "django.core.mail.backends.console.EmailBackend",
      "file": "django.core.mail.backends.filebased.EmailBackend",
      "memory": "django.core.mail.backends.locmem.EmailBackend",
      "dummy": "django.core.mail.backends.dummy.EmailBackend"
    }
  break: [{from: '  "console"', to: "  \"ses\": \"django_ses.SESBackend\",\n  \"console\""}]
  fix:
    - {line: 20, add: '    ''ses'': ''django_ses.SESBackend'','}
  verify: |
    eq(py(`parse('ses://')`).EMAIL_BACKEND, 'django_ses.SESBackend');
  hidden: |
    eq(py(`[parse('ses://h')[key] for key in ('EMAIL_HOST', 'EMAIL_PORT', 'EMAIL_USE_TLS')]`), ['h', null, false]);

- name: remove-email-scheme
  project: dj-email-url
  file: dj_email_url.py
  goal: The code knows the URL schemes of the contract, and treats any other as unknown.
  contract: |
    {"title": "Scheme", "type": "string", "enum": ["smtp", "submission", "submit", "smtps", "console", "file", "memory", "dummy"]}
  break: [{from: '"smtps", '}]
  fix:
    - {line: 8, drop: 1}
    - {line: 20, drop: 1}
    - {line: 87, drop: 9}
  verify: |
    eq(py(`parse('smtps://h')`).EMAIL_BACKEND, undefined);
  hidden: |
    eq(py(`parse('smtps://h') == parse('other://h')`), true);

- name: add-email-setting
  project: dj-email-url
  file: dj_email_url.py
  goal: parse gives the settings of the contract. One that names a query argument is taken from it, and a new one is left out when the URL lacks that argument.
  contract: |
    {
      "type": "object",
      "properties": {
        "EMAIL_BACKEND": {"type": "string"},
        "EMAIL_FILE_PATH": {"type": "string"},
        "EMAIL_HOST_USER": {"type": ["string", "null"]},
        "EMAIL_HOST_PASSWORD": {"type": ["string", "null"]},
        "EMAIL_HOST": {"type": ["string", "null"]},
        "EMAIL_PORT": {"type": ["integer", "null"]},
        "EMAIL_USE_SSL": {"type": "boolean", "x-query": "ssl"},
        "EMAIL_USE_TLS": {"type": "boolean", "x-query": "tls"},
        "EMAIL_TIMEOUT": {"type": ["integer", "null"], "x-query": "timeout"},
        "SERVER_EMAIL": {"type": "string", "x-query": "_server_email"},
        "DEFAULT_FROM_EMAIL": {"type": "string", "x-query": "_default_from_email"}
      }
    }
  break: [{from: '    "SERVER_EMAIL"', to: "    \"EMAIL_SUBJECT_PREFIX\": {\"type\": \"string\", \"x-query\": \"_subject_prefix\"},\n    \"SERVER_EMAIL\""}]
  fix:
    - {line: 120, add: "    if '_subject_prefix' in qs:\n        conf['EMAIL_SUBJECT_PREFIX'] = qs['_subject_prefix'][0]"}
  verify: |
    eq(py(`parse('smtp://h?_subject_prefix=app')`).EMAIL_SUBJECT_PREFIX, 'app');
  hidden: |
    const conf = py(`parse('console://?_subject_prefix=a%20b&_server_email=s')`);
    eq([conf.EMAIL_SUBJECT_PREFIX, conf.SERVER_EMAIL, conf.DEFAULT_FROM_EMAIL], ['a b', 's', undefined]);

- name: add-junit-case-field
  project: junit-xml
  file: junit_xml/__init__.py
  goal: TestCase takes and keeps the fields of the contract. A new one is None by default and, when set, is written as an attribute of the same name on the testcase element.
  contract: |
    {"$defs": {"TestCase": {
      "type": "object",
      "required": ["name"],
      "properties": {
        "name": {"type": "string"},
        "classname": {"type": "string"},
        "elapsed_sec": {"type": "number"},
        "stdout": {"type": "string"},
        "stderr": {"type": "string"},
        "assertions": {"type": "integer"},
        "timestamp": {"type": "string"},
        "status": {"type": "string"},
        "category": {"type": "string"},
        "file": {"type": "string"},
        "line": {"type": "integer"},
        "log": {"type": "string"},
        "url": {"type": "string"}
      }
    }}}
  contractPath: [$defs, TestCase]
  break: [{from: '"url": {"type": "string"}', to: "\"url\": {\"type\": \"string\"},\n    \"owner\": {\"type\": \"string\"}"}]
  fix:
    - {line: 195, add: "            if case.owner:\n                test_case_attributes[\"owner\"] = decode(case.owner, encoding)"}
    - {line: 382, add: '        owner=None,'}
    - {line: 394, add: '        self.owner = owner'}
  verify: |
    eq(py(`TestCase('t', owner='core').owner`), 'core');
  hidden: |
    eq(py(`[written(TestCase('t', owner='core'))[1], written(TestCase('t', url='u'))[1]]`), [{ name: 't', owner: 'core' }, { name: 't', url: 'u' }]);

- name: rename-junit-case-field
  project: junit-xml
  file: junit_xml/__init__.py
  goal: TestCase takes and keeps the fields of the contract, under those names. The XML that is written stays as it is.
  contract: |
    {"$defs": {"TestCase": {
      "type": "object",
      "required": ["name"],
      "properties": {
        "name": {"type": "string"},
        "classname": {"type": "string"},
        "elapsed_sec": {"type": "number"},
        "stdout": {"type": "string"},
        "stderr": {"type": "string"},
        "assertions": {"type": "integer"},
        "timestamp": {"type": "string"},
        "status": {"type": "string"},
        "category": {"type": "string"},
        "file": {"type": "string"},
        "line": {"type": "integer"},
        "log": {"type": "string"},
        "url": {"type": "string"}
      }
    }}}
  contractPath: [$defs, TestCase]
  break: [{from: '"stdout"', to: '"output"'}]
  fix:
    - {line: 236, from: 'case.stdout', to: 'case.output'}
    - {line: 238, from: 'case.stdout', to: 'case.output'}
    - {line: 372, from: 'stdout', to: 'output'}
    - {line: 395, from: 'stdout = stdout', to: 'output = output'}
  verify: |
    eq(py(`TestCase('t', output='x').output`), 'x');
  hidden: |
    eq(py(`written(TestCase('t', output='x'))[3]`), [['system-out', {}, 'x', []]]);

- name: retype-sse-retry
  project: sseclient-py
  file: sseclient/__init__.py
  goal: The client yields events with the fields of the contract, with their types. A line whose value does not fit its field's type is ignored.
  contract: |
    {"Event": {"id": "str | None", "event": "str", "data": "str", "retry": "str | None"}}
  contractPath: [Event]
  break: [{from: '"retry": "str', to: '"retry": "int'}]
  fix:
    - {line: 92, add: "                elif field == 'retry':\n                    if value.isdecimal():\n                        event.retry = int(value)"}
  verify: |
    eq(py(`events('retry: 30', 'data: x')[0].retry`), 30);
  hidden: |
    eq(py(`[[e.id, e.retry] for e in events('id: 1', 'retry: soon', 'data: x', '', 'retry: 5', 'retry', 'data: y')]`), [['1', null], [null, 5]]);

- name: rename-sse-field
  project: sseclient-py
  file: sseclient/__init__.py
  goal: An Event takes and keeps the fields of the contract and no others. The stream's own field names are fixed by the SSE standard.
  contract: |
    {"Event": {"id": "str | None", "event": "str", "data": "str", "retry": "str | None"}}
  contractPath: [Event]
  break: [{from: '"event"', to: '"type"'}]
  fix:
    - {line: 71, from: 'event.__dict__', to: '(''id'', ''event'', ''data'', ''retry'')'}
    - {line: 92, add: "                elif field == 'event':\n                    event.type = value"}
    - {line: 105, from: 'event.event = event.event', to: 'event.type = event.type'}
    - {line: 119, from: 'event=', to: 'type='}
    - {line: 121, from: 'event = event', to: 'type = type'}
    - {line: 126, from: 'self.event', to: 'self.type'}
  verify: |
    eq(py(`[Event(type='tick').type, events('data: x')[0].type]`), ['tick', 'message']);
  hidden: |
    eq(py(`[e.type for e in events('event: tick', 'data: x', '', 'type: tock', 'data: y')]`), ['tick', 'message']);

- name: rename-scanner-position-field
  project: go-scanner
  file: scanner.go
  goal: Position has the fields of the contract and no others.
  contract: |
    {
      "name": "Position",
      "fields": [
        {"name": "Filename", "type": "string"},
        {"name": "Offset", "type": "int"},
        {"name": "Line", "type": "int"},
        {"name": "Column", "type": "int"}
      ]
    }
  break: [{from: '"Column"', to: '"Col"'}]
  fix:
    - {line: 32, from: 'Column   int', to: 'Col      int'}
    - {line: 44, from: '.Column', to: '.Col'}
    - {line: 669, from: '.Column', to: '.Col'}
    - {line: 675, from: '.Column', to: '.Col'}
    - {line: 755, from: '.Column', to: '.Col'}
    - {line: 759, from: '.Column', to: '.Col'}
    - {line: 763, from: '.Column', to: '.Col'}
  verify: |
    eq(go('fmt.Println(Position{Line: 1, Col: 2})'), '<input>:1:2');
  hidden: |
    eq(fields('Position'), ['Col int', 'Filename string', 'Line int', 'Offset int']);

- name: add-scanner-position-field
  project: go-scanner
  file: scanner.go
  goal: Position has the fields of the contract. The caller sets its strings on the Scanner, and Pos passes them on. A position prints as it does now.
  contract: |
    {
      "name": "Position",
      "fields": [
        {"name": "Filename", "type": "string"},
        {"name": "Offset", "type": "int"},
        {"name": "Line", "type": "int"},
        {"name": "Column", "type": "int"}
      ]
    }
  break: [{from: '    {"name": "Offset"', to: "    {\"name\": \"Package\", \"type\": \"string\"},\n    {\"name\": \"Offset\""}]
  fix:
    - {line: 29, add: "\tPackage  string // package, if any"}
    - {line: 749, add: "\tpos.Package = s.Package"}
  verify: |
    eq(go('fmt.Println(Position{Package: "p"}.Package)'), 'p');
  hidden: |
    eq(go(`var s Scanner; s.Init(strings.NewReader("a")); s.Filename = "f"; s.Package = "p"; s.Scan()
      fmt.Println(s.Pos().Package, s.Pos()); ${listFields('Position')}`).split('\n').sort(), ['Column int', 'Filename string', 'Line int', 'Offset int', 'Package string', 'p f:1:2']);

- name: add-syslog-facility
  project: go-syslog
  file: syslog.go
  goal: There is a Priority constant for each facility of the contract and for no other. Its value is the code in the contract, shifted left by three bits.
  contract: |
    {"Facility": {
      "LOG_KERN": 0, "LOG_USER": 1, "LOG_MAIL": 2, "LOG_DAEMON": 3, "LOG_AUTH": 4, "LOG_SYSLOG": 5,
      "LOG_LPR": 6, "LOG_NEWS": 7, "LOG_UUCP": 8, "LOG_CRON": 9, "LOG_AUTHPRIV": 10, "LOG_FTP": 11,
      "LOG_LOCAL0": 16, "LOG_LOCAL1": 17, "LOG_LOCAL2": 18, "LOG_LOCAL3": 19,
      "LOG_LOCAL4": 20, "LOG_LOCAL5": 21, "LOG_LOCAL6": 22, "LOG_LOCAL7": 23
    }}
  contractPath: [Facility]
  break: [{from: '"LOG_FTP": 11,', to: '"LOG_FTP": 11, "LOG_NTP": 12,'}]
  fix:
    - {line: 61, from: '_ // unused', to: 'LOG_NTP'}
  verify: |
    eq(go('fmt.Println(LOG_NTP)'), '96');
  hidden: |
    eq(go('fmt.Printf("%T %d %d", LOG_NTP, LOG_UUCP, LOG_LOCAL0)'), 'syslog.Priority 64 128');

- name: remove-syslog-facility
  project: go-syslog
  file: syslog.go
  goal: There is a Priority constant for each facility of the contract and for no other. Its value is the code in the contract, shifted left by three bits.
  contract: |
    {"Facility": {
      "LOG_KERN": 0, "LOG_USER": 1, "LOG_MAIL": 2, "LOG_DAEMON": 3, "LOG_AUTH": 4, "LOG_SYSLOG": 5,
      "LOG_LPR": 6, "LOG_NEWS": 7, "LOG_UUCP": 8, "LOG_CRON": 9, "LOG_AUTHPRIV": 10, "LOG_FTP": 11,
      "LOG_LOCAL0": 16, "LOG_LOCAL1": 17, "LOG_LOCAL2": 18, "LOG_LOCAL3": 19,
      "LOG_LOCAL4": 20, "LOG_LOCAL5": 21, "LOG_LOCAL6": 22, "LOG_LOCAL7": 23
    }}
  contractPath: [Facility]
  break: [{from: '"LOG_UUCP": 8, '}]
  fix:
    - {line: 57, from: 'LOG_UUCP', to: '_ // unused'}
  verify: |
    assert.throws(() => go('fmt.Println(LOG_UUCP)'), (error) => error.stdout.includes('undefined: LOG_UUCP'));
  hidden: |
    eq(go('fmt.Println(LOG_NEWS, LOG_CRON)'), '56 72');

- name: rename-stacktrace-column
  project: stacktrace-parser
  file: dist/stack-trace-parser.cjs.js
  goal: parse returns frames with the fields of the contract and no others, for every kind of stack.
  contract: |
    {
      "title": "StackFrame",
      "type": "object",
      "properties": {
        "file": {"type": ["string", "null"]},
        "methodName": {"type": "string"},
        "arguments": {"type": "array", "items": {"type": "string"}},
        "lineNumber": {"type": ["integer", "null"]},
        "column": {"type": ["integer", "null"]}
      }
    }
  break: [{from: '"column"', to: '"columnNumber"'}]
  fix:
    - {line: 53, from: 'column:', to: 'columnNumber:'}
    - {line: 71, from: 'column:', to: 'columnNumber:'}
    - {line: 100, from: 'column:', to: 'columnNumber:'}
    - {line: 118, from: 'column:', to: 'columnNumber:'}
    - {line: 136, from: 'column:', to: 'columnNumber:'}
  verify: |
    eq(parse(STACK)[0].columnNumber, 2);
  hidden: |
    eq(parse(STACK).map((frame) => frame.columnNumber), [2, null, 4, 6, 8, 10, null, 13, null]);

- name: remove-stacktrace-arguments
  project: stacktrace-parser
  file: dist/stack-trace-parser.cjs.js
  goal: parse returns frames with the fields of the contract and no others, for every kind of stack.
  contract: |
    {
      "title": "StackFrame",
      "type": "object",
      "properties": {
        "file": {"type": ["string", "null"]},
        "methodName": {"type": "string"},
        "arguments": {"type": "array", "items": {"type": "string"}},
        "lineNumber": {"type": ["integer", "null"]},
        "column": {"type": ["integer", "null"]}
      }
    }
  break: [{from: "    \"arguments\": {\"type\": \"array\", \"items\": {\"type\": \"string\"}},\n"}]
  fix:
    - {line: 51, drop: 1}
    - {line: 69, drop: 1}
    - {line: 98, drop: 1}
    - {line: 116, drop: 1}
    - {line: 134, drop: 1}
  verify: |
    assert(!('arguments' in parse(STACK)[0]));
  hidden: |
    eq(parse(STACK).filter((frame) => 'arguments' in frame), []);
    eq(parse(STACK)[1].file, null);

- name: add-stacktrace-declaration
  project: stacktrace-parser
  file: dist/stack-trace-parser.d.ts
  goal: StackFrame declares every field of the contract, with its type. No field is optional.
  contract: |
    {
      "title": "StackFrame",
      "type": "object",
      "properties": {
        "file": {"type": ["string", "null"]},
        "methodName": {"type": "string"},
        "arguments": {"type": "array", "items": {"type": "string"}},
        "lineNumber": {"type": ["integer", "null"]},
        "column": {"type": ["integer", "null"]}
      }
    }
  break: [{from: '    "lineNumber"', to: "    \"typeName\": {\"type\": [\"string\", \"null\"]},\n    \"lineNumber\""}]
  fix:
    - {line: 6, add: '  typeName: string | null;'}
  verify: |
    assert.match(Object.keys(declared()).join(), /typeName/);
  hidden: |
    eq(declared().typeName, 'null|string');

- name: rename-lcov-line-hit
  project: lcov-parse
  file: lib/index.js
  goal: Each entry of lines.details has the fields of the contract and no others.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "LineDetail": {"type": "object", "properties": {
        "line": {"type": "integer"},
        "hit": {"type": "integer"}
      }}
    }}}
  contractPath: [components, schemas, LineDetail]
  break: [{from: '"hit"', to: '"count"'}]
  fix:
    - {line: 45, from: 'hit', to: 'count'}
  verify: |
    eq(parse('DA:1,4').lines.details[0].count, 4);
  hidden: |
    eq(parse('DA:1,4', 'LH:1').lines, { found: 0, hit: 1, details: [{ line: 1, count: 4 }] });

- name: add-lcov-checksum
  project: lcov-parse
  file: lib/index.js
  goal: Each entry of lines.details has the fields of the contract, as each is described.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "LineDetail": {"type": "object", "properties": {
        "line": {"type": "integer"},
        "hit": {"type": "integer"}
      }}
    }}}
  contractPath: [components, schemas, LineDetail]
  break: [{from: '"hit": {"type": "integer"}', to: "\"hit\": {\"type\": \"integer\"},\n    \"checksum\": {\"type\": [\"string\", \"null\"], \"description\": \"The third value of a DA line, or null if it has none\"}"}]
  fix:
    - {line: 45, from: 'Number(lines[1])', to: "Number(lines[1]),\n                    checksum: lines[2] || null"}
  verify: |
    eq(parse('DA:1,4,abc').lines.details[0].checksum, 'abc');
  hidden: |
    eq(parse('DA:1,4,007', 'DA:2,0').lines.details.map((detail) => detail.checksum), ['007', null]);

- name: retype-passwd-uid
  project: parse-passwd
  file: index.js
  goal: A parsed user has the fields of the contract, with their types, and no others. The format of the passwd file stays as it is.
  contract: |
    {
      "username": "string",
      "password": "string",
      "uid": "string",
      "gid": "string",
      "gecos": "string",
      "homedir": "string",
      "shell": "string"
    }
  break: [{from: '"uid": "string"', to: '"uid": "integer"'}]
  fix:
    - {line: 49, from: 'fields[2]', to: 'Number(fields[2])'}
  verify: |
    eq(parse(LINE)[0].uid, 1000);
  hidden: |
    eq(parse('root:x:0:0:::').map((user) => [user.uid, user.gid]), [[0, '0']]);

- name: remove-passwd-password
  project: parse-passwd
  file: index.js
  goal: A parsed user has the fields of the contract, with their types, and no others. The format of the passwd file stays as it is.
  contract: |
    {
      "username": "string",
      "password": "string",
      "uid": "string",
      "gid": "string",
      "gecos": "string",
      "homedir": "string",
      "shell": "string"
    }
  break: [{from: "  \"password\": \"string\",\n"}]
  fix:
    - {line: 14, drop: 1}
    - {line: 48, drop: 1}
  verify: |
    assert(!('password' in parse(LINE)[0]));
  hidden: |
    eq(parse(LINE), [{ username: 'ada', uid: '1000', gid: '100', gecos: 'Ada L', homedir: '/home/ada', shell: '/bin/sh' }]);

- name: rename-google-family-name
  project: passport-google-oauth20
  file: lib/profile/openid.js
  goal: parse reads user info under the names of the contract and no others. The profile that it returns keeps its shape.
  contract: |
    {"openapi": "3.1.0", "components": {"schemas": {
      "UserInfo": {"type": "object", "properties": {
        "sub": {"type": "string"},
        "name": {"type": "string"},
        "given_name": {"type": "string"},
        "family_name": {"type": "string"},
        "email": {"type": "string"},
        "email_verified": {"type": "boolean"},
        "picture": {"type": "string"}
      }}
    }}}
  contractPath: [components, schemas, UserInfo]
  break: [{from: '"family_name"', to: '"surname"'}]
  fix:
    - {line: 28, from: 'family_name', to: 'surname'}
    - {line: 29, from: 'family_name', to: 'surname'}
  verify: |
    eq(parse({ given_name: 'A', surname: 'User' }).name.familyName, 'User');
  hidden: |
    eq([parse({ surname: 'User' }).name.familyName, parse({ family_name: 'User' }).name], ['User', undefined]);

- name: add-google-locale
  project: passport-google-oauth20
  file: lib/profile/openid.js
  goal: The profile has the fields of the contract. A new field comes from the claim of the same name.
  contract: |
    {
      "name": "Profile",
      "fields": [
        {"name": "id", "type": "string"},
        {"name": "displayName", "type": "string"},
        {"name": "name", "type": "object"},
        {"name": "emails", "type": "array"},
        {"name": "photos", "type": "array"}
      ]
    }
  break: [{from: '{"name": "photos", "type": "array"}', to: "{\"name\": \"photos\", \"type\": \"array\"},\n    {\"name\": \"locale\", \"type\": \"string\"}"}]
  fix:
    - {line: 27, add: '  profile.locale = json.locale;'}
  verify: |
    eq(parse(USER).locale, 'en-GB');
  hidden: |
    eq([parse({ locale: 'fr' }).locale, parse({ sub: '8' }).locale], ['fr', undefined]);

- name: add-engineio-packet-type
  project: engine.io-parser
  file: build/cjs/commons.js
  goal: Every packet type of the contract can be encoded and decoded. Its code is its place in the list, counted from 0.
  contract: |
    {"title": "PacketType", "enum": ["open", "close", "ping", "pong", "message", "upgrade", "noop"]}
  break: [{from: '"noop"', to: '"noop", "ack"'}]
  fix:
    - {line: 12, add: 'PACKET_TYPES["ack"] = "7";'}
  verify: |
    eq(encode({ type: 'ack' }), '7');
  hidden: |
    eq([decodePacket('7a'), encode({ type: 'noop' })], [{ type: 'ack', data: 'a' }, '6']);

- name: remove-engineio-binary-type
  project: engine.io-parser
  file: build/esm/commons.d.ts
  goal: BinaryType allows the values of the contract and no others.
  contract: |
    {"$defs": {"BinaryType": {"type": "string", "enum": ["nodebuffer", "arraybuffer", "blob"]}}}
  contractPath: [$defs, BinaryType]
  break: [{from: '"nodebuffer", '}]
  fix:
    - {line: 14, from: '"nodebuffer" | ', to: ''}
  verify: |
    assert(!union('BinaryType').includes('nodebuffer'));
  hidden: |
    eq([union('BinaryType'), union('PacketType').length], [['arraybuffer', 'blob'], 8]);

- name: add-boxes-style
  project: cli-boxes
  file: boxes.json
  goal: The table has a box for each style of the contract. A dashed box has the corners of a single one, with ╌ for its top and bottom and ╎ for its sides.
  contract: |
    {"title": "BoxStyle", "enum": ["single", "double", "round", "bold", "singleDouble", "doubleSingle", "classic", "arrow"]}
  break: [{from: '"bold", ', to: '"bold", "dashed", '}]
  fix:
    - {line: 41, add: "\t\"dashed\": {\n\t\t\"topLeft\": \"┌\",\n\t\t\"top\": \"╌\",\n\t\t\"topRight\": \"┐\",\n\t\t\"right\": \"╎\",\n\t\t\"bottomRight\": \"┘\",\n\t\t\"bottom\": \"╌\",\n\t\t\"bottomLeft\": \"└\",\n\t\t\"left\": \"╎\"\n\t},"}
  verify: |
    eq(boxes.dashed.top, '╌');
  hidden: |
    eq(boxes.dashed, { ...boxes.single, top: '╌', bottom: '╌', left: '╎', right: '╎' });

- name: rename-boxes-style
  project: cli-boxes
  file: boxes.json
  goal: The table has a box for each style of the contract and for no other.
  contract: |
    {"styles": ["single", "double", "round", "bold", "singleDouble", "doubleSingle", "classic", "arrow"]}
  contractPath: [styles]
  break: [{from: '"round"', to: '"rounded"'}]
  fix:
    - {line: 22, from: '"round"', to: '"rounded"'}
  verify: |
    assert(boxes.rounded);
  hidden: |
    eq([boxes.rounded.topLeft, boxes.round], ['╭', undefined]);

- name: add-dash-prop
  project: react-native-dash
  file: Dash.js
  goal: propTypes and defaultProps list the props of the contract, with their types and defaults. A new prop is not required.
  contract: |
    {
      "title": "DashProps",
      "type": "object",
      "properties": {
        "style": {"type": "object"},
        "dashGap": {"type": "number", "default": 2},
        "dashLength": {"type": "number", "default": 4},
        "dashThickness": {"type": "number", "default": 2},
        "dashColor": {"type": "string", "default": "black"},
        "dashStyle": {"type": "object"}
      }
    }
  break: [{from: '    "dashStyle"', to: "    \"dashRadius\": {\"type\": \"number\", \"default\": 0},\n    \"dashStyle\""}]
  fix:
    - {line: 50, add: "\tdashRadius: PropTypes.number,"}
    - {line: 58, add: "\tdashRadius: 0,"}
  verify: |
    eq(Dash.defaultProps.dashRadius, 0);
  hidden: |
    eq(types.dashRadius, 'number');

- name: remove-dash-prop
  project: react-native-dash
  file: Dash.js
  goal: Dash declares the props of the contract. A prop that leaves the contract has no effect.
  contract: |
    {
      "title": "DashProps",
      "type": "object",
      "properties": {
        "style": {"type": "object"},
        "dashGap": {"type": "number", "default": 2},
        "dashLength": {"type": "number", "default": 4},
        "dashThickness": {"type": "number", "default": 2},
        "dashColor": {"type": "string", "default": "black"},
        "dashStyle": {"type": "object"}
      }
    }
  break: [{from: ",\n    \"dashStyle\": {\"type\": \"object\"}"}]
  fix:
    - {line: 25, drop: 1}
    - {line: 51, drop: 1}
  verify: |
    assert(!('dashStyle' in types));
  hidden: |
    eq(flat(render({ dashStyle: { margin: 1 } }).children[0]), { width: 4 });

- name: rename-parseuri-anchor
  project: parseuri
  file: index.js
  goal: A parsed URI has its parts under the names of the contract and no others.
  contract: |
    {
      "source": "string",
      "protocol": "string",
      "authority": "string",
      "userInfo": "string",
      "user": "string",
      "password": "string",
      "host": "string",
      "port": "string",
      "relative": "string",
      "path": "string",
      "directory": "string",
      "file": "string",
      "query": "string",
      "anchor": "string",
      "pathNames": "array",
      "queryKey": "object",
      "ipv6uri": "boolean"
    }
  break: [{from: '"anchor"', to: '"fragment"'}]
  fix:
    - {line: 11, from: '''anchor''', to: '''fragment'''}
  verify: |
    eq(parse('http://example.com/#top').fragment, 'top');
  hidden: |
    eq([parse('example.com').fragment, 'anchor' in parse('example.com#a')], ['', false]);

- name: retype-parseuri-port
  project: parseuri
  file: index.js
  goal: The parts of a parsed URI have the types of the contract. A missing part is null if its type allows that.
  contract: |
    {
      "source": "string",
      "protocol": "string",
      "authority": "string",
      "userInfo": "string",
      "user": "string",
      "password": "string",
      "host": "string",
      "port": "string",
      "relative": "string",
      "path": "string",
      "directory": "string",
      "file": "string",
      "query": "string",
      "anchor": "string",
      "pathNames": "array",
      "queryKey": "object",
      "ipv6uri": "boolean"
    }
  break: [{from: '"port": "string"', to: '"port": "number | null"'}]
  fix:
    - {line: 30, add: "    uri.port = uri.port ? Number(uri.port) : null;\n"}
  verify: |
    eq(parse('http://example.com:8080/').port, 8080);
  hidden: |
    eq(['example.com', 'http://example.com:0', 'ws://[2001:db8::1]:81'].map((text) => parse(text).port), [null, 0, 81]);

- name: add-cache-url-scheme
  project: django-cache-url
  file: django_cache_url/__init__.py
  goal: parse knows every scheme of the contract. The backend for diskcache is diskcache.DjangoCache, and its location is a path, as for file.
  contract: |
    {"title": "Scheme", "enum": ["db", "dummy", "elasticache", "file", "locmem", "uwsgicache", "memcached", "djangopylibmc", "pymemcached", "pymemcache", "redis-cache", "redis", "rediss", "hiredis"]}
  break: [{from: '"dummy", ', to: '"diskcache", "dummy", '}]
  fix:
    - {line: 14, add: 'urlparse.uses_netloc.append(''diskcache'')'}
    - {line: 36, add: '    ''diskcache'': ''diskcache.DjangoCache'','}
  verify: |
    eq(py(`parse('diskcache:///var/c')`).BACKEND, 'diskcache.DjangoCache');
  hidden: |
    eq(py(`parse('diskcache:///var/c?max_entries=5')`), { BACKEND: 'diskcache.DjangoCache', LOCATION: '/var/c', OPTIONS: { MAX_ENTRIES: 5 } });

- name: remove-cache-url-scheme
  project: django-cache-url
  file: django_cache_url/__init__.py
  goal: The code knows the schemes of the contract and no others.
  contract: |
    {"title": "Scheme", "enum": ["db", "dummy", "elasticache", "file", "locmem", "uwsgicache", "memcached", "djangopylibmc", "pymemcached", "pymemcache", "redis-cache", "redis", "rediss", "hiredis"]}
  break: [{from: '"pymemcached", '}]
  fix:
    - {line: 22, drop: 1}
    - {line: 44, drop: 1}
    - {line: 92, from: '''pymemcached'', ', to: ''}
  verify: |
    eq(py(`'pymemcached' in BACKENDS`), false);
  hidden: |
    assert.doesNotMatch(require('node:fs').readFileSync('django_cache_url/__init__.py', 'utf8').replace(/#.*/g, ''), /\bpymemcached\b/);

- name: add-cache-url-option
  project: django-cache-url
  file: django_cache_url/__init__.py
  goal: Each query argument that the contract names goes into OPTIONS, with its type.
  contract: |
    {
      "MAX_ENTRIES": "integer",
      "CULL_FREQUENCY": "integer"
    }
  break: [{from: '"CULL_FREQUENCY": "integer"', to: "\"CULL_FREQUENCY\": \"integer\",\n  \"SOCKET_TIMEOUT\": \"integer\""}]
  fix:
    - {line: 147, from: '''CULL_FREQUENCY''', to: '''CULL_FREQUENCY'', ''SOCKET_TIMEOUT'''}
  verify: |
    eq(py(`parse('redis://h?socket_timeout=5')`).OPTIONS, { SOCKET_TIMEOUT: 5 });
  hidden: |
    const config = py(`parse('memcached://h?socket_timeout=0&max_entries=2')`);
    eq([config.OPTIONS, 'SOCKET_TIMEOUT' in config], [{ MAX_ENTRIES: 2, SOCKET_TIMEOUT: 0 }, false]);

- name: rename-diskcache-column
  project: diskcache
  file: diskcache/core.py
  goal: The Cache table has the columns of the contract, and every query uses them. Existing databases need no migration.
  contract: |
    {
      "name": "Cache",
      "columns": [
        {"name": "rowid", "type": "INTEGER"},
        {"name": "key", "type": "BLOB"},
        {"name": "raw", "type": "INTEGER"},
        {"name": "store_time", "type": "REAL"},
        {"name": "expire_time", "type": "REAL"},
        {"name": "access_time", "type": "REAL"},
        {"name": "access_count", "type": "INTEGER"},
        {"name": "tag", "type": "BLOB"},
        {"name": "size", "type": "INTEGER"},
        {"name": "mode", "type": "INTEGER"},
        {"name": "filename", "type": "TEXT"},
        {"name": "value", "type": "BLOB"}
      ]
    }
  contractPath: [columns]
  break: [{from: '"store_time"', to: '"write_time"'}]
  fix:
    - {line: 78, from: 'store_time', to: 'write_time'}
    - {line: 79, from: 'store_time', to: 'write_time'}
    - {line: 82, from: 'store_time', to: 'write_time'}
    - {line: 516, from: 'store_time', to: 'write_time'}
    - {line: 830, from: 'store_time', to: 'write_time'}
    - {line: 841, from: 'store_time', to: 'write_time'}
    - {line: 859, from: 'store_time', to: 'write_time'}
    - {line: 865, from: 'store_time', to: 'write_time'}
    - {line: 1082, from: 'store_time', to: 'write_time'}
  verify: |
    eq(py('columns(c)').write_time, ['REAL', null]);
  hidden: |
    eq(py(`[c.set('a', 1), c.incr('a'), c._sql('SELECT write_time > 0 FROM Cache').fetchall()]`), [true, 2, [[1]]]);

- name: remove-diskcache-policy
  project: diskcache
  file: diskcache/core.py
  goal: The cache offers the eviction policies of the contract and no others. Its table keeps its columns.
  contract: |
    {"title": "EvictionPolicy", "enum": ["none", "least-recently-stored", "least-recently-used", "least-frequently-used"]}
  break: [{from: ', "least-frequently-used"'}]
  fix:
    - {line: 92, drop: 8}
  verify: |
    eq(py(`'least-frequently-used' in EVICTION_POLICY`), false);
  hidden: |
    eq(py('sorted(EVICTION_POLICY)'), ['least-recently-stored', 'least-recently-used', 'none']);

- name: rename-requirement-revision
  project: requirements-parser
  file: requirements/requirement.py
  goal: A Requirement has the attributes of the contract and no others.
  contract: |
    {
      "line": "str",
      "editable": "bool",
      "local_file": "bool",
      "specifier": "bool",
      "vcs": "str | None",
      "name": "str | None",
      "subdirectory": "str | None",
      "uri": "str | None",
      "path": "str | None",
      "revision": "str | None",
      "hash_name": "str | None",
      "hash": "str | None",
      "extras": "list",
      "specs": "list"
    }
  break: [{from: '"revision"', to: '"ref"'}]
  fix:
    - {line: 63, from: 'revision', to: 'ref'}
    - {line: 87, from: 'revision', to: 'ref'}
    - {line: 106, from: 'self.revision == other.revision', to: 'self.ref == other.ref'}
    - {line: 147, from: 'req.revision', to: 'req.ref'}
    - {line: 199, from: 'req.revision', to: 'req.ref'}
  verify: |
    eq(py(`parse('git+https://h/r@v1#egg=a').ref`), 'v1');
  hidden: |
    eq(py(`[parse('-e git://h/r@v1#egg=a') == parse('-e git://h/r@%s#egg=a' % ref) for ref in ('v1', 'v2')]`), [true, false]);

- name: add-requirement-scheme
  project: requirements-parser
  file: requirements/vcs.py
  goal: A URL with any scheme of the contract is read as a version control requirement.
  contract: |
    {
      "title": "VcsScheme",
      "type": "string",
      "enum": [
        "git",
        "git+https",
        "git+ssh",
        "git+git",
        "hg+http",
        "hg+https",
        "hg+static-http",
        "hg+ssh",
        "svn",
        "svn+svn",
        "svn+http",
        "svn+https",
        "svn+ssh",
        "bzr+http",
        "bzr+https",
        "bzr+ssh",
        "bzr+sftp",
        "bzr+ftp",
        "bzr+lp"
      ]
    }
  break: [{from: '"git+git",', to: "\"git+git\",\n    \"git+file\","}]
  fix:
    - {line: 32, add: '    ''git+file'','}
  verify: |
    eq(py(`parse('git+file:///srv/r#egg=a').vcs`), 'git');
  hidden: |
    eq(py(`[(r.uri, r.revision, r.local_file) for r in [parse('-e git+file:///srv/r@v1#egg=a')]]`), [['git+file:///srv/r', 'v1', false]]);

- name: add-subtitle-style-field
  project: pysubs2
  file: pysubs2/ssastyle.py
  goal: SSAStyle declares the fields of the contract, with their types and defaults. A number is a float, and an integer is an int.
  contract: |
    {
      "title": "Style",
      "type": "object",
      "properties": {
        "fontname": {"type": "string", "default": "Arial"},
        "fontsize": {"type": "number", "default": 20.0},
        "primarycolor": {"type": "object"},
        "secondarycolor": {"type": "object"},
        "tertiarycolor": {"type": "object"},
        "outlinecolor": {"type": "object"},
        "backcolor": {"type": "object"},
        "bold": {"type": "boolean", "default": false},
        "italic": {"type": "boolean", "default": false},
        "underline": {"type": "boolean", "default": false},
        "strikeout": {"type": "boolean", "default": false},
        "scalex": {"type": "number", "default": 100.0},
        "scaley": {"type": "number", "default": 100.0},
        "spacing": {"type": "number", "default": 0.0},
        "angle": {"type": "number", "default": 0.0},
        "borderstyle": {"type": "integer", "default": 1},
        "outline": {"type": "number", "default": 2.0},
        "shadow": {"type": "number", "default": 2.0},
        "alignment": {"type": "integer", "default": 2},
        "marginl": {"type": "integer", "default": 10},
        "marginr": {"type": "integer", "default": 10},
        "marginv": {"type": "integer", "default": 10},
        "alphalevel": {"type": "integer", "default": 0},
        "encoding": {"type": "integer", "default": 1},
        "drawing": {"type": "boolean", "default": false}
      }
    }
  break: [{from: '    "alignment"', to: "    \"blur\": {\"type\": \"number\", \"default\": 0.0},\n    \"alignment\""}]
  fix:
    - {line: 48, add: '    blur: float = 0.0  #: Edge blur (in pixels)'}
  verify: |
    eq(py('SSAStyle(blur=1.5).blur'), 1.5);
  hidden: |
    eq(py(`[declared['blur'], SSAStyle(blur=2.5).copy().blur, SSAStyle(blur=2.5) == SSAStyle()]`), [['float', '0.0'], 2.5, false]);

- name: retype-subtitle-font-size
  project: pysubs2
  file: pysubs2/ssastyle.py
  goal: SSAStyle declares the fields of the contract, with their types and defaults. A number is a float, and an integer is an int.
  contract: |
    {
      "title": "Style",
      "type": "object",
      "properties": {
        "fontname": {"type": "string", "default": "Arial"},
        "fontsize": {"type": "number", "default": 20.0},
        "primarycolor": {"type": "object"},
        "secondarycolor": {"type": "object"},
        "tertiarycolor": {"type": "object"},
        "outlinecolor": {"type": "object"},
        "backcolor": {"type": "object"},
        "bold": {"type": "boolean", "default": false},
        "italic": {"type": "boolean", "default": false},
        "underline": {"type": "boolean", "default": false},
        "strikeout": {"type": "boolean", "default": false},
        "scalex": {"type": "number", "default": 100.0},
        "scaley": {"type": "number", "default": 100.0},
        "spacing": {"type": "number", "default": 0.0},
        "angle": {"type": "number", "default": 0.0},
        "borderstyle": {"type": "integer", "default": 1},
        "outline": {"type": "number", "default": 2.0},
        "shadow": {"type": "number", "default": 2.0},
        "alignment": {"type": "integer", "default": 2},
        "marginl": {"type": "integer", "default": 10},
        "marginr": {"type": "integer", "default": 10},
        "marginv": {"type": "integer", "default": 10},
        "alphalevel": {"type": "integer", "default": 0},
        "encoding": {"type": "integer", "default": 1},
        "drawing": {"type": "boolean", "default": false}
      }
    }
  break: [{from: '"fontsize": {"type": "number", "default": 20.0}', to: '"fontsize": {"type": "integer", "default": 20}'}]
  fix:
    - {line: 32, from: 'float = 20.0', to: 'int = 20'}
  verify: |
    eq(py('declared').fontsize[0], 'int');
  hidden: |
    eq(py('repr(SSAStyle())'), "<SSAStyle 20px 'Arial'>");

- name: rename-mail-name
  project: go-mail
  file: message.go
  goal: The Address struct has the fields of the contract and no others.
  contract: |
    {
      "name": "Address",
      "fields": [
        {"name": "Name", "type": "string"},
        {"name": "Address", "type": "string"}
      ]
    }
  break: [{from: '"Name"', to: '"DisplayName"'}]
  fix:
    - {line: 230, from: 'Name:', to: 'DisplayName:'}
    - {line: 232, from: 'Name   ', to: 'DisplayName'}
    - {line: 233, from: 'Address string', to: 'Address     string'}
    - {line: 303, from: 'a.Name', to: 'a.DisplayName'}
    - {line: 309, from: 'a.Name', to: 'a.DisplayName'}
    - {line: 318, from: 'a.Name', to: 'a.DisplayName'}
    - {line: 324, from: 'a.Name', to: 'a.DisplayName'}
    - {line: 325, from: 'a.Name', to: 'a.DisplayName'}
    - {line: 327, from: 'a.Name', to: 'a.DisplayName'}
    - {line: 419, from: 'Name:   ', to: 'DisplayName:'}
    - {line: 420, from: 'Address: ', to: 'Address:     '}
    - {line: 471, from: 'Name:   ', to: 'DisplayName:'}
    - {line: 472, from: 'Address: ', to: 'Address:     '}
  verify: |
    eq(go('a, _ := ParseAddress("Ada <a@example.com>"); fmt.Println(a.DisplayName)'), 'Ada');
  hidden: |
    eq(fields('Address'), ['Address string', 'DisplayName string']);

- name: add-mail-domain
  project: go-mail
  file: message.go
  goal: The Address struct has the fields of the contract, and the parser fills in each.
  contract: |
    {
      "name": "Address",
      "fields": [
        {"name": "Name", "type": "string"},
        {"name": "Address", "type": "string"}
      ]
    }
  break: [{from: '{"name": "Address", "type": "string"}', to: "{\"name\": \"Address\", \"type\": \"string\"},\n    {\"name\": \"Domain\", \"type\": \"string\", \"doc\": \"What follows the last @ of Address\"}"}]
  fix:
    - {line: 233, add: "\tDomain  string // What follows the last @ of Address."}
    - {line: 420, add: "\t\t\tDomain:  spec[strings.LastIndex(spec, \"@\")+1:],"}
    - {line: 472, add: "\t\tDomain:  spec[strings.LastIndex(spec, \"@\")+1:],"}
  verify: |
    eq(go('a, _ := ParseAddress("Ada <a@example.com>"); fmt.Println(a.Domain)'), 'example.com');
  hidden: |
    eq(go('list, _ := ParseAddressList(`a@one.example, B <"b@c"@two.example>, team: d@three.example;`); for _, a := range list { fmt.Println(a.Domain) }'), 'one.example\ntwo.example\nthree.example');

- name: add-sql-isolation-level
  project: go-sql
  file: sql.go
  goal: IsolationLevel has a constant for each value of the contract, in that order, and String gives its name in words.
  contract: |
    {
      "title": "IsolationLevel",
      "enum": [
        "LevelDefault",
        "LevelReadUncommitted",
        "LevelReadCommitted",
        "LevelWriteCommitted",
        "LevelRepeatableRead",
        "LevelSnapshot",
        "LevelSerializable",
        "LevelLinearizable"
      ]
    }
  break: [{from: '"LevelLinearizable"', to: "\"LevelLinearizable\",\n    \"LevelCursorStability\""}]
  fix:
    - {line: 140, add: "\tLevelCursorStability"}
    - {line: 161, add: "\tcase LevelCursorStability:\n\t\treturn \"Cursor Stability\""}
  verify: |
    eq(go('fmt.Println(int(LevelCursorStability))'), '8');
  hidden: |
    eq(go('fmt.Println(LevelCursorStability, int(LevelLinearizable))'), 'Cursor Stability 7');

- name: remove-sql-statistic
  project: go-sql
  file: sql.go
  goal: DBStats has the fields of the contract and no others.
  contract: |
    {
      "MaxOpenConnections": "int",
      "OpenConnections": "int",
      "InUse": "int",
      "Idle": "int",
      "WaitCount": "int64",
      "WaitDuration": "time.Duration",
      "MaxIdleClosed": "int64",
      "MaxIdleTimeClosed": "int64",
      "MaxLifetimeClosed": "int64"
    }
  break: [{from: "  \"MaxIdleTimeClosed\": \"int64\",\n"}]
  fix:
    - {line: 1210, drop: 1}
    - {line: 1231, drop: 1}
  verify: |
    assert(!fields('DBStats').includes('MaxIdleTimeClosed int64'));
  hidden: |
    eq(fields('DBStats'), ['Idle int', 'InUse int', 'MaxIdleClosed int64', 'MaxLifetimeClosed int64', 'MaxOpenConnections int', 'OpenConnections int', 'WaitCount int64', 'WaitDuration time.Duration']);

- name: rename-facebook-name
  project: passport-facebook
  file: lib/profile.js
  goal: The parser reads the user that the Graph API sends, as the contract describes it. The profile that it returns keeps its shape.
  contractPath: [components, schemas, User]
  contract: |
    {
      "openapi": "3.0.3",
      "components": {
        "schemas": {
          "User": {
            "type": "object",
            "properties": {
              "id": {"type": "string"},
              "username": {"type": "string"},
              "name": {"type": "string"},
              "first_name": {"type": "string"},
              "middle_name": {"type": "string"},
              "last_name": {"type": "string"},
              "gender": {"type": "string"},
              "link": {"type": "string"},
              "email": {"type": "string"},
              "picture": {"type": "object"}
            }
          }
        }
      }
    }
  break: [{from: '"name"', to: '"full_name"'}]
  fix:
    - {line: 16, from: 'name', to: 'full_name'}
  verify: |
    eq(parse({ full_name: 'Ada L' }).displayName, 'Ada L');
  hidden: |
    const got = parse({ ...USER, full_name: 'F' });
    eq([got.displayName, got.name.givenName, 'full_name' in got], ['F', 'Ada', false]);

- name: remove-facebook-gender
  project: passport-facebook
  file: lib/profile.js
  goal: A parsed profile has the fields of the contract and no others.
  contract: |
    {
      "id": "string",
      "username": "string",
      "displayName": "string",
      "name": "object",
      "gender": "string",
      "profileUrl": "string",
      "emails": "array",
      "photos": "array"
    }
  break: [{from: "\"gender\": \"string\",\n  \"profileUrl\"", to: '"profileUrl"'}]
  fix:
    - {line: 21, drop: 1}
  verify: |
    assert(!('gender' in parse(USER)));
  hidden: |
    eq(Object.keys(parse(USER)).sort(), ['displayName', 'emails', 'id', 'name', 'photos', 'profileUrl', 'username']);

- name: add-facebook-locale
  project: passport-facebook
  file: lib/profile.js
  goal: A parsed profile has the fields of the contract, taken from the Graph API's user.
  contract: |
    {
      "title": "Profile",
      "type": "object",
      "properties": {
        "id": {"type": "string"},
        "username": {"type": "string"},
        "displayName": {"type": "string"},
        "name": {"type": "object"},
        "gender": {"type": "string"},
        "profileUrl": {"type": "string"},
        "emails": {"type": "array"},
        "photos": {"type": "array"}
      }
    }
  break: [{from: '"photos": {"type": "array"}', to: "\"photos\": {\"type\": \"array\"},\n    \"locale\": {\"type\": \"string\", \"description\": \"The user's locale field, as it is sent\"}"}]
  fix:
    - {line: 22, add: '  profile.locale = json.locale;'}
  verify: |
    eq(parse(USER).locale, 'en_GB');
  hidden: |
    eq([parse('{"locale":"fr_FR"}').locale, parse({ id: '2' }).locale ?? null], ['fr_FR', null]);

- name: rename-diff-chunks
  project: parse-diff
  file: parse.js
  goal: Each file that the parser returns has the fields of the contract.
  contract: |
    {
      "title": "File",
      "type": "object",
      "properties": {
        "chunks": {"type": "array"},
        "deletions": {"type": "integer"},
        "additions": {"type": "integer"},
        "from": {"type": "string"},
        "to": {"type": "string"},
        "oldMode": {"type": "string"},
        "newMode": {"type": "string"},
        "index": {"type": "array"},
        "deleted": {"type": "boolean"},
        "new": {"type": "boolean"}
      }
    }
  break: [{from: '"chunks"', to: '"hunks"'}]
  fix:
    - {line: 31, from: 'chunks', to: 'hunks'}
    - {line: 42, from: 'chunks', to: 'hunks'}
    - {line: 110, from: 'chunks', to: 'hunks'}
  verify: |
    eq(parse(DIFF)[0].hunks.length, 2);
  hidden: |
    eq(parse(PLAIN).map((file) => [file.hunks.length, 'chunks' in file]), [[1, false], [1, false]]);

- name: add-diff-heading
  project: parse-diff
  file: index.d.ts
  goal: The Chunk interface declares the fields of the contract, with their types. All are required.
  contract: |
    {
      "content": "string",
      "changes": "Change[]",
      "oldStart": "number",
      "oldLines": "number",
      "newStart": "number",
      "newLines": "number"
    }
  break: [{from: '"newLines": "number"', to: "\"newLines\": \"number\",\n  \"heading\": \"string\""}]
  fix:
    - {line: 23, add: '    heading: string;'}
  verify: |
    eq(declared().Chunk.heading, 'string');
  hidden: |
    eq(Object.keys(declared()).filter((name) => 'heading' in declared()[name]), ['Chunk']);

- name: retype-diff-index
  project: parse-diff
  file: parse.js
  goal: Each file that the parser returns has the fields of the contract, with their types.
  contract: |
    {
      "name": "File",
      "fields": [
        {"name": "chunks", "type": "array"},
        {"name": "deletions", "type": "integer"},
        {"name": "additions", "type": "integer"},
        {"name": "from", "type": "string"},
        {"name": "to", "type": "string"},
        {"name": "oldMode", "type": "string"},
        {"name": "newMode", "type": "string"},
        {"name": "index", "type": "array", "doc": "The blob range, then the mode if there is one"},
        {"name": "deleted", "type": "boolean"},
        {"name": "new", "type": "boolean"}
      ]
    }
  break: [{from: '"array", "doc": "The blob range, then the mode if there is one"', to: '"string", "doc": "The blob range alone, such as 12a..34b"'}]
  fix:
    - {line: 71, from: '.slice(1)', to: '[1]'}
  verify: |
    eq(parse(DIFF)[0].index, '12a..34b');
  hidden: |
    eq([parse('diff --git a/f b/f\nindex 0..f\n')[0].index, parse(DIFF)[0].newMode], ['0..f', '100644']);

- name: remove-coverage-skipped
  project: istanbul-lib-coverage
  file: lib/coverage-summary.js
  goal: The totals of each metric have the fields of the contract and no others.
  contract: |
    {
      "title": "Totals",
      "type": "object",
      "properties": {
        "total": {"type": "integer"},
        "covered": {"type": "integer"},
        "skipped": {"type": "integer"},
        "pct": {"type": "number"}
      }
    }
  break: [{from: "\"skipped\": {\"type\": \"integer\"},\n    \"pct\"", to: '"pct"'}]
  fix:
    - {line: 14, drop: 1}
    - {line: 78, drop: 1}
  verify: |
    assert(!('skipped' in new CoverageSummary().lines));
  hidden: |
    eq(new CoverageSummary().merge(filled()).lines, { total: 10, covered: 1, pct: 10 });

- name: add-coverage-classes
  project: istanbul-lib-coverage
  file: lib/coverage-summary.js
  goal: A summary starts with, exposes and merges every metric of the contract. Only the required ones must be in the data that it is given.
  contract: |
    {
      "title": "CoverageSummary",
      "type": "object",
      "properties": {
        "lines": {"$ref": "#/$defs/Totals"},
        "statements": {"$ref": "#/$defs/Totals"},
        "functions": {"$ref": "#/$defs/Totals"},
        "branches": {"$ref": "#/$defs/Totals"},
        "branchesTrue": {"$ref": "#/$defs/Totals"}
      },
      "required": ["lines", "statements", "functions", "branches"],
      "$defs": {"Totals": {"type": "object"}}
    }
  break: [{from: '"branchesTrue": {"$ref": "#/$defs/Totals"}', to: "\"branchesTrue\": {\"$ref\": \"#/$defs/Totals\"},\n    \"classes\": {\"$ref\": \"#/$defs/Totals\"}"}]
  fix:
    - {line: 21, add: '        classes: empty(),'}
    - {line: 71, add: '            ''classes'','}
    - {line: 105, add: '    ''classes'','}
  verify: |
    eq(new CoverageSummary().classes.total, 0);
  hidden: |
    eq(new CoverageSummary().merge(filled('classes')).classes, { total: 10, covered: 5, skipped: 1, pct: 50 });
    eq(new CoverageSummary(filled()).lines.total, 10);

- name: extend-git-hosts
  project: hosted-git-info
  file: git-host-info.js
  goal: The table has an entry for each host of the contract, so that its shortcuts and its HTTPS and SSH addresses are recognised.
  contract: |
    {
      "title": "GitHost",
      "enum": ["github", "bitbucket", "gitlab", "gist"],
      "x-domains": [
        "github.com",
        "bitbucket.org",
        "gitlab.com",
        "gist.github.com"
      ]
    }
  break: [{from: "\"gist\"],\n  \"x-domains\": [\n    \"github.com\",\n    \"bitbucket.org\",\n    \"gitlab.com\",\n    \"gist.github.com\"", to: "\"gist\", \"codeberg\"],\n  \"x-domains\": [\n    \"github.com\",\n    \"bitbucket.org\",\n    \"gitlab.com\",\n    \"gist.github.com\",\n    \"codeberg.org\""}]
  fix:
    - {line: 28, add: "  },\n  codeberg: {\n    'protocols': [ 'git+ssh', 'git+https', 'ssh', 'https' ],\n    'domain': 'codeberg.org',\n    'treepath': 'src'"}
  verify: |
    eq(fromUrl('codeberg:a/b').https(), 'git+https://codeberg.org/a/b.git');
  hidden: |
    eq(['https://codeberg.org/a/b', 'git@codeberg.org:a/b.git'].map((url) => fromUrl(url).shortcut()), ['codeberg:a/b', 'codeberg:a/b']);

- name: remove-git-host-gist
  project: hosted-git-info
  file: git-host-info.js
  goal: The table has the hosts of the contract and no others.
  contract: |
    {
      "title": "GitHost",
      "type": "string",
      "enum": ["github", "bitbucket", "gitlab", "gist"]
    }
  break: [{from: '"gitlab", "gist"', to: '"gitlab"'}]
  fix:
    - {line: 29, drop: 20}
  verify: |
    assert(!('gist' in hosts));
  hidden: |
    eq(fromUrl('https://gist.github.com/a/' + 'f'.repeat(32)), undefined);

- name: extend-consola-types
  project: consola
  file: src/types.js
  goal: There is a log type for each value of the contract. Those that report a failure have the level of an error.
  contract: |
    {
      "title": "LogType",
      "type": "string",
      "enum": [
        "silent",
        "fatal",
        "error",
        "warn",
        "log",
        "info",
        "success",
        "debug",
        "trace",
        "verbose",
        "ready",
        "start"
      ]
    }
  break: [{from: '"warn"', to: "\"fail\",\n    \"warn\""}]
  fix:
    - {line: 12, add: "    level: LogLevel.Error\n  },\n  fail: {"}
  verify: |
    assert('fail' in types);
  hidden: |
    eq(types.fail, { level: 0 });

- name: rename-consola-warn
  project: consola
  file: src/types.js
  goal: There is a log type for each value of the contract, and no other.
  contractPath: [components, schemas, LogType]
  contract: |
    {
      "openapi": "3.0.3",
      "components": {
        "schemas": {
          "LogType": {
            "type": "string",
            "enum": [
              "silent",
              "fatal",
              "error",
              "warn",
              "log",
              "info",
              "success",
              "debug",
              "trace",
              "verbose",
              "ready",
              "start"
            ]
          }
        }
      }
    }
  break: [{from: '"warn"', to: '"warning"'}]
  fix:
    - {line: 16, from: 'warn', to: 'warning'}
  verify: |
    assert('warning' in types);
  hidden: |
    eq([types.warning, types.warn], [{ level: 1 }, undefined]);

- name: rename-pie-unfilled-color
  project: react-native-progress
  file: Pie.js
  goal: The component takes the props of the contract, and passes any others on to its View.
  contract: |
    {
      "name": "ProgressPie",
      "props": [
        {"name": "animated", "type": "boolean"},
        {"name": "borderColor", "type": "string"},
        {"name": "borderWidth", "type": "number"},
        {"name": "color", "type": "string"},
        {"name": "children", "type": "node"},
        {"name": "progress", "type": "number"},
        {"name": "rotation", "type": "object"},
        {"name": "size", "type": "number"},
        {"name": "style", "type": "any"},
        {"name": "unfilledColor", "type": "string"}
      ]
    }
  break: [{from: '"unfilledColor"', to: '"trackColor"'}]
  fix:
    - {line: 36, from: 'unfilledColor', to: 'trackColor'}
    - {line: 57, from: 'unfilledColor', to: 'trackColor'}
    - {line: 94, from: 'unfilledColor', to: 'trackColor'}
    - {line: 95, from: 'unfilledColor', to: 'trackColor'}
  verify: |
    eq(shapes({ trackColor: 'grey' })[0].props.fill, 'grey');
  hidden: |
    eq([Pie.propTypes.trackColor, 'trackColor' in render({ trackColor: 'grey' }).props], ['string', false]);

- name: remove-pie-border-color
  project: react-native-progress
  file: Pie.js
  goal: The component takes the props of the contract, and passes any others on to its View.
  contract: |
    {
      "animated": "boolean",
      "borderColor": "string",
      "borderWidth": "number",
      "color": "string",
      "children": "node",
      "progress": "number",
      "rotation": "object",
      "size": "number",
      "style": "any",
      "unfilledColor": "string"
    }
  break: [{from: "\"borderColor\": \"string\",\n  \"borderWidth\"", to: '"borderWidth"'}]
  fix:
    - {line: 25, drop: 1}
    - {line: 49, drop: 1}
    - {line: 103, from: 'borderColor || color', to: 'color'}
  verify: |
    assert(!('borderColor' in Pie.propTypes));
  hidden: |
    eq(shapes({ borderColor: 'blue', color: 'red' })[1].props.stroke, 'red');

- name: retype-srt-id
  project: srt-parser-2
  file: src/index.ts
  goal: The Line interface and the lines that the parser returns have the fields of the contract, with their types. All are required.
  contract: |
    {
      "title": "Line",
      "type": "object",
      "properties": {
        "id": {"type": "string"},
        "startTime": {"type": "string"},
        "startSeconds": {"type": "number"},
        "endTime": {"type": "string"},
        "endSeconds": {"type": "number"},
        "text": {"type": "string"}
      }
    }
  break: [{from: '"id": {"type": "string"', to: '"id": {"type": "integer"'}]
  fix:
    - {line: 2, from: 'string', to: 'number'}
    - {line: 128, from: 'data_array[i].trim(', to: 'Number(data_array[i].trim()'}
  verify: |
    assert.strictEqual(parser.fromSrt(SRT)[0].id, 1);
  hidden: |
    eq(declared.id, 'number');
    assert.strictEqual(parser.fromSrt(SRT)[1].id, 12);

- name: add-srt-duration
  project: srt-parser-2
  file: src/index.ts
  goal: The Line interface and the lines that the parser returns have the fields of the contract, with their types. All are required.
  contractPath: [components, schemas, Line]
  contract: |
    {
      "openapi": "3.0.3",
      "components": {
        "schemas": {
          "Line": {
            "type": "object",
            "properties": {
              "id": {"type": "string"},
              "startTime": {"type": "string"},
              "startSeconds": {"type": "number"},
              "endTime": {"type": "string"},
              "endSeconds": {"type": "number"},
              "text": {"type": "string"}
            }
          }
        }
      }
    }
  break: [{from: '"text": {"type": "string"}', to: "\"text\": {\"type\": \"string\"},\n          \"durationSeconds\": {\"type\": \"number\", \"description\": \"From the start to the end\"}"}]
  fix:
    - {line: 6, add: '  durationSeconds: number;'}
    - {line: 132, add: '        durationSeconds: this.timestampToSeconds(endTime) - this.timestampToSeconds(startTime),'}
  verify: |
    eq(parser.fromSrt(SRT)[0].durationSeconds, 2.5);
  hidden: |
    eq([declared.durationSeconds, parser.fromSrt(SRT)[1].durationSeconds], ['number', 0.75]);

- name: extend-otp-algorithms
  project: pyotp
  file: pyotp/__init__.py
  goal: parse_uri accepts each algorithm of the contract, and its error for any other names them all.
  contract: |
    {
      "title": "Algorithm",
      "type": "string",
      "enum": ["SHA1", "SHA256", "SHA512"]
    }
  break: [{from: '"SHA512"', to: '"SHA384", "SHA512"'}]
  fix:
    - {line: 78, add: "            elif value == \"SHA384\":\n                otp_data[\"digest\"] = hashlib.sha384"}
    - {line: 82, from: 'SHA256', to: 'SHA256, SHA384'}
  verify: |
    eq(py(`parse('algorithm=SHA384').digest().name`), 'sha384');
  hidden: |
    const message = py(`[exec("try: parse('algorithm=MD5')\\nexcept ValueError as e: said = str(e)"), said][1]`);
    for (const name of ['SHA1', 'SHA256', 'SHA384', 'SHA512']) assert(message.includes(name));

- name: rename-otp-period
  project: pyotp
  file: pyotp/__init__.py
  goal: parse_uri accepts the query parameters of the contract and refuses any other.
  contract: |
    {
      "name": "otpauth",
      "parameters": [
        {"name": "secret", "type": "string"},
        {"name": "issuer", "type": "string"},
        {"name": "algorithm", "type": "string"},
        {"name": "encoder", "type": "string"},
        {"name": "digits", "type": "integer"},
        {"name": "period", "type": "integer"},
        {"name": "counter", "type": "integer"},
        {"name": "image", "type": "string"}
      ]
    }
  break: [{from: '"period"', to: '"step"'}]
  fix:
    - {line: 88, from: '"period"', to: '"step"'}
  verify: |
    eq(py(`parse('step=60').interval`), 60);
  hidden: |
    eq(py(`attempt(lambda: parse('period=60').interval)`), 'ValueError');

- name: remove-otp-encoder
  project: pyotp
  file: pyotp/__init__.py
  goal: parse_uri accepts the query parameters of the contract and refuses any other.
  contract: |
    {
      "title": "OtpauthQuery",
      "type": "object",
      "properties": {
        "secret": {"type": "string"},
        "issuer": {"type": "string"},
        "algorithm": {"type": "string"},
        "encoder": {"type": "string"},
        "digits": {"type": "integer"},
        "period": {"type": "integer"},
        "counter": {"type": "integer"},
        "image": {"type": "string"}
      }
    }
  break: [{from: "\"encoder\": {\"type\": \"string\"},\n    \"digits\"", to: '"digits"'}]
  fix:
    - {line: 43, drop: 3}
    - {line: 83, drop: 2}
    - {line: 95, from: 'encoder != "steam"', to: 'digits is not None and digits not in [6, 7, 8]'}
    - {line: 96, from: 'if digits is not None and digits not in [6, 7, 8]:', to: 'raise ValueError("Digits may only be 6, 7, or 8")'}
    - {line: 97, drop: 1}
    - {line: 103, drop: 2}
  verify: |
    eq(py(`attempt(lambda: parse('encoder=steam').digits)`), 'ValueError');
  hidden: |
    eq(py(`[attempt(lambda: parse(q).digits) for q in ('digits=5', 'digits=8', 'encoder=other')]`), ['ValueError', 8, 'ValueError']);

- name: rename-yoyo-lock-time
  project: yoyo-migrations
  file: yoyo/backends/base.py
  goal: The lock table is created with the columns of the contract, and taking the lock fills in each.
  contract: |
    {
      "name": "yoyo_lock",
      "columns": [
        {"name": "locked", "type": "INT"},
        {"name": "ctime", "type": "TIMESTAMP"},
        {"name": "pid", "type": "INT"}
      ]
    }
  break: [{from: '"ctime"', to: '"locked_at"'}]
  fix:
    - {line: 145, from: '"ctime', to: '"locked_at'}
    - {line: 339, from: 'ctime', to: 'locked_at'}
  verify: |
    eq(py('columns').locked_at, 'TIMESTAMP');
  hidden: |
    eq(py(`locked(lambda: rows('locked_at IS NOT NULL'))`), [[1]]);

- name: add-yoyo-lock-user
  project: yoyo-migrations
  file: yoyo/backends/base.py
  goal: The lock table is created with the columns of the contract, and taking the lock fills in each.
  contract: |
    {
      "name": "yoyo_lock",
      "columns": [
        {"name": "locked", "type": "INT"},
        {"name": "ctime", "type": "TIMESTAMP"},
        {"name": "pid", "type": "INT"}
      ]
    }
  break: [{from: '"pid", "type": "INT"}', to: "\"pid\", \"type\": \"INT\"},\n    {\"name\": \"username\", \"type\": \"VARCHAR(255)\", \"doc\": \"Who holds the lock, named as in the log table\"}"}]
  fix:
    - {line: 146, add: '        "username VARCHAR(255),"'}
    - {line: 339, from: 'pid', to: 'pid, username'}
    - {line: 340, from: 'pid', to: 'pid, :username'}
    - {line: 341, from: ' pid', to: ' pid, "username": getpass.getuser()'}
  verify: |
    assert('username' in py('columns'));
  hidden: |
    eq(py(`locked(lambda: rows('username'))`), [['ada']]);

- name: rename-cache-vary
  project: cachecontrol
  file: cachecontrol/serialize.py
  goal: Cache entries are written and read with the keys of the contract. Entries in an older form need not be read.
  contract: |
    {
      "title": "CacheEntry",
      "type": "object",
      "properties": {
        "response": {"type": "object"},
        "vary": {"type": "object"}
      }
    }
  break: [{from: '"vary"', to: '"vary_headers"'}]
  fix:
    - {line: 50, from: '"vary"', to: '"vary_headers"'}
    - {line: 58, from: '"vary"', to: '"vary_headers"'}
    - {line: 96, from: '"vary"', to: '"vary_headers"'}
    - {line: 101, from: '"vary"', to: '"vary_headers"'}
  verify: |
    eq(py('stored').vary_headers, { accept: 'a' });
  hidden: |
    eq(py(`[sorted(stored), load('b'), load('a', '*')]`), [['response', 'vary_headers'], null, null]);

- name: remove-cache-version
  project: cachecontrol
  file: cachecontrol/serialize.py
  goal: The response in a cache entry is written with the fields of the contract and no others.
  contract: |
    {
      "body": "bytes",
      "headers": "map",
      "status": "int",
      "version": "int",
      "reason": "string",
      "decode_content": "bool"
    }
  break: [{from: "\"version\": \"int\",\n  \"reason\"", to: '"reason"'}]
  fix:
    - {line: 43, drop: 1}
  verify: |
    assert(!('version' in py('stored').response));
  hidden: |
    eq(py(`[sorted(stored['response']), dump()[:5].decode()]`), [['body', 'decode_content', 'headers', 'reason', 'status'], 'cc=4,']);

- name: add-cache-request-url
  project: cachecontrol
  file: cachecontrol/serialize.py
  goal: The response in a cache entry is written with the fields of the contract, and gets them back when it is loaded.
  contract: |
    {
      "name": "CachedResponse",
      "fields": [
        {"name": "body", "type": "bytes"},
        {"name": "headers", "type": "map"},
        {"name": "status", "type": "int"},
        {"name": "version", "type": "int"},
        {"name": "reason", "type": "string"},
        {"name": "decode_content", "type": "bool"}
      ]
    }
  break: [{from: '"bool"}', to: "\"bool\"},\n    {\"name\": \"request_url\", \"type\": \"string\", \"doc\": \"The URL of the request\"}"}]
  fix:
    - {line: 45, add: '                "request_url": request.url,'}
  verify: |
    eq(py('stored').response.request_url, 'http://example.com/a');
  hidden: |
    eq(py(`load('a')`).request_url, 'http://example.com/a');

- name: extend-dbf-code-pages
  project: dbf-light
  file: dbf_light/definitions.py
  goal: Each code page of the contract maps to its encoding.
  contract: |
    {
      "title": "CodePage",
      "type": "integer",
      "oneOf": [
        {"const": 1, "title": "cp437"},
        {"const": 2, "title": "cp850"},
        {"const": 3, "title": "cp1252"},
        {"const": 87, "title": "ascii"},
        {"const": 101, "title": "cp866"},
        {"const": 201, "title": "cp1251"}
      ]
    }
  break: [{from: '201', to: "200, \"title\": \"cp1250\"},\n    {\"const\": 201"}]
  fix:
    - {line: 15, add: '    200: ''cp1250'','}
  verify: |
    eq(py('CODE_PAGES.get(200)'), 'cp1250');
  hidden: |
    eq(py('[len(CODE_PAGES), CODE_PAGES[201]]'), [7, 'cp1251']);

- name: remove-dbf-memo-type
  project: dbf-light
  file: dbf_light/cast.py
  goal: There is a cast for each field type of the contract, and for no other.
  contract: |
    {
      "title": "FieldType",
      "type": "string",
      "enum": ["C", "D", "N", "F", "L", "M"]
    }
  break: [{from: '"L", "M"', to: '"L"'}]
  fix:
    - {line: 54, drop: 9}
    - {line: 69, drop: 1}
  verify: |
    eq(py(`b'M' in CAST_MAP`), false);
  hidden: |
    eq(py(`[cast('M', '7'), cast('N', '7')]`), ["b'7'", '7']);

- name: add-xml-error-column
  project: go-xml
  file: xml.go
  goal: SyntaxError has the fields of the contract, and the decoder fills in each. The text of the error stays as it is.
  contract: |
    {
      "name": "SyntaxError",
      "fields": [
        {"name": "Msg", "type": "string"},
        {"name": "Line", "type": "int"}
      ]
    }
  break: [{from: '"int"}', to: "\"int\"},\n    {\"name\": \"Column\", \"type\": \"int\", \"doc\": \"The column that InputPos gives\"}"}]
  fix:
    - {line: 27, from: 'string', to: '  string'}
    - {line: 28, from: 'int', to: '  int'}
    - {line: 28, add: "\tColumn int"}
    - {line: 476, from: 'return &SyntaxError{Msg: msg, Line: d.line}', to: 'line, column := d.InputPos()'}
    - {line: 476, add: "\treturn &SyntaxError{Msg: msg, Line: line, Column: column}"}
  verify: |
    assert(fields('SyntaxError').includes('Column int'));
  hidden: |
    eq(go(`var v struct{}; fmt.Println(Unmarshal([]byte("<a>\\n<b></a>"), &v).(*SyntaxError).Column)`), '8');

- name: retype-xml-error-line
  project: go-xml
  file: xml.go
  goal: SyntaxError has the fields of the contract, with their types.
  contract: |
    {
      "Msg": "string",
      "Line": "int"
    }
  break: [{from: '"int"', to: '"int64"'}]
  fix:
    - {line: 28, from: 'int', to: 'int64'}
    - {line: 32, from: 'Itoa(e.Line', to: 'FormatInt(e.Line, 10'}
    - {line: 476, from: 'd.line', to: 'int64(d.line)'}
  verify: |
    eq(fields('SyntaxError'), ['Line int64', 'Msg string']);
  hidden: |
    eq(go('line, _ := NewDecoder(nil).InputPos(); fmt.Printf("%T %v", line, &SyntaxError{Msg: "m", Line: 1 << 40})'), 'int XML syntax error on line 1099511627776: m');

- name: rename-regexp-error-expr
  project: go-regexp-syntax
  file: parse.go
  goal: The Error struct has the fields of the contract and no others.
  contract: |
    {
      "name": "Error",
      "fields": [
        {"name": "Code", "type": "ErrorCode"},
        {"name": "Expr", "type": "string"}
      ]
    }
  break: [{from: '"Expr"', to: '"Pattern"'}]
  fix:
    - {line: 18, from: 'ErrorCode', to: '   ErrorCode'}
    - {line: 19, from: 'Expr', to: 'Pattern'}
    - {line: 23, from: 'Expr', to: 'Pattern'}
    - {line: 899, from: 'Expr', to: 'Pattern'}
    - {line: 901, from: 'Expr', to: 'Pattern'}
    - {line: 1563, from: 'Expr', to: 'Pattern'}
    - {line: 1852, from: 'Expr', to: 'Pattern'}
    - {line: 1899, from: 'Expr', to: 'Pattern'}
    - {line: 2197, from: 'Expr', to: 'Pattern'}
    - {line: 2207, from: 'Expr', to: 'Pattern'}
  verify: |
    eq(go('_, err := Parse("a(", Perl); fmt.Println(err.(*Error).Pattern)'), 'a(');
  hidden: |
    eq(fields('Error'), ['Code syntax.ErrorCode', 'Pattern string']);

- name: extend-regexp-error-codes
  project: go-regexp-syntax
  file: parse.go
  goal: There is an ErrorCode constant for each value of the contract, under the name that it gives. What the parser reports stays as it is.
  contract: |
    {
      "name": "ErrorCode",
      "values": [
        {
          "name": "ErrInternalError",
          "value": "regexp/syntax: internal error"
        },
        {
          "name": "ErrInvalidCharClass",
          "value": "invalid character class"
        },
        {
          "name": "ErrInvalidCharRange",
          "value": "invalid character class range"
        },
        {
          "name": "ErrInvalidEscape",
          "value": "invalid escape sequence"
        },
        {
          "name": "ErrInvalidNamedCapture",
          "value": "invalid named capture"
        },
        {
          "name": "ErrInvalidPerlOp",
          "value": "invalid or unsupported Perl syntax"
        },
        {
          "name": "ErrInvalidRepeatOp",
          "value": "invalid nested repetition operator"
        },
        {
          "name": "ErrInvalidRepeatSize",
          "value": "invalid repeat count"
        },
        {"name": "ErrInvalidUTF8", "value": "invalid UTF-8"},
        {"name": "ErrMissingBracket", "value": "missing closing ]"},
        {"name": "ErrMissingParen", "value": "missing closing )"},
        {
          "name": "ErrMissingRepeatArgument",
          "value": "missing argument to repetition operator"
        },
        {
          "name": "ErrTrailingBackslash",
          "value": "trailing backslash at end of expression"
        },
        {"name": "ErrUnexpectedParen", "value": "unexpected )"},
        {
          "name": "ErrNestingDepth",
          "value": "expression nests too deeply"
        },
        {"name": "ErrLarge", "value": "expression too large"}
      ]
    }
  break: [{from: 'large"}', to: "large\"},\n    {\n      \"name\": \"ErrInvalidBackref\",\n      \"value\": \"invalid backreference\"\n    }"}]
  fix:
    - {line: 48, add: "\tErrInvalidBackref        ErrorCode = \"invalid backreference\""}
  verify: |
    eq(go('fmt.Println(ErrInvalidBackref)'), 'invalid backreference');
  hidden: |
    eq(go('const code = ErrInvalidBackref; fmt.Printf("%T", code)'), 'syntax.ErrorCode');
