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
