# Contract changes in published code, written without sight of the rules.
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
