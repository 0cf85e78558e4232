# Contract changes in published code, held out from the tuning of the rules.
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
