package e2e_test

import (
	"encoding/json"
	"maps"
	"net"
	"os"
	"path/filepath"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestMain(m *testing.M) { Main(m) }

const configFile = "contracts.config.json"

type files = map[string]string

// brokenSum has a syntax error that no rule can mend, so it goes to the model.
const (
	brokenSum = "const total = 1 +* 2;\nmodule.exports = { total };\n"
	fixedSum  = "const total = 1 + 2;\nmodule.exports = { total };\n"
)

var sumFix = Block("", "const total = 1 +* 2;", "const total = 1 + 2;")

// The stack has two nodes: api follows the schema and produces the spec, which ui follows.
const (
	schemaBefore = `{"title": "Person", "fields": {"name": "string"}}` + "\n"
	schemaAfter  = `{"title": "Person", "fields": {"name": "string", "age": "number"}}` + "\n"
	codeBefore   = "// the fields\nexports.fields = [\n  'name',\n];\n\n// the end\n"
	codeAfter    = "// the fields\nexports.fields = [\n  'name',\n  'age',\n];\n\n// the end\n"
)

var (
	addAge   = Block("", "  'name',", "  'name',\n  'age',")
	addWrong = Block("", "  'name',", "  'name',\n  'wrong',")
)

// stack returns a committed project whose schema has since gained a field. verify is the api node's.
func stack(t *testing.T, verify string, more files) *Project {
	t.Helper()
	quoted, _ := json.Marshal(verify)
	all := files{
		configFile: `{"probes": [], "nodes": [
			{"id": "api", "consumes": "schema.json", "contractPath": ["fields"], "owns": ["api.js"], "goal": "List every field.",
			 "verify": ` + string(quoted) + `, "producer": {"module": "make.js", "export": "make"}, "produces": "spec.json"},
			{"id": "ui", "consumes": "spec.json", "owns": ["ui.js"], "verify": "node check.js ui.js"}]}`,
		"schema.json": schemaBefore, "api.js": codeBefore, "ui.js": codeBefore, "spec.json": `["name"]`,
		"make.js": `exports.make = async () => require("fs").writeFileSync("spec.json", JSON.stringify(require("./api.js").fields));`,
		"check.js": `const want = Object.keys(require("./schema.json").fields).join(), got = require("./" + process.argv[2]).fields.join();
			if (got !== want) throw new Error("has " + got + ", want " + want);`,
	}
	maps.Copy(all, more)
	p := New(t, all)
	p.Commit()
	p.Save("schema.json", schemaAfter)
	return p
}

// unrehearsed turns the sandbox off, so that each diff is written before it is checked.
func unrehearsed(p *Project) *Project {
	testenv.Write(p.T, p.Home, files{"mechanic/config.json": `{"gates": {"sandbox": "off"}}`})
	return p
}

const checkAPI = "node check.js api.js"

// held is a verify command that records its process id and then waits to be released.
const held = `echo $$ > "$HOME/held.new"; mv "$HOME/held.new" "$HOME/held"; until [ -e "$HOME/released" ]; do sleep 0.02; done`

func awaitHeld(p *Project) (pid string) {
	p.T.Helper()
	testenv.Eventually(p.T, "verify to start", func() bool {
		content, err := os.ReadFile(filepath.Join(p.Home, "held"))
		pid = string(content)
		return err == nil
	})
	return pid
}

func release(p *Project) { testenv.Write(p.T, p.Home, files{"released": ""}) }

type finding struct {
	Kind                task.Kind
	File, Node, Message string
	Line, Column        int
}

// findings runs a check that must find something.
func findings(p *Project) []finding {
	p.T.Helper()
	var result struct{ Findings []finding }
	out := p.Run(1, "check", "--json").Stdout()
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		p.T.Fatalf("%v in %s", err, out)
	}
	return result.Findings
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// closedPort is a port that nothing listens on.
func closedPort(t testing.TB) string {
	t.Helper()
	_, port, _ := net.SplitHostPort(testenv.FreeAddress(t))
	return port
}
