package main

import (
	"fmt"
	"regexp"
	"strings"
)

// language says how a task of HumanEvalFix becomes a project. Some bugs loop for
// ever, so each project stops its own test after five seconds, whoever runs it.
type language struct {
	name                 string
	sourceFile, testFile string // formats for the module's name
	command              string // runs the test, with a short report
	files                map[string]string
	// install is a script that puts the files which name the dependency in the folder "package".
	dependency, install string

	// body finds the inside of the data's test function, and inert finds strings and comments.
	body, inert *regexp.Regexp
	indented    bool // indentation makes blocks
	source      func(x *exercise, program string) string
	test        func(x *exercise, body string) string
}

const quoted = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

var (
	inBraces   = regexp.MustCompile(`(?s)\{ *\n(.*\n)\s*\}`)
	inertLikeC = regexp.MustCompile(quoted + "|`[^`]*`|//.*")
)

var languages = []*language{
	{
		name: "js", sourceFile: "%s.js", testFile: "%s.test.js", body: inBraces, inert: inertLikeC,
		command: "node --test --test-timeout=5000",
		files: map[string]string{
			"package.json": "{\n  \"name\": \"exercise\",\n  \"private\": true,\n  \"scripts\": {\n    \"test\": \"node --test --test-timeout=5000\"\n  }\n}\n",
			".gitignore":   "node_modules\n",
		},
		// Not an ES module: some programs assign to names that they never declare.
		source: func(x *exercise, program string) string {
			return fmt.Sprintf("%s\nmodule.exports = { %s }\n", program, x.imports())
		},
		test: func(x *exercise, body string) string {
			return fmt.Sprintf("const test = require('node:test')\nconst assert = require('node:assert')\nconst { %s } = require('./%s')\n\ntest('%s', () => {\n%s})\n",
				x.imports(), x.sourceFile(), x.EntryPoint, withNodeAssert(body, x.Loose))
		},
	},
	{
		name: "python", sourceFile: "%s.py", testFile: "test_%s.py", indented: true,
		body: regexp.MustCompile(`(?s)def check\(\w+\): *\n(.*\n)check\(`), inert: regexp.MustCompile(quoted + "|#.*"),
		command: "python3 -B -m pytest -q --tb=short",
		files: map[string]string{
			"pyproject.toml": "[project]\nname = \"exercise\"\nversion = \"0.1.0\"\n\n[tool.pytest.ini_options]\npythonpath = [\".\"]\n",
			".gitignore":     "__pycache__\n.pytest_cache\n",
			"conftest.py": `import signal

import pytest


@pytest.fixture(autouse=True)
def time_limit():
    def expire(*_):
        __tracebackhide__ = True
        pytest.fail("timed out after 5 s")

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(5)
    yield
    signal.alarm(0)
`,
		},
		source: func(_ *exercise, program string) string { return program },
		test: func(x *exercise, body string) string {
			return fmt.Sprintf("from %s import %s\n\n\ndef test_%[1]s():\n%[3]s", x.module(), x.imports(), body)
		},
	},
	{
		name: "go", sourceFile: "%s.go", testFile: "%s_test.go", body: inBraces, inert: inertLikeC,
		command: "go test",
		files: map[string]string{"main_test.go": `package exercise

import (
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	time.AfterFunc(5*time.Second, func() { panic("test timed out after 5s") })
	m.Run()
}
`},
		dependency: "github.com/stretchr/testify@v1.12.1",
		install: `rm -rf package && mkdir package && cd package && go mod init exercise && go get "$1" &&
			echo 'package exercise; import _ "github.com/stretchr/testify/assert"' > use.go && go mod tidy && rm use.go`,
		source: func(_ *exercise, program string) string { return "package exercise\n\n" + program },
		test: func(x *exercise, body string) string {
			imports := strings.TrimSpace(strings.TrimPrefix(x.TestSetup, "package main"))
			return fmt.Sprintf("package exercise\n\n%s\n\nfunc Test%s(t *testing.T) {\n%s}\n", imports, x.EntryPoint, body)
		},
	},
}

// blank hides strings and comments, and keeps every offset.
func blank(code string, inert *regexp.Regexp) string {
	return inert.ReplaceAllStringFunc(code, func(match string) string { return strings.Repeat("_", len(match)) })
}

func nesting(char rune) int {
	switch char {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

var filler = regexp.MustCompile(`^\s*(#|//|assert True\s*(,|$)|$)`)

// statements splits the body of a test function, and leaves out what does nothing.
func (l *language) statements(test string) (statements []string) {
	match := l.body.FindStringSubmatch(test)
	if match == nil {
		return nil
	}
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	depth := 0
	for line := range strings.Lines(match[1]) {
		switch n := len(statements); {
		case depth == 0 && filler.MatchString(line):
			continue
		case n > 0 && (depth > 0 || l.indented && indent(line) > indent(statements[0])):
			statements[n-1] += line
		default:
			statements = append(statements, line)
		}
		for _, char := range blank(line, l.inert) {
			depth += nesting(char)
		}
	}
	return statements
}
