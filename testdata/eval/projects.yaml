# The code that cases break. README.md explains each key.
example:
  from: ../example
  load: process.env.VAR_DIR = 'var';
  verify: sh('node jobs/jobs.test.js');
  observe:
    - sh('node jobs/enricher.js && cat var/out/enricher.json')
    - sh('node jobs/similarity.js && cat var/out/similarity.json')
    - sh('node jobs/trend-scanner.js && cat var/out/trend-scanner.json')
    - "require('./api/routes/persons').create({ add() {} }, { name: 1 })"
    - Object.keys(require('./sdk/client'))
    - "(await import('./ui/table.mjs')).renderTable([{ name: '<b>' }]).includes('&lt;b>')"
example-stack:
  from: ../example
  observe:
    - "require('./api/routes/persons').create({ add() {} }, { name: 1 })"
    - Object.keys(require('./sdk/client'))
    - "(await import('./ui/table.mjs')).renderTable([{ name: '<b>' }]).includes('&lt;b>')"
shop:
  from: shop
  load: const shop = require('./orders'), orders = require('./orders.json');
  verify: eq(shop.total(orders[0]).cents, 500);
  observe:
    - orders.map(shop.total)
    - orders.map(shop.isOpen)
    - "require('./money').format({ cents: 5, currency: 'gbp' })"
    - sh('python3 report.py; python3 report.py Testville')
    - sh('bash count.sh; bash count.sh shipped; bash count.sh lost')
bytes:
  from: npm:bytes@3.1.2
  load: const bytes = require('./index');
  verify: eq(bytes(1024), '1KB');
  observe:
    - "['1kb', '1.5 MB', '-2gb', '3tb', '1pb', '12', 'x'].map((text) => bytes(text))"
    - "[0, 1023, 2 ** 21, 2 ** 31, 2 ** 41, 2 ** 51, NaN].map((n) => bytes(n))"
    - "bytes(1234567, { unit: 'kb', thousandsSeparator: ',', fixedDecimals: true, unitSeparator: ' ' })"
commander:
  from: npm:commander@12.1.0
  load: |
    const { Command } = require('./index');
    const tool = () => new Command('tool').exitOverride().configureOutput({ writeErr() {} }).option('-n, --name <name>', 'who', 'all');
    const codeOf = (...args) => { try { tool().argument('<file>').parse(args, { from: 'user' }); } catch (error) { return error.code; } };
  verify: "eq(tool().parse(['-n', 'x'], { from: 'user' }).opts().name, 'x');"
  observe:
    - "[codeOf(), codeOf('-n'), codeOf('a')]"
    - tool().helpInformation()
    - tool().addCommand(new Command('list').alias('ls').argument('[dir]')).helpInformation()
    - tool().helpOption('-n, --help').helpInformation()
content-type:
  from: npm:content-type@1.0.5
  load: const type = require('./index');
  verify: eq(type.parse('text/html').type, 'text/html');
  observe:
    - type.format(type.parse('Text/HTML; Charset="utf-8"; a="x y"'))
    - "type.format(type.parse({ headers: { 'content-type': 'a/b; c=d' } }))"
    - Object.values(type.parse('a/b; c=d')).map((value) => value.constructor?.name)
    - type.parse('nonsense')
    - type.parse('a/b; c')
    - "type.format({ type: 'nonsense' })"
cookie:
  from: npm:cookie@0.7.2
  load: const cookie = require('./index');
  verify: eq(cookie.parse('a=1').a, '1');
  observe:
    - "['', 'a=%20b; c=\"d\"; a=2', 'x; y=%E0'].map((text) => cookie.parse(text))"
    - "cookie.serialize('a', 'b c', { domain: 'example.com', path: '/', httpOnly: true, secure: true, expires: new Date(0) })"
    - "['low', 'Medium', 'high'].map((priority) => cookie.serialize('a', 'b', { priority }))"
    - "[true, 'lax', 'strict', 'none'].map((sameSite) => cookie.serialize('a', 'b', { sameSite }))"
    - "cookie.serialize('a', 'b', { priority: 'other' })"
    - "cookie.serialize('a', 'b', { expires: 1 })"
eventemitter3:
  from: npm:eventemitter3@5.0.1
  load: |
    const Emitter = require('./index');
    const heard = (how, listeners, ...args) => {
      const emitter = new Emitter(), calls = [];
      for (let i = 0; i < listeners; i++) emitter[how]('e', (...got) => calls.push(got));
      return [emitter.emit('e', ...args), emitter.emit('e'), calls, emitter.eventNames(), emitter.removeAllListeners().listenerCount('e')];
    };
  verify: eq(heard('on', 1, 'x')[2][0], ['x']);
  observe:
    - "[heard('on', 0), heard('once', 1, 1), heard('on', 2, 1, 2), heard('once', 3, 1, 2, 3, 4, 5, 6)]"
    - new Emitter().eventNames()
    - new Emitter().on('e', 1)
minimist:
  from: npm:minimist@1.2.8
  load: const minimist = require('./index');
  verify: eq(minimist(['-a', '1'], {}).a, 1);
  observe:
    - minimist(['-abc', '--no-d', '--e.f=0x10', '-g', '1', '-g', '2', '-g', '3', '--', '-h'])
    - "minimist(['-v', 'x', '-n', '1'], { boolean: 'v', string: 'n', alias: { n: 'name' }, default: { z: 1 } })"
    - "minimist(['-v'], { unknown: () => false })"
ms:
  from: npm:ms@2.1.3
  load: const ms = require('./index');
  verify: eq(ms('1s'), 1000);
  observe:
    - "['1y', '2 weeks', '1.5d', '-3h', '4 mins', '100', 'x'].map((text) => ms(text))"
    - "[5, 5e3, 9e4, 4e6, 2e8].flatMap((n) => [ms(n), ms(n, { long: true })])"
mustache:
  from: npm:mustache@4.2.0
  load: const { render } = require('./mustache');
  verify: "eq(render('{{a}}', { a: 1 }), '1');"
  observe:
    - "render('{{#l}}{{.}}{{t}},{{/l}}{{^n}}none{{/n}}{{a.b}}{{{h}}}{{h}}', { l: [1, 2], t: '!', a: { b: 3 }, h: '<' })"
    - "render('  {{>p}}\\n{{f}}{{#w}}x{{/w}}', { f: () => 1, w: () => (text) => text + text }, { p: 'a\\nb\\n' })"
    - render('{{#open}}', {})
picomatch:
  from: npm:picomatch@4.0.2
  load: const picomatch = require('./index'), { scan } = picomatch;
  verify: eq(scan('a/*.js').base, 'a');
  observe:
    - "['a/**/{b,c}', './x/[ab].js', '!y'].map((glob) => scan(glob, { tokens: true })).map((s) => [s.base, s.glob, s.isBrace, s.parts, s.tokens, s.maxDepth])"
    - "['a.js', 'b/c.js', 'd.md'].map((name) => picomatch('**/*.js')(name))"
range-parser:
  from: npm:range-parser@1.2.1
  load: const range = require('./index');
  verify: eq(range(10, 'x', {}), -2);
  observe:
    - "['bytes=0-4', 'bytes=-3', 'bytes=5-', 'bytes=20-30', 'bytes=0-2,1-5'].map((text) => range(10, text))"
    - "range(100, 'bytes=50-60,0-2,1-5', { combine: true })"
semver:
  from: npm:semver@7.6.3
  load: const semver = require('./index');
  verify: eq(semver.valid('1.2.3'), '1.2.3');
  observe:
    - semver.sort(['1.0.0', '1.0.0-b.2', '1.0.0-b.10', '1.0.0+10', '1.0.0+9.1', '1.0.0+9', '0.9.0'])
    - "['major', 'minor', 'patch', 'premajor', 'prerelease'].map((step) => new semver.SemVer('1.2.3-a.1+b.2').inc(step).raw)"
    - new semver.SemVer('nonsense')
    - new semver.SemVer('1.2.3').inc('other')
css-mediaquery:
  from: npm:css-mediaquery@0.1.2
  load: |
    const { match, parse } = require('./index');
    const wide = (length, width) => match(`(width: ${length})`, { width });
  verify: eq(wide('2em', 32), true);
  observe:
    - "[['1rem', 16], ['5px', 5], ['2.54cm', 96], ['25.4mm', '25.4mm'], ['1mm', 1], ['1in', 96], ['1pt', 72], ['7', 7]].map((pair) => wide(...pair))"
    - "['screen', 'not screen', 'not print', 'print, (min-width: 5px)', '(max-resolution: 2dppx)'].map((query) => match(query, { type: 'screen', width: 9, resolution: 96 }))"
    - "parse('only screen and (min-width: 5px)').map((query) => [query.type, query.expressions])"
dj-database-url:
  from: pypi:dj-database-url==2.2.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import inspect, json, sys, typing
    sys.modules['typing_extensions'] = typing
    from dj_database_url import *
    URL = 'postgres://u:p@db.example:5432/app'
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py('parse(URL)').NAME, 'app');
  observe:
    - |-
      py(`[[parse(scheme + '://u:p@h:1/d?currentSchema=s&n=1&ssl-ca=c') for scheme in sorted(SCHEMES)], parse('sqlite://'), parse('sqlite://:memory:'), sorted(DBConfig.__annotations__)]`)
    - |-
      py(`[config(default=URL, engine='e', conn_max_age=5, conn_health_checks=True, ssl_require=True, test_options={'a': 1}), config(default=URL, test_options={'a': 1})]`)
    - py(`parse('other://h/d')`)
go-csv:
  from: goroot:encoding/csv
  load: &go |
    const fs = require('node:fs');
    const go = (body) => {
      const imports = ['fmt', 'os', 'reflect', 'strings'].filter((name) => body.includes(name + '.')).map((name) => `import "${name}"`);
      fs.mkdirSync('var/check', { recursive: true });
      fs.writeFileSync('var/check/main.go', `package main\nimport . "subject"\n${imports.join('\n')}\nfunc main() {\n${body}\n}\n`);
      return sh('go run -trimpath ./var/check').trimEnd();
    };
    const listFields = (type) => `for f := range reflect.TypeFor[${type}]().Fields() { if f.IsExported() { fmt.Println(f.Name, f.Type) } }`;
    const fields = (type) => go(listFields(type)).split('\n').sort();
  observe:
    - |-
      go(`for _, text := range []string{"a, b\\n#c\\nd,e", "a,b\\nc", "a\\"b"} {
        r := NewReader(strings.NewReader(text)); r.Comment = '#'; r.TrimLeadingSpace = true; fmt.Println(r.ReadAll()) }
        w := NewWriter(os.Stdout); w.UseCRLF = true; w.WriteAll([][]string{{"a", "", "b,c", "d\\"e"}}); fmt.Println(ErrTrailingComma)`)
go-pem:
  from: goroot:encoding/pem
  load: *go
  observe:
    - |-
      go(`b, rest := Decode([]byte("x\\n-----BEGIN NOTE-----\\nB: 2\\nProc-Type: 4\\n\\naGk=\\n-----END NOTE-----\\ny"))
        fmt.Println(b.Headers, b.Bytes, rest, string(EncodeToMemory(b)), Encode(os.Stdout, &Block{Headers: map[string]string{"a:": ""}}))`)
go-token:
  from: goroot:go/token
  load: *go
  observe:
    - |-
      go(`for _, t := range []Token{IDENT, ADD, ARROW, COLON, BREAK, VAR, TILDE} { fmt.Println(t, t.IsOperator(), t.IsKeyword(), t.IsLiteral(), t.Precedence()) }
        f := NewFileSet().AddFile("a.go", -1, 20); f.AddLine(5); p := f.Position(f.Pos(7)); fmt.Println(p, p.Offset, Lookup("func"))`)
loglevel:
  from: npm:loglevel@1.9.2
  load: |
    const log = require('./lib/loglevel');
    const heard = (level) => {
      const logger = log.getLogger(Symbol()), names = [];
      logger.methodFactory = (name) => () => names.push(name);
      logger.setLevel(level);
      for (const name of ['trace', 'debug', 'info', 'warn', 'error', 'fatal']) logger[name]?.();
      return names;
    };
  verify: eq(heard('silent'), []);
  observe:
    - "['debug', 'info', 'warn', 'error'].map(heard)"
    - log.getLevel() === log.levels.WARN
    - log.setLevel('other')
persist-queue:
  from: pypi:persist-queue==1.0.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, tempfile
    from persistqueue import FILOSQLiteAckQueue, PDict, SQLiteAckQueue, UniqueAckQ
    home = tempfile.TemporaryDirectory()
    def filled(kind):
        queue = kind(tempfile.mkdtemp(dir=home.name))
        queue.put('a'), queue.put('b')
        return queue
    def columns(store):
        return {row[1]: row[2] for row in store._getter.execute('PRAGMA table_info(%s)' % store._table_name)}
    KINDS = SQLiteAckQueue, FILOSQLiteAckQueue, UniqueAckQ
    q, d = filled(SQLiteAckQueue), PDict(home.name, 'd')
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py('q.get(block=False)'), 'a');
  observe:
    - py(`[[k.ack(k.get(block=False)), k.nack(k.get(block=False)), k.acked_count(), k.ready_count(), [[r['id'], r['data'], r['status']] for r in k.queue()]] for k in map(filled, KINDS)]`)
    - py(`[q.update('c', id=1), q.get(block=False, id=1), q.get(block=False, id=1, next_in_order=True), filled(UniqueAckQ).put('a')]`)
    - py(`[d.__setitem__('k', 1), d.__setitem__('k', 2), d['k'], len(d), d.__delitem__('k'), 'k' in d]`)
pg-connection-string:
  from: npm:pg-connection-string@2.7.0
  load: |
    const parse = require('./index');
    const declared = () => {
      const text = require('node:fs').readFileSync('index.d.ts', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '');
      const members = text.match(/interface ConnectionOptions\s*{([^]*)}/)[1].matchAll(/(\w+\??)\s*:([^;,\n]+)/g);
      return Object.fromEntries([...members].map(([, name, type]) => [name, type.split('|').map((part) => part.trim()).sort().join('|')]).sort());
    };
  verify: eq(parse('postgres://u@db.example/app').user, 'u');
  observe:
    - declared()
    - "['postgres://u:p@h:1/d?ssl=1&application_name=a', 'postgres://h:2/d?sslmode=no-verify', 'socket:/run/x?db=d&encoding=utf8', '/run/x d'].map((text) => Object.entries(parse(text)).sort())"
retry:
  from: npm:retry@0.13.1
  load: const retry = require('./index');
  verify: eq(retry.timeouts().length, 10);
  observe:
    - retry.timeouts()
    - "retry.timeouts({ retries: 4, factor: 3, maxTimeout: 5000 })"
    - "[retry.timeouts([3, 1]), retry.timeouts({ retries: 0, forever: true })]"
    - "retry.timeouts({ maxTimeout: 1 })"
schedule:
  from: pypi:schedule==1.2.2
  load: |
    const py = (expression) => {
      process.env.CODE = `import datetime, json
    from schedule import *
    job = every(5).minutes.do(len, 'x')
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py('job.run()'), 1);
  observe:
    - py(`[job.run(), [name for name in dir(job) if name[0] != '_'], repr(job).split(' (last')[0], '[never]' in repr(job), round(idle_seconds() / 60)]`)
    - py(`[repr(every().monday.at('10:30').do(len, 'x')).split(' (last')[0], len(every().hour.tag('t').until('2999-01-01').do(len, 'x').tags), len(get_jobs('t'))]`)
    - py(`every().do(len, 'x')`)
set-cookie-parser:
  from: npm:set-cookie-parser@2.7.1
  load: const { parse, parseString } = require('./lib/set-cookie');
  verify: eq(parseString('a=b%20c').value, 'b c');
  observe:
    - "Object.entries(parseString('a%20b=c%20d; Max-Age=5; Secure; HttpOnly; SameSite=Lax; Partitioned; Path=/; Expires=Thu, 01 Jan 1970 00:00:01 GMT')).sort()"
    - "[parse('', { map: true }), Object.keys(parse({ headers: { 'Set-Cookie': ['a=1', 'b=2'] } }, { map: true }))]"
statuses:
  from: npm:statuses@2.0.1
  load: const status = require('./index');
  verify: eq(status(404), 'Not Found');
  observe:
    - "[status.message, status.redirect, status.empty, status.retry]"
    - status('use proxy')
    - status(299)
conventional-commit-types:
  from: npm:conventional-commit-types@3.0.0
  load: const { types } = require('./index.json');
  verify: eq(types.fix.title, 'Bug Fixes');
  observe:
    - Object.keys(require('./index.json'))
    - Object.keys(types).sort().map((name) => [name, Object.entries(types[name]).sort()])
cookiejar:
  from: npm:cookiejar@2.1.4
  load: |
    const { Cookie, CookieAccessInfo, CookieJar } = require('./cookiejar');
    const FULL = 'a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT; Domain=example.com; Path=/x; Secure; HttpOnly';
    const kept = (...texts) => {
      const jar = new CookieJar();
      for (const text of texts) jar.setCookie(text);
      return jar.getCookies(CookieAccessInfo.All).map((cookie) => cookie.value);
    };
  verify: eq(Cookie('a=1').toValueString(), 'a=1');
  observe:
    - "['a=1', 'a=1; Expires', FULL].map((text) => [Object.entries(Cookie(text)).sort(), String(Cookie(text))])"
    - "[[true, false], [true, true], [false, false]].map((access) => Cookie(FULL).matches(CookieAccessInfo('example.com', '/x', ...access)))"
    - "[kept('a=1', 'b=2'), kept('a=1', 'a=2'), kept(FULL), kept('a=1', 'a=2; Expires=Thu, 01 Jan 1970 00:00:01 GMT')]"
dj-email-url:
  from: pypi:dj-email-url==1.0.6
  load: |
    const py = (expression) => {
      process.env.CODE = `import json
    from dj_email_url import *
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -W ignore -c "$CODE"'));
    };
  verify: eq(py(`parse('smtp://')`).EMAIL_PORT, 25);
  observe:
    - py(`[SCHEMES, [parse(scheme + rest) for scheme in sorted(SCHEMES) for rest in ('://', '://u:p@h:1/d?ssl=1&timeout=3', '://h?tls=y&_server_email=a&_default_from_email=b')]]`)
go-scanner:
  from: goroot:text/scanner
  load: *go
  observe:
    - |-
      go(`var s Scanner; s.Init(strings.NewReader("a 1.5\\n  'c' // d\\nef\\n")); fmt.Println(s.Pos().String()); s.Filename = "f"
        for t := s.Scan(); t != EOF; t = s.Scan() { fmt.Println(TokenString(t), s.Position.String(), s.Offset, s.Pos().String()) }
        fmt.Println(s.Position.String(), s.Pos().String())`)
go-syslog:
  from: goroot:log/syslog
  load: *go
  observe:
    - go(`fmt.Println(LOG_EMERG, LOG_DEBUG, LOG_KERN, LOG_USER, LOG_MAIL, LOG_DAEMON, LOG_AUTH, LOG_SYSLOG, LOG_LPR, LOG_NEWS, LOG_CRON, LOG_AUTHPRIV, LOG_FTP, LOG_LOCAL0, LOG_LOCAL3, LOG_LOCAL7)`)
iso8601-duration:
  from: npm:iso8601-duration@2.1.2
  load: |
    process.env.TZ = 'UTC';
    const { parse, end, toSeconds } = require('./lib/index'), START = new Date(0);
  verify: eq(parse('PT2H').hours, 2);
  observe:
    - "['P1Y2M4DT5H6M7.5S', 'P3D', 'PT1,5M'].map((text) => [Object.entries(parse(text)).sort(), end(parse(text), START), toSeconds(parse(text), START)])"
    - "[{}, { days: 1 }, { weeks: 1 }, { seconds: 5 }].map((duration) => toSeconds(duration, START))"
    - parse('P')
    - parse('PT1.5H1.5M')
junit-xml:
  from: pypi:junit-xml==1.9
  load: |
    const py = (expression) => {
      process.env.CODE = `import inspect, json, sys, types
    sys.modules['six'] = types.SimpleNamespace(u=str, iteritems=dict.items, PY2=False)
    from junit_xml import *
    tree = lambda element: [element.tag, element.attrib, element.text, [tree(child) for child in element]]
    written = lambda case: tree(TestSuite('s', [case]).build_xml_doc()[0])
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py(`written(TestCase('t'))`)[1].name, 't');
  observe:
    - py(`[[sorted(inspect.signature(kind).parameters), vars(kind('n'))] for kind in (TestCase, TestSuite)]`)
    - py(`tree(TestSuite('s', [TestCase('t', 'c', 1.5, 'out', 'err', 2, 'now', 'run', 'k', 'f', 3, 'l', 'u')], hostname='h', file='f', log='l', url='u', stdout='o', stderr='e').build_xml_doc())`)
litequeue:
  from: pypi:litequeue==0.9
  load: |
    const py = (expression) => {
      process.env.CODE = `import dataclasses, json
    from litequeue import *
    q = LiteQueue(':memory:')
    a, b, c = q.put('a'), q.put('b'), q.put('c')
    columns = {row[1]: row[2] for row in q.conn.execute('PRAGMA table_info(Queue)')}
    filled = lambda message: [message.data, message.status, {name: value is not None for name, value in dataclasses.asdict(message).items()}]
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py('q.pop().data'), 'a');
  observe:
    - |-
      py(`[columns, filled(a), filled(q._pop_returning()), filled(q._pop_transaction()), [filled(m) for m in q.list_locked(-1)],
        q.done(a.message_id), q.mark_failed(b.message_id), filled(q.get(a.message_id)), [filled(m) for m in q.list_failed()],
        q.retry(b.message_id), filled(q.peek()), q.prune(), q.qsize()]`)
npm-audit-report:
  from: npm:npm-audit-report@5.0.0
  load: |
    const exitCode = require('./lib/exit-code'), install = require('./lib/reporters/install');
    const bold = { bold: String }, chalk = { ...bold, green: bold, red: bold, magenta: bold, yellow: bold };
    const audit = (counts) => ({ vulnerabilities: {}, metadata: { vulnerabilities: { ...counts, total: Object.values(counts).reduce((a, b) => a + b, 0) } } });
    const summary = (counts) => install.summary(audit(counts), { chalk });
    const LEVELS = ['info', 'low', 'moderate', 'high', 'critical', 'none'];
  verify: "eq(summary({ high: 1 }), '1 high severity vulnerability');"
  observe:
    - "[{}, { low: 2 }, { info: 1, low: 1, moderate: 2, high: 3, critical: 4 }].map(summary)"
    - "LEVELS.map((found) => LEVELS.map((level) => exitCode(audit({ [found]: 1 }), level)))"
passport-github2:
  from: npm:passport-github2@0.1.12
  load: |
    const { parse } = require('./lib/profile');
    const USER = { id: 7, node_id: 'n7', name: 'A User', login: 'user', html_url: 'https://example.com/user', email: 'user@example.com', avatar_url: 'https://example.com/7.png', company: 'Example' };
  verify: eq(parse(USER).username, 'user');
  observe:
    - "[USER, JSON.stringify(USER), { ...USER, email: null, avatar_url: '' }].map((user) => Object.entries(parse(user)).sort())"
sseclient-py:
  from: pypi:sseclient-py==1.8.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json
    from sseclient import Event, SSEClient
    events = lambda *lines: list(SSEClient([line.encode() + bytes([10]) for line in lines]).events())
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py(`events('data:x')[0].data`), 'x');
  observe:
    - py(`[[vars(e), str(e)] for e in [Event()] + events('id:1', 'event:tick', 'data:a', 'data:2', 'retry:30', '', ':note', 'other:1', 'event:', 'data:c', '', 'id:3')]`)
stackframe:
  from: npm:stackframe@1.3.4
  load: |
    const StackFrame = require('./stackframe');
    const declared = () => require('node:fs').readFileSync('stackframe.d.ts', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '').split(/[;{}]/).map((part) => part.replace(/\s/g, '')).filter(Boolean).sort();
  verify: "eq(new StackFrame({ lineNumber: '3' }).getLineNumber(), 3);"
  observe:
    - declared()
    - Object.keys(StackFrame.prototype).sort()
    - "['f(a,b)@x.js:1:2', '()@x.js:1'].map(StackFrame.fromString).map((frame) => [Object.entries(frame).sort(), String(frame)])"
    - "String(new StackFrame({ isEval: 1, fileName: 'x.js', lineNumber: 1, columnNumber: 2 }))"
    - "new StackFrame({ lineNumber: 'x' })"
web-vitals:
  from: npm:web-vitals@4.2.4
  load: |
    const source = require('node:fs').readFileSync('src/types/base.ts', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '').replaceAll('"', "'");
    const union = (name) => source.match(new RegExp(`\\b${name}\\s*[:=]([^;]+);`))[1].replace(/^\s*\|/, '').split('|').map((part) => part.trim()).sort();
  verify: eq(union('rating').length, 3);
  observe:
    - "['name', 'value', 'rating', 'id', 'entries', 'navigationType', 'MetricType', 'MetricWithAttribution', 'LoadState'].map(union)"
    - source.match(/[\w'./-]+/g).sort()
stacktrace-parser:
  from: npm:stacktrace-parser@0.1.10
  load: |
    const { parse } = require('./dist/stack-trace-parser.cjs.js');
    const STACK = ['  at f (http://h/a.js:1:2)', '  at Array.map (native)', '  at g (ms-appx://h/b.js:3:4)', 'h(1,2)@http://h/c.js:5:6', '  at lib/d.js:7:8', 'k@e.js:9:10', 'm@e.js:11',
      '  at eval (eval at f (http://h/a.js:12:13), <anonymous>:1:1)', 'n@http://h/c.js line 14 > eval:1:1'].join('\n');
    const declared = () => {
      const text = require('node:fs').readFileSync('dist/stack-trace-parser.d.ts', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '').replaceAll('"', "'");
      const members = text.match(/interface StackFrame\s*{([^}]*)}/)[1].matchAll(/(\w+\??)\s*:([^;\n]+)/g);
      return Object.fromEntries([...members].map(([, name, type]) => [name, type.replace(/\s/g, '').split('|').sort().join('|')]).sort());
    };
  verify: eq(parse(STACK)[0].methodName, 'f');
  observe:
    - parse(STACK).map((frame) => Object.entries(frame).sort())
    - declared()
    - parse('nonsense')
lcov-parse:
  from: npm:lcov-parse@1.0.0
  load: |
    const parse = (...lines) => { let files; require('./lib/index').source([...lines, 'end_of_record'].join('\n'), (error, data) => { files = data; }); return files[0]; };
    const sorted = (value) => Array.isArray(value) ? value.map(sorted) : value && typeof value === 'object' ? Object.keys(value).sort().map((key) => [key, sorted(value[key])]) : value;
  verify: eq(parse('SF:a.js').file, 'a.js');
  observe:
    - sorted(parse('TN:t', 'SF:c:/a.js', 'FN:1,f', 'FN:5,f', 'FNDA:2,f', 'FNDA:3,f', 'FNF:2', 'FNH:1', 'DA:1,4,abc', 'DA:2,0', 'LF:2', 'LH:1', 'BRDA:1,0,1,-', 'BRDA:1,0,2,6', 'BRF:2', 'BRH:1'))
    - sorted(parse('SF:a.js'))
parse-passwd:
  from: npm:parse-passwd@1.0.0
  load: const parse = require('./index'), LINE = 'ada:x:1000:100:Ada L:/home/ada:/bin/sh';
  verify: eq(parse(LINE)[0].username, 'ada');
  observe:
    - parse(['# note', LINE, '', 'root:*:0:0::/root:/bin/bash'].join('\n')).map((user) => Object.entries(user).sort())
    - parse(1)
passport-google-oauth20:
  from: npm:passport-google-oauth20@2.0.0
  load: |
    const { parse } = require('./lib/profile/openid');
    const USER = { sub: '7', name: 'A User', given_name: 'A', family_name: 'User', email: 'user@example.com', email_verified: true, picture: 'https://example.com/7.png', locale: 'en-GB' };
  verify: eq(parse(USER).id, '7');
  observe:
    - "[USER, JSON.stringify(USER), { sub: '8', locale: 'fr' }].map((user) => Object.entries(parse(user)).sort())"
engine.io-parser:
  from: npm:engine.io-parser@5.2.3
  load: |
    const { encodePacket, decodePacket } = require('./build/cjs/index');
    const encode = (packet) => { let text; encodePacket(packet, false, (encoded) => { text = encoded; }); return text; };
    const source = require('node:fs').readFileSync('build/esm/commons.d.ts', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '');
    const union = (name) => source.match(new RegExp(`type ${name}\\s*=([^;]+)`))[1].match(/\w+/g).sort();
  verify: eq(decodePacket('4hi').data, 'hi');
  observe:
    - "[...'0123456789'].map((code) => decodePacket(code + 'x'))"
    - Object.entries(require('./build/cjs/commons').PACKET_TYPES).sort()
    - source.match(/[\w?]+/g).sort()
cli-boxes:
  from: npm:cli-boxes@3.0.0
  load: const boxes = require('./boxes.json');
  verify: eq(boxes.classic.top, '-');
  observe:
    - Object.keys(boxes).sort().map((name) => [name, Object.entries(boxes[name]).sort()])
react-native-dash:
  from: npm:react-native-dash@0.0.11
  load: |
    // Dash.js runs without React: each <View> becomes an object of its props, and each prop type its name.
    const code = require('node:fs').readFileSync('Dash.js', 'utf8')
      .replace(/^import [^]*?from .*/gm, '').replace('export default', 'return')
      .replace(/<View((?:\s+\w+=\{(?:[^{}]|\{[^{}]*\})*\})*)\s*(?:\/>|>\s*\{([^{}]*)\}\s*<\/View>)/g,
        (tag, props, children) => `({ ${props.replace(/(\w+)=\{((?:[^{}]|\{[^{}]*\})*)\}/g, '$1: ($2),')} children: ${children} })`);
    const named = (name) => ({ name, isRequired: { name: name + '!' } });
    const scope = {
      PropTypes: new Proxy({}, { get: (_, name) => named(name) }), ViewPropTypes: { style: named('style') }, StyleSheet: { create: Object }, MeasureMeHOC: Object,
      isStyleRow: (style) => !style?.column, getDashStyle: (props) => ({ width: props.dashLength }),
    };
    const Dash = new Function(...Object.keys(scope), code)(...Object.values(scope));
    const types = Object.fromEntries(Object.entries(Dash.propTypes).map(([prop, type]) => [prop, type.name]).sort());
    const flat = (view) => Object.assign({}, ...[view.style].flat());
    const render = (props) => Dash({ ...Dash.defaultProps, width: 12, height: 18, ...props });
  verify: eq(render().children.length, 2);
  observe:
    - "[types, Object.entries(Dash.defaultProps).sort()]"
    - "[{}, { style: { column: true }, onLayout: 'f', dashStyle: { margin: 1 } }].map(render).map((view) => [flat(view), view.onLayout, view.children.map((dash) => [dash.key, flat(dash).width, flat(dash).margin])])"
parseuri:
  from: npm:parseuri@0.0.6
  load: const parse = require('./index');
  verify: eq(parse('http://example.com/a').host, 'example.com');
  observe:
    - "['https://u:p@example.com:8080/a/b.html?c=1&d#e', 'ws://[2001:db8::1]:81/x', 'example.com', ''].map((text) => Object.entries(parse(text)).sort())"
django-cache-url:
  from: pypi:django-cache-url==3.4.5
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, sys, types
    sys.modules['django'] = types.SimpleNamespace(VERSION=(4, 2))
    from django_cache_url import *
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py(`parse('db://t')`).LOCATION, 't');
  observe:
    - py(`{scheme:[parse(scheme + rest) for rest in ('://', ':///run/c/2', '://:p@h:1/3?max_entries=5&cull_frequency=2&key_prefix=k')] for scheme in BACKENDS}`)
diskcache:
  from: pypi:diskcache==5.6.3
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, tempfile
    from diskcache import Cache, DEFAULT_SETTINGS, EVICTION_POLICY
    home = tempfile.TemporaryDirectory()
    fresh = lambda **settings: Cache(tempfile.mkdtemp(dir=home.name), sqlite_synchronous=0, **settings)
    columns = lambda cache: {row[1]: [row[2], row[4]] for row in cache._sql('PRAGMA table_info(Cache)').fetchall()}
    indexed = lambda cache: sorted([row[2] for row in cache._sql('PRAGMA index_info(%s)' % index[1]).fetchall()] for index in cache._sql('PRAGMA index_list(Cache)').fetchall())
    used = lambda c: [c.set('a', 1), c.set('b', 2), c.set('a', 3), c.incr('a'), c.incr('n'), c.get('a'), c.reset('size_limit', 0), c.reset('cull_limit', 1), c.set('z', 0), sorted(c)]
    c = fresh()
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py(`[c.set('k', 1), c['k']]`), [true, 1]);
  observe:
    - py(`[columns(c), DEFAULT_SETTINGS, {name:[indexed(fresh(eviction_policy=name)), used(fresh(eviction_policy=name))] for name in EVICTION_POLICY}]`)
requirements-parser:
  from: pypi:requirements-parser==0.11.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, sys, types
    sys.modules['packaging'] = sys.modules['packaging.requirements'] = types.SimpleNamespace(Requirement=None)
    from requirements.requirement import Requirement, VCS, VCS_SCHEMES
    parse = Requirement.parse
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py(`parse('git+https://h/r#egg=a').vcs`), 'git');
  observe:
    - py(`[sorted(VCS), sorted(VCS_SCHEMES), [vars(parse(flag + line)) for flag in ('', '-e ') for line in ('hg+ssh://u@h/r@v1#egg=a[x]&subdirectory=s', 'file:///a#egg=a&sha1=0f', './a#egg=a')]]`)
pysubs2:
  from: pypi:pysubs2==1.7.3
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, typing
    from pysubs2 import SSAFile, SSAStyle
    declared = {name: [typing.get_type_hints(SSAStyle)[name].__name__, repr(value)] for name, value in SSAStyle().as_dict().items()}
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: eq(py('SSAStyle().fontname'), 'Arial');
  observe:
    - py(`[declared, repr(SSAStyle(bold=True)), SSAStyle(italic=True).copy() == SSAStyle(italic=True), SSAFile().to_string('ass')]`)
go-mail:
  from: goroot:net/mail
  load: *go
  observe:
    - |-
      go(`list, err := ParseAddressList("A B <a@example.com>, c@example.org (C), team: d@example.net;, =?utf-8?q?=C3=A9?= <e@example.com>, =?utf-8?b?w6ks?= <f@example.com>")
        for _, a := range list { fmt.Println(a.String(), a.Address) }
        _, bad := ParseAddress("nonsense"); fmt.Println(err, bad)`)
go-sql:
  from: goroot:database/sql
  load: *go
  observe:
    - |-
      go(`for level := range IsolationLevel(10) { fmt.Println(level) }
        db := new(DB)
        for i, name := range []string{"maxOpen", "numOpen", "waitCount", "maxIdleClosed", "maxLifetimeClosed"} {
          f := reflect.ValueOf(db).Elem().FieldByName(name); reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem().SetInt(int64(i + 1)) }
        s := db.Stats(); fmt.Println(s.MaxOpenConnections, s.OpenConnections, s.InUse, s.Idle, s.WaitCount, s.WaitDuration, s.MaxIdleClosed, s.MaxLifetimeClosed)`)
passport-facebook:
  from: npm:passport-facebook@3.0.0
  load: |
    const { parse } = require('./lib/profile');
    const sorted = (v) => Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const USER = { id: '1', username: 'ada', name: 'Ada K L', first_name: 'Ada', middle_name: 'K', last_name: 'L', gender: 'female', link: 'https://example.com/ada', email: 'a@example.com', picture: { data: { url: 'p' } }, locale: 'en_GB' };
  verify: |
    eq(parse(USER).id, '1');
  observe:
    - |-
      [USER, JSON.stringify(USER), { ...USER, email: '', picture: 'q' }].map((user) => sorted(parse(user)))
parse-diff:
  from: npm:parse-diff@0.11.1
  load: |
    const parse = require('./parse');
    const sorted = (v) => Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const DIFF = 'diff --git a/f b/f\nindex 12a..34b 100644\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n@@ -9 +9 @@\n-y\n+z\n\\ No newline at end of file\n';
    const PLAIN = '--- a\n+++ b\n@@ -1 +1 @@\n-x\n+y\n--- c\n+++ d\n@@ -0,0 +1 @@\n+n\n';
    const declared = () => {
      const text = require('node:fs').readFileSync('index.d.ts', 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '').replaceAll('"', "'");
      const members = (body) => Object.fromEntries([...body.matchAll(/(\w+\??)\s*:([^;,\n]+)/g)].map(([, name, type]) => [name, type.trim()]));
      return Object.fromEntries([...text.matchAll(/interface (\w+)\s*{([^}]*)}/g)].map(([, name, body]) => [name, members(body)]));
    };
  verify: |
    eq(parse(DIFF)[0].additions, 2);
  observe:
    - |-
      [DIFF, PLAIN, 'diff --git a/n b/n\nnew file mode 100755\n', ''].map((text) => sorted(parse(text)))
    - |-
      sorted(declared())
istanbul-lib-coverage:
  from: npm:istanbul-lib-coverage@3.2.2
  load: |
    const { CoverageSummary } = require('./lib/coverage-summary');
    const sorted = (v) => Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const filled = (...metrics) => Object.fromEntries(['lines', 'statements', 'functions', 'branches', ...metrics].map((name, i) => [name, { total: 10, covered: i + 1, skipped: 1, pct: 0 }]));
  verify: |
    assert(new CoverageSummary().isEmpty());
  observe:
    - |-
      sorted(new CoverageSummary().toJSON())
    - |-
      sorted(new CoverageSummary().merge(filled('branchesTrue')).merge(filled()).toJSON())
    - |-
      new CoverageSummary({ lines: {} })
hosted-git-info:
  from: npm:hosted-git-info@2.8.9
  load: |
    const { fromUrl } = require('./index');
    const hosts = require('./git-host-info');
  verify: |
    eq(fromUrl('github:a/b').type, 'github');
  observe:
    - |-
      Object.keys(hosts).sort()
    - |-
      ['github:a/b#c', 'https://gitlab.com/a/g/b.git', 'git@bitbucket.org:a/b.git', 'gist:a/' + 'f'.repeat(32)].map((url) => fromUrl(url)).map((h) => h && [h.type, h.ssh(), h.https(), h.browse(), h.browse('x.md', 'A b'), h.bugs(), h.tarball(), h.file('x'), h.git()])
consola:
  from: npm:consola@2.15.3
  load: |
    const read = (name) => require('node:fs').readFileSync(`src/${name}.js`, 'utf8').replace(/^import .*/gm, '').replace('export default', 'return').replace(/^export /gm, '');
    const types = new Function(read('logLevels') + '\n' + read('types'))();
  verify: |
    eq(types.error.level, 0);
  observe:
    - |-
      Object.keys(types).sort().map((name) => [name, types[name]])
react-native-progress:
  from: npm:react-native-progress@5.0.1
  load: |
    // Pie.js runs without React: each element becomes its tag, props and children, and each prop type its name.
    const BRACES = '\\{(?:[^{}]|\\{(?:[^{}]|\\{(?:[^{}]|\\{(?:[^{}]|\\{[^{}]*\\})*\\})*\\})*\\})*\\}';
    const PROP = `(?:(\\w+)=)?(${BRACES}|"[^"]*")`;
    const toProps = (text) => [...text.matchAll(new RegExp(PROP, 'g'))].map(([, name, v]) => name ? `${name}: (${v[0] === '{' ? v.slice(1, -1) : v})` : v.slice(1, -1)).join();
    const toChildren = (text) => text.replace(new RegExp(`\\u0001([^\\u0002]*)\\u0002|${BRACES}`, 'g'), (all, id) => id ? `\u0001${id}\u0002,` : `(${all.slice(1, -1).replace(/\/\*[^]*?\*\//g, '').trim() || null}),`);
    const leaf = new RegExp(`<([A-Z]\\w*)((?:\\s+(?:\\w+=)?(?:${BRACES}|"[^"]*"))*)\\s*(?:/>|>([^<]*)</\\1>)`);
    let code = require('node:fs').readFileSync('Pie.js', 'utf8').replace(/^import [^]*?from .*/gm, '').replace('export default', 'return').replace(/^export /gm, '');
    const elements = [];
    while (leaf.test(code)) code = code.replace(leaf, (all, tag, props, inner = '') => `\u0001${elements.push(`({ tag: ${tag}, props: { ${toProps(props)} }, children: [${toChildren(inner)}].filter(Boolean) })`) - 1}\u0002`);
    while (code.includes('\u0001')) code = code.replace(/\u0001(\d+)\u0002/g, (all, id) => elements[id]);
    const scope = {
      Component: class {}, View: 'View', Svg: 'Svg', Circle: 'Circle', Sector: 'Sector', withAnimation: (c) => c, StyleSheet: { create: (s) => s },
      Animated: { createAnimatedComponent: (c) => 'Animated' + c, multiply: (a, b) => a * b },
      PropTypes: new Proxy({}, { get: (_, name) => /Of/.test(name) ? () => name : name }),
    };
    const Pie = new Function(...Object.keys(scope), code)(...Object.values(scope));
    const render = (props) => Object.assign(new Pie(), { props: { ...Pie.defaultProps, ...props } }).render();
    const shapes = (props) => render(props).children[0].children;
    const sorted = (v) => Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
  verify: |
    eq(shapes().map((shape) => shape.tag), ['Sector', 'Circle']);
  observe:
    - |-
      sorted([Pie.propTypes, Pie.defaultProps])
    - |-
      sorted([{}, { animated: true, progress: 0.5, color: 'red', borderWidth: 0, testID: 't', children: 'c' }, { unfilledColor: 'a', borderColor: 'b' }].map(render))
srt-parser-2:
  from: npm:srt-parser-2@1.2.3
  load: |
    // The source runs with its few type annotations taken out.
    const source = require('node:fs').readFileSync('src/index.ts', 'utf8').replace(/\/\*[^]*?\*\/|\/\/ .*/g, '');
    const LINE = /interface Line\s*{([^}]*)}/;
    const declared = Object.fromEntries([...source.match(LINE)[1].matchAll(/(\w+\??)\s*:\s*(\w+)/g)].map(([, name, type]) => [name, type]));
    const code = source.replace(LINE, '').replace(/:\s*(?:Array<Line>|(?:string|number|boolean|Line)\b(?:\[\])?)|\bprivate /g, '').replace(/export {.*/, '').replace('export default', 'return');
    const parser = new (new Function(code)())();
    const SRT = '1\n00:00:01,000 --> 00:00:03,500\nHello\nthere\n\n12\n00:01:00,25 --> 00:01:01,000\nBye\n';
  verify: |
    eq(parser.fromSrt(SRT)[1].text, 'Bye');
  observe:
    - |-
      Object.entries(declared).sort()
    - |-
      [SRT, SRT.replaceAll(',', '.')].map((text) => parser.fromSrt(text).map((line) => Object.entries(line).sort()))
    - |-
      parser.toSrt(parser.fromSrt(SRT))
pyotp:
  from: pypi:pyotp==2.9.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json
    from pyotp import parse_uri
    parse = lambda query, kind='totp': parse_uri('otpauth://' + kind + '/Shop:ada?secret=GEZDGNBV&' + query)
    show = lambda o: [type(o).__name__, o.name, o.issuer, o.digits, o.digest().name, getattr(o, 'interval', None), o.at(99)]
    def attempt(f):
        try: return f()
        except Exception as e: return type(e).__name__
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`parse('digits=8').digits`), 8);
  observe:
    - |-
      py(`[attempt(lambda: show(parse(q))) for q in ('', 'algorithm=SHA1', 'algorithm=SHA256', 'algorithm=SHA512', 'algorithm=MD5', 'digits=7', 'digits=5', 'period=60', 'encoder=steam', 'image=x', 'issuer=Other', 'other=1')] + [show(parse('counter=4', 'hotp'))]`)
yoyo-migrations:
  from: pypi:yoyo-migrations==8.2.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import getpass, json, sys
    from unittest.mock import MagicMock
    for name in ('importlib_metadata', 'sqlparse', 'tabulate'): sys.modules[name] = MagicMock()
    getpass.getuser = lambda: 'ada'
    from yoyo.backends.core.sqlite3 import SQLiteBackend
    from yoyo.connections import parse_uri
    db = SQLiteBackend(parse_uri('sqlite:///:memory:'), '_yoyo_migration')
    db.create_lock_table()
    columns = {row[1]: row[2].upper() for row in db.execute('PRAGMA table_info(yoyo_lock)').fetchall()}
    rows = lambda what: db.execute('SELECT ' + what + ' FROM yoyo_lock').fetchall()
    def locked(f):
        with db.lock(): return f()
    def attempt(f):
        try: return f()
        except Exception as e: return type(e).__name__
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`locked(lambda: rows('locked'))`), [[1]]);
  observe:
    - |-
      py(`[columns, locked(lambda: [[v is not None for v in rows(name)[0]] for name in sorted(columns)]), rows('locked'), locked(lambda: attempt(lambda: db._insert_lock_row(1, 0.01)))]`)
cachecontrol:
  from: pypi:cachecontrol==0.14.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, pickle, runpy, sys
    from types import SimpleNamespace as NS
    sys.modules['msgpack'] = NS(dumps=lambda data, **_: pickle.dumps(data), loads=lambda data, **_: pickle.loads(data))
    sys.modules['requests'] = sys.modules['requests.structures'] = NS(CaseInsensitiveDict=lambda data: dict(data))
    sys.modules['urllib3'] = NS(HTTPResponse=lambda body, **rest: dict(rest, body=body.read()))
    s = runpy.run_path('cachecontrol/serialize.py')['Serializer']()
    ask = lambda accept: NS(headers={'accept': accept}, method='GET', url='http://example.com/a')
    dump = lambda vary='accept': s.dumps(ask('a'), NS(headers={'vary': vary}, status=200, version=11, reason='OK', decode_content=False), b'hi')
    plain = lambda v: json.loads(json.dumps(v, default=repr))
    stored = plain(pickle.loads(dump()[5:]))
    load = lambda accept, vary='accept': plain(s.loads(ask(accept), dump(vary)))
    def attempt(f):
        try: return f()
        except Exception as e: return type(e).__name__
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`load('a')`).status, 200);
  observe:
    - |-
      py(`[stored, load('a'), load('b'), load('a', '*'), s.loads(ask('a'), b'')]`)
dbf-light:
  from: pypi:dbf-light==1.0.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json
    from dbf_light.cast import CAST_MAP
    from dbf_light.definitions import CODE_PAGES, Field
    def cast(kind, value, decimals=0):
        field = Field({'name': b'f', 'type': kind.encode(), 'len': b'1', 'decimal_count': decimals})
        field.encoding = 'ascii'
        return repr(field.cast(value.encode()))
    def attempt(f):
        try: return f()
        except Exception as e: return type(e).__name__
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`cast('N', ' 12')`), '12');
  observe:
    - |-
      py(`[sorted(CODE_PAGES.items()), sorted(k.decode() for k in CAST_MAP), cast('N', '1.5', 1), [attempt(lambda: cast(k, v)) for k in 'CDNFLMX' for v in (' ', '20200102', 'T')]]`)
go-xml:
  from: goroot:encoding/xml
  load: *go
  observe:
    - |-
      go(`for _, text := range []string{"<a>\\n<b></a>", "<a", "<a x='1'>t</a>"} {
        var v struct { X int \`xml:"x,attr"\` }
        err := Unmarshal([]byte(text), &v); fmt.Println(v)
        if e, ok := err.(*SyntaxError); ok { fmt.Println(e.Line, e.Msg, e) } }`)
go-regexp-syntax:
  from: goroot:regexp/syntax
  load: *go
  observe:
    - |-
      go(`for _, text := range []string{"a(b|c)*", "a(", "a)", "[z-a]", "a**", "*", "a{2,1}", "[a", "(?P<>a)", "(?z)"} { fmt.Println(Parse(text, Perl)) }
        fmt.Println(ErrInternalError, ErrInvalidCharClass, ErrNestingDepth, ErrLarge)`)
passport-twitter:
  from: npm:passport-twitter@1.0.4
  load: |
    const { parse } = require('./lib/profile');
    const sorted = (v) => v instanceof Date ? ['date', +v] : Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const USER = { id: 1, id_str: '11', screen_name: 'ada', name: 'Ada', email: 'a@example.com', location: 'London', profile_image_url_https: 'p' };
  verify: |
    eq(parse(USER).username, 'ada');
  observe:
    - |-
      [USER, JSON.stringify(USER), { ...USER, id_str: '', email: '' }].map((user) => sorted(parse(user)))
express-session:
  from: npm:express-session@1.18.1
  load: |
    const read = (file) => require('node:fs').readFileSync(file, 'utf8');
    const loadWith = (file, stubs) => { const module = {}; new Function('module', 'require', read(file))(module, (name) => stubs[name]); return module.exports; };
    const sorted = (v) => v instanceof Date ? ['date', +v] : Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const Cookie = loadWith('session/cookie.js', { cookie: { serialize: (...args) => args }, depd: () => () => {} });
    const ALL = { partitioned: true, priority: 'high', secure: true, domain: 'example.com', path: '/a', sameSite: 'lax', sameParty: true };
  verify: |
    eq(new Cookie().toJSON().path, '/');
  observe:
    - |-
      sorted(new Cookie(ALL).serialize('a', 'b'))
    - |-
      JSON.parse(JSON.stringify(new Cookie(), ['path', 'httpOnly', 'expires', 'originalMaxAge', 'secure', 'sameParty']))
    - |-
      new Cookie('text')
postgres-interval:
  from: npm:postgres-interval@1.2.0
  load: |
    const read = (file) => require('node:fs').readFileSync(file, 'utf8');
    const loadWith = (file, stubs) => { const module = {}; new Function('module', 'require', read(file))(module, (name) => stubs[name]); return module.exports; };
    const sorted = (v) => v instanceof Date ? ['date', +v] : Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const interval = loadWith('index.js', { 'xtend/mutable': Object.assign });
    const declared = () => Object.fromEntries([...read('index.d.ts').replace(/\/\*[^]*?\*\/|\/\/.*/g, '').match(/interface IPostgresInterval\s*{([^}]*)}/)[1].matchAll(/(\w+(?:\?|\(\))?)\s*:\s*(\w+)/g)].map(([, name, type]) => [name, type]));
  verify: |
    eq(interval('3 days').days, 3);
  observe:
    - |-
      ['1 year 2 mons 3 days 04:05:06.789', '-00:00:01.5', '00:00:00.25', '2 days', ''].map((text) => interval(text)).map((i) => [sorted(i), i.toPostgres(), i.toISO()])
    - |-
      sorted(declared())
tar-stream:
  from: npm:tar-stream@2.2.0
  load: |
    const { encode, decode, encodePax, decodePax } = require('./headers');
    const sorted = (v) => v instanceof Date ? ['date', +v] : Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const HEADER = { name: 'a/b', mode: 0o644, uid: 1, gid: 2, size: 3, mtime: new Date(5000), type: 'file', uname: 'u', gname: 'g', devmajor: 4, devminor: 5 };
    const trip = (fields) => decode(encode({ ...HEADER, ...fields }));
  verify: |
    eq(decodePax(encodePax({ name: 'a' })).path, 'a');
  observe:
    - |-
      sorted(decodePax(encodePax({ name: 'a', pax: { k: 'v' } })))
    - |-
      decode(Buffer.alloc(512))
    - |-
      decode(Buffer.alloc(512, 49))
log-symbols:
  from: npm:log-symbols@4.1.0
  load: |
    const read = (file) => require('node:fs').readFileSync(file, 'utf8');
    const loadWith = (file, stubs) => { const module = {}; new Function('module', 'require', read(file))(module, (name) => stubs[name]); return module.exports; };
    const sorted = (v) => v instanceof Date ? ['date', +v] : Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const chalk = new Proxy({}, { get: (_, color) => (text) => `${color} ${text}` });
    const symbols = (unicode) => loadWith('index.js', { chalk, 'is-unicode-supported': () => unicode });
  verify: |
    eq(symbols(true).info, 'blue ℹ');
  observe:
    - |-
      sorted([symbols(true), symbols(false)])
react-native-indicators:
  from: npm:react-native-indicators@0.17.0
  load: |
    const sorted = (v) => v instanceof Date ? ['date', +v] : Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    // The component runs without React: each element becomes its props, and each prop type its name.
    const BRACES = '\\{(?:[^{}]|\\{(?:[^{}]|\\{[^{}]*\\})*\\})*\\}';
    const toProps = (text) => [...text.matchAll(new RegExp(`(?:(\\w+)=)?(${BRACES})`, 'g'))].map(([, name, v]) => (name ? name + ': ' : '') + v.slice(1, -1)).join();
    const code = require('node:fs').readFileSync('src/components/dot-indicator/index.js', 'utf8').replace(/^import .*/gm, '').replace('export default', 'return')
      .replace(/<([A-Z][\w.]*)([^]*?)\/>/g, (all, tag, props) => `({ tag: '${tag}', ${toProps(props)} })`);
    const scope = { PureComponent: class { constructor(props) { this.props = props; } }, Easing: { ease: 'ease', inOut: (e) => e }, Indicator: { propTypes: { count: 'number' } }, styles: { container: 'container' }, PropTypes: new Proxy({}, { get: (_, name) => name }) };
    const Dots = new Function(...Object.keys(scope), code)(...Object.values(scope));
    const dots = (props) => new Dots({ ...Dots.defaultProps, ...props });
    const dot = (props) => dots(props).renderComponent({ index: 1, count: 4, progress: { interpolate: (ranges) => ranges } }).style;
  verify: |
    eq(dot().width, 16);
  observe:
    - |-
      sorted([Dots.propTypes, Dots.defaultProps])
    - |-
      sorted([dot(), dot({ size: 8, dotSize: 6, color: 'red', dotColor: 'blue' })])
    - |-
      dots({ style: 's' }).render().style
serialize-error:
  from: npm:serialize-error@8.1.0
  load: |
    const { serializeError, deserializeError } = require('./index');
    const sorted = (v) => v instanceof Date ? ['date', +v] : Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object' ? Object.entries(v).sort(([a], [b]) => a < b ? -1 : 1).map(([k, x]) => [k, sorted(x)]) : v;
    const inherited = () => Object.create({ name: 'E', message: 'm', stack: 's', code: 'EIO', syscall: 'read', other: 'o' });
  verify: |
    eq(serializeError(new Error('m')).message, 'm');
  observe:
    - |-
      sorted(serializeError(inherited()))
    - |-
      Object.keys(deserializeError(inherited())).sort()
    - |-
      sorted(serializeError({ a: [1, { b: Buffer.alloc(1) }], f() {} }))
    - |-
      deserializeError(1).name
python-digitalocean:
  from: pypi:python-digitalocean==1.17.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, sys
    from unittest.mock import MagicMock
    sys.modules['requests'] = sys.modules['jsonpickle'] = MagicMock()
    from digitalocean import Record
    def sent(method, **fields):
        record, calls = Record('example.com', token='t', **fields), []
        record.get_data = lambda url, **rest: calls.append(dict(rest, url=url))
        getattr(record, method)()
        return calls[0]
    NAMES = 'id type name data priority port ttl weight flags tags tag comment'.split()
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`sent('create', ttl=60)`).params.ttl, 60);
  observe:
    - |-
      py(`[[sent(m, **{n: n.upper() for n in NAMES}) for m in ('create', 'save', 'destroy')], sent('save'), {n: getattr(Record(token='t'), n, 'absent') for n in NAMES}]`)
haversine:
  from: pypi:haversine==2.8.1
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, sys
    sys.modules['numpy'] = sys.modules['numba'] = None
    from haversine import Direction, Unit, haversine
    far = lambda unit: round(haversine((0, 0), (0, 1), unit))
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`far('km')`), 111);
  observe:
    - |-
      py(`[{u.name: [u.value, far(u)] for u in Unit}, {d.name: d.value for d in Direction}]`)
pyrate-limiter:
  from: pypi:pyrate-limiter==2.10.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, sys
    sys.modules['filelock'] = None
    from pyrate_limiter import Duration, SQLiteBucket
    b = SQLiteBucket(maxsize=3, identity='a', path=':memory:')
    columns = {row[1]: [row[2].upper(), row[5]] for row in b.connection.execute('PRAGMA table_info(' + b.table + ')')}
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`b.size()`), 0);
  observe:
    - |-
      py(`[columns, [b.put(n) for n in (7, 5, 6, 8)], b.all_items(), b.get(2), b.all_items(), b.size(), b.flush(), b.all_items(), {k: v for k, v in vars(Duration).items() if k.isupper()}]`)
m3u8:
  from: pypi:m3u8==6.0.0
  load: |
    const py = (expression) => {
      process.env.CODE = `import json, sys
    import inspect
    from m3u8.model import Key, ServerControl
    key = lambda **fields: Key('AES-128', None, **fields)
    attributes = lambda tag: sorted(str(tag).split(':', 1)[1].split(','))
    takes = lambda cls: sorted(inspect.signature(cls).parameters)
    KEY = dict(uri='u', iv='0X1', keyformat='f', keyformatversions='1', keyid='0X2')
    print(json.dumps(${expression}, sort_keys=True))`;
      return JSON.parse(sh('python3 -B -c "$CODE"'));
    };
  verify: |
    eq(py(`str(key(iv='0X1'))`), '#EXT-X-KEY:METHOD=AES-128,IV=0X1');
  observe:
    - |-
      py(`[takes(Key), takes(ServerControl), attributes(key(**KEY)), str(key()), {k: key() == key(**{k: v}) for k, v in KEY.items()}, {k: getattr(key(), k, 'absent') for k in KEY}, vars(ServerControl()), attributes(ServerControl(can_skip_until=12, can_block_reload='YES', hold_back=3, part_hold_back=1.5, can_skip_dateranges='YES'))]`)
go-png:
  from: goroot:image/png
  load: |
    const fs = require('node:fs');
    // The program can call encode(level), which gives the compressed pixels of a fixed picture, and zip(data, level) to compress them again.
    const go = (body) => {
      fs.mkdirSync('var/check', { recursive: true });
      fs.writeFileSync('var/check/main.go', `package main
    import ("bytes"; "compress/zlib"; "fmt"; "image"; "io"; . "subject")
    func encode(level CompressionLevel) []byte {
      m := image.NewGray(image.Rect(0, 0, 64, 64)); for i := range m.Pix { m.Pix[i] = byte(i * i / 7 % 23) }
      var b bytes.Buffer; (&Encoder{CompressionLevel: level}).Encode(&b, m); return b.Bytes()[41 : b.Len()-16] }
    func zip(data []byte, level int) []byte {
      r, _ := zlib.NewReader(bytes.NewReader(data)); var b bytes.Buffer; w, _ := zlib.NewWriterLevel(&b, level); io.Copy(w, r); w.Close(); return b.Bytes() }
    func main() {\n${body}\n}`);
      return sh('go run -trimpath ./var/check').trimEnd();
    };
  observe:
    - |-
      go(`fmt.Println(DefaultCompression, NoCompression, BestCompression); for level := CompressionLevel(-5); level < 2; level++ { fmt.Println(len(encode(level))) }`)
go-smtp:
  from: goroot:net/smtp
  load: *go
  observe:
    - |-
      go(`for _, host := range []string{"example.com", "localhost", "other"} { for _, secure := range []bool{true, false} {
        info := new(ServerInfo)
        for _, f := range reflect.ValueOf(info).Elem().Fields() { switch f.Kind() { case reflect.String: f.SetString(host); case reflect.Bool: f.SetBool(secure) } }
        fmt.Println(PlainAuth("", "u", "p", "example.com").Start(info)); fmt.Println(PlainAuth("", "u", "p", "localhost").Start(info)) } }
        fmt.Println(CRAMMD5Auth("u", "s").Next([]byte("c"), true))`)
