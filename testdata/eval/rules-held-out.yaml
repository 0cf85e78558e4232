# Contract changes written without sight of the rules. README.md explains each key.
- name: add-twitter-location
  project: passport-twitter
  file: lib/profile.js
  goal: "The profile that parse returns has the fields of the contract, with their types. A field has the same name in Twitter's reply unless the code maps it already."
  contract: |
    {
      "title": "Profile",
      "type": "object",
      "properties": {
        "id": {"type": "string"},
        "username": {"type": "string"},
        "displayName": {"type": "string"},
        "emails": {"type": "array", "items": {"type": "object"}},
        "photos": {"type": "array", "items": {"type": "object"}}
      }
    }
  break:
    - {line: 9, from: "\"photos\": {\"type\": \"array\", \"items\": {\"type\": \"object\"}}", to: "\"photos\": {\"type\": \"array\", \"items\": {\"type\": \"object\"}},\n    \"location\": {\"type\": \"string\"}"}
  fix:
    - {line: 17, add: "  profile.location = json.location;"}
  verify: |
    eq(parse(USER).location, 'London');
  hidden: |
    eq(parse({ ...USER, email: '', location: 'Paris' }).location, 'Paris');

- name: remove-twitter-emails
  project: passport-twitter
  file: lib/profile.js
  goal: "The profile that parse returns has the fields of the contract, with their types."
  contractPath: [components, schemas, Profile]
  contract: |
    {
      "openapi": "3.0.3",
      "components": {
        "schemas": {
          "Profile": {
            "type": "object",
            "properties": {
              "id": {"type": "string"},
              "username": {"type": "string"},
              "displayName": {"type": "string"},
              "emails": {"type": "array", "items": {"type": "object"}},
              "photos": {"type": "array", "items": {"type": "object"}}
            }
          }
        }
      }
    }
  break:
    - {line: 11, drop: 1}
  fix:
    - {line: 18, drop: 3}
  verify: |
    eq(parse(USER).emails, undefined);
  hidden: |
    eq(Object.keys(parse(USER)).sort(), ['displayName', 'id', 'photos', 'username']);

- name: retype-twitter-photos
  project: passport-twitter
  file: lib/profile.js
  goal: "The profile that parse returns has the fields of the contract, with their types."
  contract: |
    {
      "title": "Profile",
      "type": "object",
      "properties": {
        "id": {"type": "string"},
        "username": {"type": "string"},
        "displayName": {"type": "string"},
        "emails": {"type": "array", "items": {"type": "object"}},
        "photos": {"type": "array", "items": {"type": "object"}}
      }
    }
  break:
    - {line: 9, from: "\"photos\": {\"type\": \"array\", \"items\": {\"type\": \"object\"}}", to: "\"photos\": {\"type\": \"array\", \"items\": {\"type\": \"string\"}}"}
  fix:
    - {line: 21, from: "profile.photos = [{ value: json.profile_image_url_https }];", to: "profile.photos = [json.profile_image_url_https];"}
  verify: |
    eq(parse(USER).photos, ['p']);
  hidden: |
    eq(parse(USER).emails, [{ value: 'a@example.com' }]);

- name: add-session-cookie-same-party
  project: express-session
  file: session/cookie.js
  goal: "A cookie's data, which is what a session stores, has exactly the fields of the contract. Each comes from the option of the same name; a new one has no default."
  contract: |
    {
      "originalMaxAge": "number",
      "partitioned": "boolean",
      "priority": "string",
      "expires": "string",
      "secure": "boolean",
      "httpOnly": "boolean",
      "domain": "string",
      "path": "string",
      "sameSite": "string"
    }
  break:
    - {line: 10, from: "\"sameSite\": \"string\"", to: "\"sameSite\": \"string\",\n  \"sameParty\": \"boolean\""}
  fix:
    - {line: 127, add: "      , sameParty: this.sameParty"}
  verify: |
    eq(new Cookie(ALL).toJSON().sameParty, true);
  hidden: |
    assert.strictEqual(new Cookie({ sameParty: false }).data.sameParty, false);

- name: remove-session-cookie-priority
  project: express-session
  file: session/cookie.js
  goal: "A cookie's data, which is what a session stores, has exactly the fields of the contract. Each comes from the option of the same name; a new one has no default."
  contractPath: [components, schemas, SessionCookie]
  contract: |
    {
      "openapi": "3.0.3",
      "components": {
        "schemas": {
          "SessionCookie": {
            "type": "object",
            "properties": {
              "originalMaxAge": {"type": "number"},
              "partitioned": {"type": "boolean"},
              "priority": {"type": "string"},
              "expires": {"type": "string"},
              "secure": {"type": "boolean"},
              "httpOnly": {"type": "boolean"},
              "domain": {"type": "string"},
              "path": {"type": "string"},
              "sameSite": {"type": "string"}
            }
          }
        }
      }
    }
  break:
    - {line: 10, drop: 1}
  fix:
    - {line: 120, from: "partitioned: this.partitioned,", to: "partitioned: this.partitioned"}
    - {line: 121, drop: 1}
  verify: |
    eq(new Cookie(ALL).toJSON().priority, undefined);
  hidden: |
    assert(!('priority' in new Cookie(ALL).data));

- name: rename-interval-milliseconds
  project: postgres-interval
  file: index.js
  goal: "A parsed interval has the fields of the contract. The text that it reads and writes stays as it is."
  contract: |
    {
      "name": "Interval",
      "fields": [
        {"name": "years", "type": "number"},
        {"name": "months", "type": "number"},
        {"name": "days", "type": "number"},
        {"name": "hours", "type": "number"},
        {"name": "minutes", "type": "number"},
        {"name": "seconds", "type": "number"},
        {"name": "milliseconds", "type": "number"}
      ]
    }
  break:
    - {line: 10, from: "{\"name\": \"milliseconds\", \"type\": \"number\"}", to: "{\"name\": \"millis\", \"type\": \"number\"}"}
  fix:
    - {line: 18, from: "if (this.milliseconds && filtered.indexOf('seconds') < 0) {", to: "if (this.millis && filtered.indexOf('seconds') < 0) {"}
    - {line: 29, from: "if (property === 'seconds' && this.milliseconds) {", to: "if (property === 'seconds' && this.millis) {"}
    - {line: 30, from: "value = (value + this.milliseconds / 1000).toFixed(6).replace(/\\.?0+$/, '')", to: "value = (value + this.millis / 1000).toFixed(6).replace(/\\.?0+$/, '')"}
    - {line: 65, from: "if (property === 'seconds' && this.milliseconds) {", to: "if (property === 'seconds' && this.millis) {"}
    - {line: 66, from: "value = (value + this.milliseconds / 1000).toFixed(6).replace(/0+$/, '')", to: "value = (value + this.millis / 1000).toFixed(6).replace(/0+$/, '')"}
    - {line: 91, from: "milliseconds: 12", to: "millis: 12"}
    - {line: 94, from: "var negatives = ['hours', 'minutes', 'seconds', 'milliseconds']", to: "var negatives = ['hours', 'minutes', 'seconds', 'millis']"}
    - {line: 114, from: "value = property === 'milliseconds'", to: "value = property === 'millis'"}
  verify: |
    eq(interval('00:00:01.5').millis, 500);
  hidden: |
    eq(interval('-00:00:01.5').millis, -500);
    eq(interval('00:00:00.25').toPostgres(), '0.25 seconds');

- name: add-interval-weeks
  project: postgres-interval
  file: index.d.ts
  goal: "IPostgresInterval declares each field of the contract, as optional."
  contract: |
    {
      "title": "Interval",
      "type": "object",
      "properties": {
        "years": {"type": "number"},
        "months": {"type": "number"},
        "days": {"type": "number"},
        "hours": {"type": "number"},
        "minutes": {"type": "number"},
        "seconds": {"type": "number"},
        "milliseconds": {"type": "number"}
      }
    }
  break:
    - {line: 6, add: "    \"weeks\": {\"type\": \"number\"},"}
  fix:
    - {line: 4, add: "    weeks?: number;"}
  verify: |
    assert(/weeks/.test(read('index.d.ts')));
  hidden: |
    eq(declared()['weeks?'], 'number');

- name: rename-tar-linkname
  project: tar-stream
  file: headers.js
  goal: "The headers that encode and encodePax take, and that decode returns, have the fields of the contract, with their types. The bytes of an archive stay as they are."
  contract: |
    {
      "name": "Header",
      "fields": [
        {"name": "name", "type": "string"},
        {"name": "mode", "type": "integer"},
        {"name": "uid", "type": "integer"},
        {"name": "gid", "type": "integer"},
        {"name": "size", "type": "integer"},
        {"name": "mtime", "type": "Date"},
        {"name": "type", "type": "string"},
        {"name": "linkname", "type": "string"},
        {"name": "uname", "type": "string"},
        {"name": "gname", "type": "string"},
        {"name": "devmajor", "type": "integer"},
        {"name": "devminor", "type": "integer"}
      ]
    }
  break:
    - {line: 11, from: "{\"name\": \"linkname\", \"type\": \"string\"},", to: "{\"name\": \"linkTarget\", \"type\": \"string\"},"}
  fix:
    - {line: 167, from: "if (opts.linkname) result += addLength(' linkpath=' + opts.linkname + '\\n')", to: "if (opts.linkTarget) result += addLength(' linkpath=' + opts.linkTarget + '\\n')"}
    - {line: 213, from: "if (opts.linkname && Buffer.byteLength(opts.linkname) > 100) return null", to: "if (opts.linkTarget && Buffer.byteLength(opts.linkTarget) > 100) return null"}
    - {line: 224, from: "if (opts.linkname) buf.write(opts.linkname, 157)", to: "if (opts.linkTarget) buf.write(opts.linkTarget, 157)"}
    - {line: 250, from: "var linkname = buf[157] === 0 ? null : decodeStr(buf, 157, 100, filenameEncoding)", to: "var linkTarget = buf[157] === 0 ? null : decodeStr(buf, 157, 100, filenameEncoding)"}
    - {line: 289, from: "linkname,", to: "linkTarget,"}
  verify: |
    eq(trip({ type: 'symlink', linkTarget: 'c' }).linkTarget, 'c');
  hidden: |
    eq(sorted(trip({ linkTarget: 'c' })), sorted({ ...HEADER, linkTarget: 'c' }));
    eq(encode({ ...HEADER, linkTarget: 'x'.repeat(101) }), null);
    eq(encodePax({ linkTarget: 'c' }).toString(), '14 linkpath=c\n');

- name: retype-tar-mtime
  project: tar-stream
  file: headers.js
  goal: "The headers that encode and encodePax take, and that decode returns, have the fields of the contract, with their types. The bytes of an archive stay as they are. A time that is an integer counts seconds since 1970."
  contractPath: [header]
  contract: |
    {
      "header": {
        "name": "string",
        "mode": "integer",
        "uid": "integer",
        "gid": "integer",
        "size": "integer",
        "mtime": "Date",
        "type": "string",
        "linkname": "string",
        "uname": "string",
        "gname": "string",
        "devmajor": "integer",
        "devminor": "integer"
      }
    }
  break:
    - {line: 8, from: "\"mtime\": \"Date\",", to: "\"mtime\": \"integer\","}
  fix:
    - {line: 220, from: "buf.write(encodeOct((opts.mtime.getTime() / 1000) | 0, 11), 136)", to: "buf.write(encodeOct(opts.mtime, 11), 136)"}
    - {line: 287, from: "mtime: new Date(1000 * mtime),", to: "mtime,"}
  verify: |
    assert.strictEqual(trip({ mtime: 5 }).mtime, 5);
  hidden: |
    eq(sorted(trip({ mtime: 64, linkname: 'c' })), sorted({ ...HEADER, mtime: 64, linkname: 'c' }));
    eq(encode({ ...HEADER, mtime: 64 }).toString('ascii', 136, 147), '00000000100');

- name: extend-tar-entry-types
  project: tar-stream
  file: headers.js
  goal: "Each entry type of the contract is encoded as its flag and decoded from it."
  contractPath: [typeflags]
  contract: |
    {
      "typeflags": {
        "file": 0,
        "link": 1,
        "symlink": 2,
        "character-device": 3,
        "block-device": 4,
        "directory": 5,
        "fifo": 6,
        "contiguous-file": 7,
        "pax-header": 72
      }
    }
  break:
    - {line: 11, from: "\"pax-header\": 72", to: "\"pax-header\": 72,\n    \"gnu-sparse\": 35"}
  fix:
    - {line: 43, add: "    case 35:\n      return 'gnu-sparse'"}
    - {line: 75, add: "    case 'gnu-sparse':\n      return 35"}
  verify: |
    eq(trip({ type: 'gnu-sparse' }).type, 'gnu-sparse');
  hidden: |
    for (const [type, flag] of Object.entries({'file': 0, 'link': 1, 'symlink': 2, 'character-device': 3, 'block-device': 4, 'directory': 5, 'fifo': 6, 'contiguous-file': 7, 'pax-header': 72, 'gnu-sparse': 35})) {
      eq([encode({ ...HEADER, type })[156] - 48, trip({ type }).type], [flag, type]);
    }
    eq(trip({ type: 'other' }).type, 'file');

- name: rename-symbol-warning
  project: log-symbols
  file: index.js
  goal: "There is a symbol for each level of the contract and no other, with or without Unicode."
  contract: |
    {
      "title": "Level",
      "type": "string",
      "enum": ["info", "success", "warning", "error"]
    }
  break:
    - {line: 4, from: "\"enum\": [\"info\", \"success\", \"warning\", \"error\"]", to: "\"enum\": [\"info\", \"success\", \"warn\", \"error\"]"}
  fix:
    - {line: 8, from: "warning: chalk.yellow('⚠'),", to: "warn: chalk.yellow('⚠'),"}
    - {line: 15, from: "warning: chalk.yellow('‼'),", to: "warn: chalk.yellow('‼'),"}
  verify: |
    eq(symbols(true).warn, 'yellow ⚠');
  hidden: |
    eq(symbols(false).warn, 'yellow ‼');

- name: extend-symbol-levels
  project: log-symbols
  file: index.js
  goal: "Each level of the contract has its symbol, and its fallback for terminals without Unicode, in its color."
  contractPath: [levels]
  contract: |
    {
      "levels": {
        "info": {"color": "blue", "symbol": "ℹ", "fallback": "i"},
        "success": {"color": "green", "symbol": "✔", "fallback": "√"},
        "warning": {"color": "yellow", "symbol": "⚠", "fallback": "‼"},
        "error": {"color": "red", "symbol": "✖", "fallback": "×"}
      }
    }
  break:
    - {line: 6, from: "\"error\": {\"color\": \"red\", \"symbol\": \"✖\", \"fallback\": \"×\"}", to: "\"error\": {\"color\": \"red\", \"symbol\": \"✖\", \"fallback\": \"×\"},\n    \"debug\": {\"color\": \"gray\", \"symbol\": \"●\", \"fallback\": \"*\"}"}
  fix:
    - {line: 9, from: "error: chalk.red('✖')", to: "error: chalk.red('✖'),\n\tdebug: chalk.gray('●')"}
    - {line: 16, from: "error: chalk.red('×')", to: "error: chalk.red('×'),\n\tdebug: chalk.gray('*')"}
  verify: |
    eq(symbols(true).debug, 'gray ●');
  hidden: |
    eq(symbols(false).debug, 'gray *');

- name: rename-dots-size
  project: react-native-indicators
  file: src/components/dot-indicator/index.js
  goal: "DotIndicator declares, defaults and reads its props under the names that the contract gives."
  contract: |
    {
      "name": "DotIndicator",
      "props": [
        {"name": "animationEasing", "type": "function"},
        {"name": "color", "type": "string"},
        {"name": "count", "type": "integer"},
        {"name": "size", "type": "number"}
      ]
    }
  break:
    - {line: 7, from: "{\"name\": \"size\", \"type\": \"number\"}", to: "{\"name\": \"dotSize\", \"type\": \"number\"}"}
  fix:
    - {line: 14, from: "size: 16,", to: "dotSize: 16,"}
    - {line: 21, from: "size: PropTypes.number,", to: "dotSize: PropTypes.number,"}
    - {line: 31, from: "let { size, color: backgroundColor } = this.props;", to: "let { dotSize, color: backgroundColor } = this.props;"}
    - {line: 34, from: "width: size,", to: "width: dotSize,"}
    - {line: 35, from: "height: size,", to: "height: dotSize,"}
    - {line: 36, from: "margin: size / 2,", to: "margin: dotSize / 2,"}
    - {line: 37, from: "borderRadius: size / 2,", to: "borderRadius: dotSize / 2,"}
  verify: |
    eq(dot({ dotSize: 10 }).width, 10);
  hidden: |
    const { height, margin, borderRadius } = dot({ dotSize: 10 });
    eq([height, margin, borderRadius], [10, 5, 5]);

- name: remove-dots-easing
  project: react-native-indicators
  file: src/components/dot-indicator/index.js
  goal: "DotIndicator has a default for each prop of the contract, and for no other."
  contract: |
    {
      "title": "DotIndicatorProps",
      "type": "object",
      "properties": {
        "animationEasing": {"type": "function"},
        "color": {"type": "string"},
        "count": {"type": "integer"},
        "size": {"type": "number"}
      }
    }
  break:
    - {line: 5, drop: 1}
  fix:
    - {line: 3, from: "import { Animated, Easing } from 'react-native';", to: "import { Animated } from 'react-native';"}
    - {line: 10, drop: 2}
  verify: |
    assert(!('animationEasing' in Dots.defaultProps));
  hidden: |
    eq(Object.keys(Dots.defaultProps).sort(), ['color', 'count', 'size']);

- name: add-error-syscall
  project: serialize-error
  file: index.js
  goal: "The fields of the contract, and no others, are copied from an error even when they are inherited or hidden. The contract says which are enumerable on a deserialized error."
  contract: |
    {
      "name": "ErrorObject",
      "fields": [
        {"name": "name", "type": "string", "enumerable": false},
        {"name": "message", "type": "string", "enumerable": false},
        {"name": "stack", "type": "string", "enumerable": false},
        {"name": "code", "type": "string", "enumerable": true}
      ]
    }
  break:
    - {line: 7, from: "{\"name\": \"code\", \"type\": \"string\", \"enumerable\": true}", to: "{\"name\": \"code\", \"type\": \"string\", \"enumerable\": true},\n    {\"name\": \"syscall\", \"type\": \"string\", \"enumerable\": true}"}
  fix:
    - {line: 30, from: "{property: 'code', enumerable: true}", to: "{property: 'code', enumerable: true},\n\t{property: 'syscall', enumerable: true}"}
  verify: |
    eq(serializeError(inherited()).syscall, 'read');
  hidden: |
    assert(Object.keys(deserializeError(inherited())).includes('syscall'));

- name: remove-error-stack
  project: serialize-error
  file: index.js
  goal: "The fields of the contract, and no others, are copied from an error even when they are inherited or hidden."
  contractPath: [components, schemas, Error]
  contract: |
    {
      "openapi": "3.0.3",
      "components": {
        "schemas": {
          "Error": {
            "type": "object",
            "properties": {
              "name": {"type": "string"},
              "message": {"type": "string"},
              "stack": {"type": "string"},
              "code": {"type": "string"}
            }
          }
        }
      }
    }
  break:
    - {line: 10, drop: 1}
  fix:
    - {line: 29, drop: 1}
  verify: |
    eq(serializeError(new Error('m')).stack, undefined);
  hidden: |
    eq(Object.keys(serializeError(new Error('m'))).sort(), ['message', 'name']);

- name: rename-dns-record-tags
  project: python-digitalocean
  file: digitalocean/Record.py
  goal: "A Record has an attribute for each field of the contract, None by default, and sends them all when it is created or saved."
  contractPath: [components, schemas, DomainRecord]
  contract: |
    {
      "openapi": "3.0.3",
      "components": {
        "schemas": {
          "DomainRecord": {
            "type": "object",
            "properties": {
              "type": {"type": "string"},
              "name": {"type": "string"},
              "data": {"type": "string"},
              "priority": {"type": "integer"},
              "port": {"type": "integer"},
              "ttl": {"type": "integer"},
              "weight": {"type": "integer"},
              "flags": {"type": "integer"},
              "tags": {"type": "string"}
            }
          }
        }
      }
    }
  break:
    - {line: 16, from: "\"tags\": {\"type\": \"string\"}", to: "\"tag\": {\"type\": \"string\"}"}
  fix:
    - {line: 19, from: "tags (string): The parameter tag for CAA records. Valid values are", to: "tag (string): The parameter tag for CAA records. Valid values are"}
    - {line: 34, from: "self.tags = None", to: "self.tag = None"}
    - {line: 61, from: "tags (string): The parameter tag for CAA records. Valid values are", to: "tag (string): The parameter tag for CAA records. Valid values are"}
    - {line: 73, from: "\"tags\": self.tags", to: "\"tag\": self.tag"}
    - {line: 107, from: "\"tags\": self.tags", to: "\"tag\": self.tag"}
  verify: |
    eq(py(`sent('create', tag='issue')`).params.tag, 'issue');
  hidden: |
    eq(py(`sent('save', tag='iodef')`).params.tag, 'iodef');

- name: add-dns-record-comment
  project: python-digitalocean
  file: digitalocean/Record.py
  goal: "A Record has an attribute for each field of the contract, None by default, and sends them all when it is created or saved."
  contract: |
    {
      "title": "DomainRecord",
      "type": "object",
      "properties": {
        "type": {"type": "string"},
        "name": {"type": "string"},
        "data": {"type": "string"},
        "priority": {"type": "integer"},
        "port": {"type": "integer"},
        "ttl": {"type": "integer"},
        "weight": {"type": "integer"},
        "flags": {"type": "integer"},
        "tags": {"type": "string"}
      }
    }
  break:
    - {line: 13, from: "\"tags\": {\"type\": \"string\"}", to: "\"tags\": {\"type\": \"string\"},\n    \"comment\": {\"type\": \"string\"}"}
  fix:
    - {line: 34, add: "        self.comment = None"}
    - {line: 73, from: "\"tags\": self.tags", to: "\"tags\": self.tags,\n            \"comment\": self.comment"}
    - {line: 107, from: "\"tags\": self.tags", to: "\"tags\": self.tags,\n            \"comment\": self.comment"}
  verify: |
    eq(py(`sent('create', comment='c')`).params.comment, 'c');
  hidden: |
    eq(py(`sent('save', comment='c')`).params.comment, 'c');

- name: extend-distance-units
  project: haversine
  file: haversine/haversine.py
  goal: "Unit has exactly the members of the contract, and a distance can be given in each."
  contract: |
    {
      "name": "Unit",
      "values": [
        {"name": "KILOMETERS", "value": "km"},
        {"name": "METERS", "value": "m"},
        {"name": "MILES", "value": "mi"},
        {"name": "NAUTICAL_MILES", "value": "nmi"},
        {"name": "FEET", "value": "ft"},
        {"name": "INCHES", "value": "in"},
        {"name": "RADIANS", "value": "rad"},
        {"name": "DEGREES", "value": "deg"}
      ]
    }
  break:
    - {line: 5, add: "    {\"name\": \"CENTIMETERS\", \"value\": \"cm\"},"}
  fix:
    - {line: 19, add: "    CENTIMETERS = 'cm'"}
    - {line: 49, add: "    Unit.CENTIMETERS:      100000.0,"}
  verify: |
    eq(py(`far(Unit.CENTIMETERS)`), 11119508);
  hidden: |
    eq(py(`far('cm')`), 11119508);

- name: remove-distance-inches
  project: haversine
  file: haversine/haversine.py
  goal: "Unit has exactly the members of the contract, and a distance can be given in each."
  contract: |
    {
      "title": "Unit",
      "type": "string",
      "enum": ["km", "m", "mi", "nmi", "ft", "in", "rad", "deg"]
    }
  break:
    - {line: 4, from: "\"enum\": [\"km\", \"m\", \"mi\", \"nmi\", \"ft\", \"in\", \"rad\", \"deg\"]", to: "\"enum\": [\"km\", \"m\", \"mi\", \"nmi\", \"ft\", \"rad\", \"deg\"]"}
  fix:
    - {line: 23, drop: 1}
    - {line: 53, drop: 1}
  verify: |
    assert(!py(`[u.value for u in Unit]`).includes('in'));
  hidden: |
    eq(py(`[hasattr(Unit, 'INCHES'), 'in' in sys.modules['haversine.haversine']._CONVERSIONS]`), [false, false]);

- name: rename-bucket-idx
  project: pyrate-limiter
  file: pyrate_limiter/sqlite_bucket.py
  goal: "A bucket's table has the columns of the contract, with their types. Old databases need no migration."
  contract: |
    {
      "name": "bucket",
      "columns": [
        {"name": "idx", "type": "INTEGER"},
        {"name": "value", "type": "REAL"}
      ]
    }
  break:
    - {line: 4, from: "{\"name\": \"idx\", \"type\": \"INTEGER\"},", to: "{\"name\": \"id\", \"type\": \"INTEGER\"},"}
  fix:
    - {line: 71, from: "f\"CREATE TABLE IF NOT EXISTS {self.table} (idx INTEGER PRIMARY KEY AUTOINCREMENT, value REAL)\"", to: "f\"CREATE TABLE IF NOT EXISTS {self.table} (id INTEGER PRIMARY KEY AUTOINCREMENT, value REAL)\""}
    - {line: 120, from: "self.connection.execute(f\"DELETE FROM {self.table} WHERE idx IN ({placeholders})\", chunk)", to: "self.connection.execute(f\"DELETE FROM {self.table} WHERE id IN ({placeholders})\", chunk)"}
    - {line: 127, from: "rows = self.connection.execute(f\"SELECT idx FROM {self.table} ORDER BY idx LIMIT ?\", (number,)).fetchall()", to: "rows = self.connection.execute(f\"SELECT id FROM {self.table} ORDER BY id LIMIT ?\", (number,)).fetchall()"}
    - {line: 132, from: "rows = self.connection.execute(f\"SELECT value FROM {self.table} ORDER BY idx\").fetchall()", to: "rows = self.connection.execute(f\"SELECT value FROM {self.table} ORDER BY id\").fetchall()"}
  verify: |
    eq(Object.keys(py('columns')), ['id', 'value']);
  hidden: |
    eq(py(`[b.put(2), b.put(1), b.get(), b.all_items()]`), [1, 1, 1, [1]]);

- name: retype-bucket-value
  project: pyrate-limiter
  file: pyrate_limiter/sqlite_bucket.py
  goal: "A bucket's table has the columns of the contract, with their types. Old databases need no migration."
  contractPath: [columns]
  contract: |
    {
      "columns": {"idx": "INTEGER", "value": "REAL"}
    }
  break:
    - {line: 2, from: "\"columns\": {\"idx\": \"INTEGER\", \"value\": \"REAL\"}", to: "\"columns\": {\"idx\": \"INTEGER\", \"value\": \"NUMERIC\"}"}
  fix:
    - {line: 71, from: "f\"CREATE TABLE IF NOT EXISTS {self.table} (idx INTEGER PRIMARY KEY AUTOINCREMENT, value REAL)\"", to: "f\"CREATE TABLE IF NOT EXISTS {self.table} (idx INTEGER PRIMARY KEY AUTOINCREMENT, value NUMERIC)\""}
  verify: |
    eq(py('columns').value[0], 'NUMERIC');
  hidden: |
    eq(py(`[b.put(1.5), b.all_items()]`), [1, [1.5]]);

- name: extend-limiter-durations
  project: pyrate-limiter
  file: pyrate_limiter/constants.py
  goal: "Duration has a constant for each period of the contract, in seconds."
  contractPath: [Duration]
  contract: |
    {
      "Duration": {
        "SECOND": 1,
        "MINUTE": 60,
        "HOUR": 3600,
        "DAY": 86400,
        "MONTH": 2592000
      }
    }
  break:
    - {line: 6, add: "    \"WEEK\": 604800,"}
  fix:
    - {line: 5, add: "    WEEK = 3600 * 24 * 7"}
  verify: |
    eq(py('Duration.WEEK'), 604800);
  hidden: |
    eq(py('Duration.WEEK // Duration.DAY'), 7);

- name: add-playlist-key-id
  project: m3u8
  file: m3u8/model.py
  goal: "A Key takes, keeps, compares and writes the attributes of the contract, and no others. A new one is optional, and is written like IV: in capitals, without quotes."
  contract: |
    {
      "title": "Key",
      "type": "object",
      "properties": {
        "method": {"type": "string"},
        "uri": {"type": "string"},
        "iv": {"type": "string"},
        "keyformat": {"type": "string"},
        "keyformatversions": {"type": "string"}
      }
    }
  break:
    - {line: 9, from: "\"keyformatversions\": {\"type\": \"string\"}", to: "\"keyformatversions\": {\"type\": \"string\"},\n    \"keyid\": {\"type\": \"string\"}"}
  fix:
    - {line: 857, add: "        keyid=None,"}
    - {line: 864, add: "        self.keyid = keyid"}
    - {line: 879, add: "        if self.keyid:\n            output.append(\"KEYID=%s\" % self.keyid)"}
    - {line: 892, add: "            and self.keyid == other.keyid"}
  verify: |
    assert(py(`attributes(key(keyid='0X2'))`).includes('KEYID=0X2'));
  hidden: |
    eq(py(`[key(keyid='a').keyid, key(keyid='a') == key(keyid='b')]`), ['a', false]);

- name: remove-playlist-key-versions
  project: m3u8
  file: m3u8/model.py
  goal: "A Key takes, keeps, compares and writes the attributes of the contract, and no others."
  contract: |
    {
      "name": "Key",
      "attributes": [
        {"name": "method", "type": "string"},
        {"name": "uri", "type": "string"},
        {"name": "iv", "type": "string"},
        {"name": "keyformat", "type": "string"},
        {"name": "keyformatversions", "type": "string"}
      ]
    }
  break:
    - {line: 7, from: "{\"name\": \"keyformat\", \"type\": \"string\"},", to: "{\"name\": \"keyformat\", \"type\": \"string\"}"}
    - {line: 8, drop: 1}
  fix:
    - {line: 857, drop: 1}
    - {line: 864, drop: 1}
    - {line: 878, drop: 2}
    - {line: 892, drop: 1}
  verify: |
    assert(!py(`str(key(**KEY))`).includes('KEYFORMATVERSIONS'));
  hidden: |
    eq(py(`[hasattr(key(), 'keyformatversions'), key(**KEY) == key(**KEY)]`), [false, true]);

- name: add-playlist-max-hold-back
  project: m3u8
  file: m3u8/model.py
  goal: "ServerControl takes and keeps each attribute of the contract, None by default, and writes those that are set, in capitals with hyphens."
  contractPath: [ServerControl]
  contract: |
    {
      "ServerControl": {
        "can_skip_until": "number",
        "can_block_reload": "string",
        "hold_back": "number",
        "part_hold_back": "number",
        "can_skip_dateranges": "string"
      }
    }
  break:
    - {line: 7, from: "\"can_skip_dateranges\": \"string\"", to: "\"can_skip_dateranges\": \"string\",\n    \"max_hold_back\": \"number\""}
  fix:
    - {line: 1329, add: "        max_hold_back=None,"}
    - {line: 1335, add: "        self.max_hold_back = max_hold_back"}
    - {line: 1345, from: "for attr in [\"hold_back\", \"part_hold_back\"]:", to: "for attr in [\"hold_back\", \"part_hold_back\", \"max_hold_back\"]:"}
  verify: |
    eq(py(`str(ServerControl(max_hold_back=9))`), '#EXT-X-SERVER-CONTROL:MAX-HOLD-BACK=9');
  hidden: |
    eq(py(`attributes(ServerControl(hold_back=3, max_hold_back=4.5))`), ['HOLD-BACK=3', 'MAX-HOLD-BACK=4.5']);

- name: extend-png-levels
  project: go-png
  file: writer.go
  goal: "There is a CompressionLevel constant for each value of the contract and no other. Each selects the zlib level of the same name, and any other number selects the default."
  contract: |
    {
      "name": "CompressionLevel",
      "values": [
        {"name": "DefaultCompression", "value": 0},
        {"name": "NoCompression", "value": -1},
        {"name": "BestSpeed", "value": -2},
        {"name": "BestCompression", "value": -3}
      ]
    }
  break:
    - {line: 7, from: "{\"name\": \"BestCompression\", \"value\": -3}", to: "{\"name\": \"BestCompression\", \"value\": -3},\n    {\"name\": \"HuffmanOnly\", \"value\": -4}"}
  fix:
    - {line: 61, add: "\tHuffmanOnly        CompressionLevel = -4"}
    - {line: 574, add: "\tcase HuffmanOnly:\n\t\treturn zlib.HuffmanOnly"}
  verify: |
    eq(go('fmt.Println(HuffmanOnly)'), '-4');
  hidden: |
    eq(go('data := encode(HuffmanOnly); fmt.Printf("%T %v", HuffmanOnly, bytes.Equal(data, zip(data, zlib.HuffmanOnly)))'), 'png.CompressionLevel true');

- name: remove-png-best-speed
  project: go-png
  file: writer.go
  goal: "There is a CompressionLevel constant for each value of the contract and no other. Each selects the zlib level of the same name, and any other number selects the default."
  contractPath: [CompressionLevel]
  contract: |
    {
      "CompressionLevel": {
        "DefaultCompression": 0,
        "NoCompression": -1,
        "BestSpeed": -2,
        "BestCompression": -3
      }
    }
  break:
    - {line: 5, drop: 1}
  fix:
    - {line: 60, drop: 1}
    - {line: 571, drop: 2}
  verify: |
    eq(go('fmt.Println(bytes.Equal(encode(-2), encode(DefaultCompression)))'), 'true');
  hidden: |
    assert.throws(() => go('fmt.Println(BestSpeed)'));

- name: rename-smtp-server-name
  project: go-smtp
  file: auth.go
  goal: "ServerInfo has the fields of the contract."
  contract: |
    {
      "name": "ServerInfo",
      "fields": [
        {"name": "Name", "type": "string"},
        {"name": "TLS", "type": "bool"},
        {"name": "Auth", "type": "[]string"}
      ]
    }
  break:
    - {line: 4, from: "{\"name\": \"Name\", \"type\": \"string\"},", to: "{\"name\": \"Host\", \"type\": \"string\"},"}
  fix:
    - {line: 35, from: "Name string   // SMTP server name", to: "Host string   // SMTP server name"}
    - {line: 36, from: "TLS  bool     // using TLS, with valid certificate for Name", to: "TLS  bool     // using TLS, with valid certificate for Host"}
    - {line: 67, from: "if !server.TLS && !isLocalhost(server.Name) {", to: "if !server.TLS && !isLocalhost(server.Host) {"}
    - {line: 70, from: "if server.Name != a.host {", to: "if server.Host != a.host {"}
  verify: |
    eq(go('fmt.Println(ServerInfo{Host: "h"}.Host)'), 'h');
  hidden: |
    eq(fields('ServerInfo'), ['Auth []string', 'Host string', 'TLS bool']);

- name: rename-smtp-server-auth
  project: go-smtp
  file: auth.go
  goal: "ServerInfo has the fields of the contract."
  contract: |
    {
      "Name": "string",
      "TLS": "bool",
      "Auth": "[]string"
    }
  break:
    - {line: 4, from: "\"Auth\": \"[]string\"", to: "\"Mechanisms\": \"[]string\""}
  fix:
    - {line: 35, from: "Name string   // SMTP server name", to: "Name       string   // SMTP server name"}
    - {line: 36, from: "TLS  bool     // using TLS, with valid certificate for Name", to: "TLS        bool     // using TLS, with valid certificate for Name"}
    - {line: 37, from: "Auth []string // advertised authentication mechanisms", to: "Mechanisms []string // advertised authentication mechanisms"}
  verify: |
    eq(go('fmt.Println(ServerInfo{Mechanisms: []string{"PLAIN"}}.Mechanisms)'), '[PLAIN]');
  hidden: |
    eq(fields('ServerInfo'), ['Mechanisms []string', 'Name string', 'TLS bool']);
    eq(go('var a Auth = CRAMMD5Auth("u", "s"); fmt.Println(a != nil)'), 'true');
