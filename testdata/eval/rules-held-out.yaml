# Contract changes in published code, held out of tuning the rules.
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
