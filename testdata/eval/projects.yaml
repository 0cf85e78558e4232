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
