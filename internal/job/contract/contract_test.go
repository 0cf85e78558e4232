package contract

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
)

const (
	twoFields   = `{"name": "string", "email": "string"}`
	threeFields = `{"name": "string", "email": "string", "city": "string"}`
	formCode    = "export const fields = ['name', 'email'];\n"
)

var form = config.Node{ID: "form", Consumes: config.Paths{"user.json"}, Owns: []string{"form.js"}, Verify: "true"}

type project struct {
	*testing.T
	*Job
}

// newProject returns a project whose nodes have their baselines.
func newProject(t *testing.T, nodes ...config.Node) project {
	p := projectOf(t, nil, nodes...)
	p.find()
	return p
}

// projectOf returns a project with more files, which has not been searched.
func projectOf(t *testing.T, files map[string]string, nodes ...config.Node) project {
	cfg := config.Default()
	cfg.Root, cfg.Nodes = pathname.Real(t.TempDir()), nodes
	testenv.Write(t, cfg.Root, map[string]string{"user.json": twoFields, "form.json": twoFields, "form.js": formCode, "page.js": formCode})
	testenv.Write(t, cfg.Root, files)
	s, err := store.Open(filepath.Join(t.TempDir(), "state"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	g, err := guard.New(cfg, syntax.Verdict)
	if err != nil {
		t.Fatal(err)
	}
	return project{t, New(cfg, s, g)}
}

func (p project) save(name, content string) {
	testenv.Write(p.T, p.cfg.Root, map[string]string{name: content})
}

// find searches, and wants findings with these keys.
func (p project) find(keys ...string) []task.Finding {
	p.Helper()
	findings, err := p.Find(p.Context())
	if err != nil || !slices.EqualFunc(findings, keys, func(f task.Finding, key string) bool { return f.Key == key }) {
		p.Fatalf("found %+v, %v; want %q", findings, err, keys)
	}
	return findings
}

func (p project) next(f task.Finding) engine.Step {
	p.Helper()
	step, err := p.Next(p.Context(), task.Task{Finding: f})
	if err != nil {
		p.Fatal(err)
	}
	return step
}

func TestReformattingIsNoDrift(t *testing.T) {
	p := newProject(t, form)
	p.save("user.json", "{\n  \"email\": \"string\",\n  \"name\": \"string\"\n}\n")
	p.find()
}

func TestANewFieldLeadsToOneCheckedEdit(t *testing.T) {
	p := newProject(t, form)
	p.save("user.json", threeFields)
	f := p.find("node:form")[0]
	if f.Message != "user.json changed: +city" || f.Blocked != "" {
		t.Errorf("found %+v", f)
	}
	edit := p.next(f).(engine.Edit)
	if !slices.Equal(edit.Rules.Editable, form.Owns) || len(edit.Checks) != 1 || edit.Checks[0].Name != "verify" || edit.TryFirst {
		t.Errorf("the step is %+v", edit)
	}
	offered, err := edit.Suggest(t.Context(), map[string][]byte{"form.js": []byte(formCode)})
	if err != nil || len(offered.Options) != 1 || !strings.Contains(string(offered.Options[0].Files[0].After), "'email', 'city'") {
		t.Errorf("the rules offer %+v, %v", offered, err)
	}
}

func TestAnInvalidContractIsReportedOnce(t *testing.T) {
	p := newProject(t, form, config.Node{ID: "page", Consumes: config.Paths{"user.json"}, Owns: []string{"page.js"}})
	p.save("user.json", `{"name":`)
	for range 2 { // the second search reads the cache
		if f := p.find("file:user.json")[0]; strings.Count(f.Blocked, "the contract is invalid") != 1 {
			t.Errorf("it is blocked because %q", f.Blocked)
		}
	}
}

func TestNodesWithTheSameVerifyMoveTogether(t *testing.T) {
	p := newProject(t, form, config.Node{ID: "page", Consumes: config.Paths{"user.json"}, Owns: []string{"page.js"}, Verify: form.Verify})
	p.save("user.json", threeFields)
	if f := p.find("node:form+page")[0]; !slices.Equal(f.Files, []string{"form.js", "page.js"}) {
		t.Errorf("its files are %q", f.Files)
	}
}

func TestANodeWaitsForTheOneThatMakesItsContract(t *testing.T) {
	maker := form
	maker.Produces = "form.json"
	p := newProject(t, config.Node{ID: "page", Consumes: config.Paths{"form.json"}, Owns: []string{"page.js"}}, maker)
	p.save("user.json", threeFields)
	p.save("form.json", threeFields)
	if found := p.find("node:form", "node:page"); found[0].Blocked != "" || !strings.Contains(found[1].Blocked, "waits for form") {
		t.Errorf("found %+v", found)
	}
}

func TestATaskIsWithdrawnWhenItsContractChanges(t *testing.T) {
	p := newProject(t, form)
	p.save("user.json", threeFields)
	f := p.find("node:form")[0]
	for content, want := range map[string]string{twoFields: "changed back", `{"name": "string"}`: "changed again"} {
		p.save("user.json", content)
		if end, _ := p.next(f).(engine.End); end.State != task.Stale || !strings.Contains(end.Reason, want) {
			t.Errorf("with %s it ends as %+v", content, end)
		}
	}
}

func TestANodeWaitsForEachMakerOfItsContract(t *testing.T) {
	idle := config.Node{ID: "idle", Consumes: config.Paths{"idle.json"}, Owns: []string{"page.js"}, Produces: "made.json"}
	maker := form
	maker.Produces = "form.json"
	p := projectOf(t, map[string]string{"idle.json": "{}", "made.json": "{}"}, idle, maker, consuming("made.json", "form.json"))
	p.find()
	p.save("user.json", threeFields)
	p.save("form.json", threeFields)
	if found := p.find("node:form", "node:page"); !strings.Contains(found[1].Blocked, "waits for form") || len(found[0].Then) != 1 {
		t.Errorf("found %+v", found)
	}
}
