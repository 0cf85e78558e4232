package suite

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
)

const sums = "exports.add = (a, b) => a - b;\nexports.boom = () => { throw new TypeError('boom'); };\n"

// specs is a test file in the words that three of the runners share.
const specs = `const assert = require('node:assert'), { add, boom } = require('../lib.js');
describe('sums', () => {
  it('adds', () => {
    assert.strictEqual(add(1, 2), 3);
  });
  it('throws', () => boom());
  it('prints', () => { process.stdout.write('half a line'); });
  it.skip('later', () => {});
});
describe('others', () => it('adds', () => {}));
`

func specFailures() []string {
	return []string{"test/a.test.js:4 sums > adds: want 3, got -1", "test/a.test.js:6 sums > throws in lib.js:2"}
}

func script(line string) string { return `{"scripts": {"test": "` + line + `"}}` }

func TestNodeTest(t *testing.T) {
	const header = "const { describe, it, before } = require('node:test');"
	e := newExample(t, "", map[string]string{
		"package.json": script("eslint . && node --test"), "lib.js": sums, "unused.js": "",
		"test/a.test.js":          header + specs,
		"test/it's $HOME.test.js": "require('./gone');",
		"test/exit.test.js": header + `describe('hook', () => { before(() => { throw new Error('no'); }); it('waits', () => {}); });
it('exits', async () => { await new Promise((done) => setTimeout(done, 50)); process.exit(0); }); it('hidden', () => {});`,
	})
	before := testenv.Fingerprint(t, string(e.Dir))
	first := e.run(Selection{})
	e.want(first, 2, append(specFailures(), "test/it's $HOME.test.js did not load", "test/exit.test.js:1 hook > waits", "test/exit.test.js:2 exits")...)
	if testenv.Fingerprint(t, string(e.Dir)) != before {
		t.Error("the run left something in the project")
	}
	if line := e.command("lib.js"); !strings.HasSuffix(line, `.mjs" './test/a.test.js'`) {
		t.Errorf("a change to lib.js ran %s", line)
	}
	if line := e.command("unused.js", "README.md", "tool.py"); line != "" {
		t.Errorf("a change that no test can see ran %s", line)
	}
	if line := e.command("test/data.json"); !strings.HasSuffix(line, `.mjs"`) {
		t.Errorf("a change to a fixture ran only %s", line)
	}

	// The IDs outlast a mend and a move of the lines.
	testenv.Write(t, string(e.Dir), map[string]string{
		"lib.js": "exports.add = (a, b) => a + b; exports.boom = () => {};", "test/a.test.js": "\n\n" + header + specs, "test/it's $HOME.test.js": header + "it('loads', () => {});",
	})
	mended := slices.DeleteFunc(first.Failures, func(d diagnostic.Diagnostic) bool { return d.File == "test/exit.test.js" })
	again := e.run(Selection{Tests: mended})
	for _, d := range mended {
		if !slices.Contains(slices.Concat(again.Passed, again.Loaded), d.ID) {
			t.Errorf("%s is not among the passes", d.Test)
		}
	}
}

func TestNodeTestNamesAnEndlessLoop(t *testing.T) {
	e := newExample(t, "", map[string]string{"a.test.js": "const { test } = require('node:test'); test('ends', () => {});\ntest('loops', () => { for (;;); });"})
	e.stopWhen(`"test":"loops"`)
	r := e.run(Selection{})
	if len(r.Failures) != 1 || r.Failures[0].Test != "loops" || !r.TimedOut || r.NoVerdict != "" {
		t.Errorf("got %+v", r)
	}
	e.Timeout = time.Hour
	if r = e.run(Selection{}); len(r.Failures) > 0 || !strings.Contains(r.NoVerdict, "timed out after 1s in a.test.js:") {
		t.Errorf("when it had used little of the time: %+v", r)
	}
}

func TestVitest(t *testing.T) {
	e := newExample(t, "", map[string]string{
		"package.json": script("vitest --globals --coverage --no-isolate --pool=threads --no-file-parallelism"), "lib.js": "export const add = (a, b) => a - b;\nexport const boom = () => { throw new TypeError('boom'); };\n",
		"test/a.test.js": "import { add, boom } from '../lib.js'; import assert from 'node:assert';" + "\n" + specs[strings.Index(specs, "\n")+1:],
		"test/b.test.js": "let x = (;",
	})
	// Vitest cannot search past b.test.js, so this is the second try's result.
	e.want(e.run(Selection{Changed: []string{"lib.js"}}), 2, specFailures()...)
	if line := e.command("lib.js"); !strings.HasPrefix(line, "vitest related './lib.js' --globals --no-isolate") {
		t.Errorf("a change ran %s", line)
	}
	if line := e.command("vitest.config.ts"); !strings.HasPrefix(line, "vitest run --globals") {
		t.Errorf("a change to the settings ran %s", line)
	}
}

func TestMocha(t *testing.T) {
	e := newExample(t, "", map[string]string{
		"package.json": script("nyc --reporter=text mocha --bail test/"), "lib.js": sums, "test/a.test.js": specs,
		"test/b.test.js": "it('is unrelated', () => { throw new Error('ran'); });",
	})
	e.want(e.run(Selection{Changed: []string{"lib.js"}}), 2, specFailures()...)
	testenv.Write(t, string(e.Dir), map[string]string{"lib.js": "gone();"})
	e.want(e.run(Selection{}), 0, "test/a.test.js did not load in lib.js:1")
}

// replaying is the start of a script that stands in for a runner, with what the real one gave its reporter for this very example.
func replaying(t *testing.T, recording string) string {
	t.Helper()
	return fmt.Sprintf("const recorded = %q.replaceAll('PROJECT', process.cwd()).trim().split('\\n').map((line) => JSON.parse(line));\n", testenv.Read(t, "testdata", recording))
}

func TestJest(t *testing.T) {
	e := newExample(t, "node bin/jest -i --watch", map[string]string{
		"lib.js": sums, "test/a.test.js": "require('../lib.js');", "test/b.test.js": "require('./gone');", "jest.config.js": "",
		"bin/jest": replaying(t, "jest.jsonl") + `const reporter = new (require(process.argv.find((word) => word.startsWith('--reporters=')).slice(12)))();
for (const result of recorded) reporter.onTestResult({ path: result.testFilePath }, result);
reporter.onRunComplete();`,
	})
	e.want(e.run(Selection{}), 1, "test/a.test.js:4 sums > adds: want [ 3 ], got [ -1 ]", specFailures()[1], "test/b.test.js did not load")
	if line := e.command("lib.js"); !strings.Contains(line, "jest --findRelatedTests './lib.js' -i --ci") {
		t.Errorf("a change ran %s", line)
	}
	testenv.Write(t, string(e.Dir), map[string]string{"jest.config.js": "exports.default = { roots: ['test'] };"})
	if line := e.command("lib.js"); !strings.Contains(line, "jest --runTestsByPath './lib.js' './test/a.test.js' -i") {
		t.Errorf("a change outside Jest's roots ran %s", line)
	}
}

func TestAVA(t *testing.T) {
	e := newExample(t, "ava", map[string]string{
		"lib.js": sums, "test/a.js": "require('../lib.js');", "test/b.js": "require('./gone');",
		"node_modules/.bin/ava": "", "node_modules/ava/index.js": "", "node_modules/ava/package.json": `{"type": "module", "bin": {"ava": "cli.js"}}`,
		"node_modules/ava/lib/reporters/tap.js": "export default class {}",
		"node_modules/ava/cli.js": replaying(t, "ava.jsonl") + `import Reporter from './lib/reporters/tap.js';
const reporter = new Reporter();
for (const event of recorded) reporter.consumeStateChange(event);
reporter.endRun();`,
	})
	e.Files = []string{"lib.js", "test/a.js", "test/b.js"}
	e.want(e.run(Selection{}), 1, "test/a.js:2 adds: want 3, got -1", "test/a.js:3 throws in lib.js:2", "test/b.js did not load")
	if line := e.command("lib.js"); !strings.HasSuffix(line, "'./lib.j?' './test/a.j?'") {
		t.Errorf("a change ran %s", line)
	}
}
