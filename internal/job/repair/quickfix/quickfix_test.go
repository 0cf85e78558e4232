package quickfix

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"mechanic/internal/check/analysis"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/diff"
)

// installs gives a project in a folder each real tool.
var installs = map[string]func(t *testing.T, root string){
	"ts7": func(t *testing.T, root string) { linkPackage(t, root, "typescript-7", "typescript") },
	"ts5": func(t *testing.T, root string) { linkPackage(t, root, "typescript", "typescript") },
	"go": func(t *testing.T, _ string) {
		bin := t.TempDir() // and so no gopls
		link(t, testenv.Tool(t, "go"), filepath.Join(bin, "go"))
		t.Setenv("PATH", bin)
		t.Setenv("GOBIN", bin)
	},
	"gopls": func(t *testing.T, _ string) {
		t.Setenv("GOBIN", filepath.Dir(testenv.Tool(t, "gopls")))
	},
	"ty":   func(t *testing.T, root string) { linkProgram(t, root, "ty") },
	"mypy": func(t *testing.T, root string) { linkProgram(t, root, "mypy") },
	"ruff": func(t *testing.T, root string) { linkProgram(t, root, "ruff") },
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func linkPackage(t *testing.T, root, installed, name string) {
	link(t, filepath.Join(testenv.NodeModules(t), installed), filepath.Join(root, "node_modules", name))
	testenv.Write(t, root, map[string]string{
		"package.json": "{}",
		"tsconfig.json": `{"compilerOptions": {"strict": true, "noEmit": true, "module": "esnext", "moduleResolution": "bundler", "jsx": "preserve",
			"lib": ["es2020"], "types": [], "paths": {"@/*": ["./src/*"]}}, "exclude": ["test"]} // no tests`,
	})
}

func linkProgram(t *testing.T, root, name string) {
	link(t, testenv.Tool(t, name), filepath.Join(root, ".venv/bin", name))
	testenv.Write(t, root, map[string]string{"pyproject.toml": "[tool." + name + "]\n"})
}

// TestRules runs each file in testdata on the real tools that its first line names. Its plain files are the project when it was
// sound. Each case then has "CASE/now/FILE" for what the developer saves, and "CASE/want/FILE" for the first option.
// A file that reads "gone" is deleted. A case's name ends in what to expect: sure, doubt or none. One that starts with
// "cold" has no history.
func TestRules(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		sound, cases := analysis.Buffers{}, map[string]map[string]analysis.Buffers{}
		for _, f := range archive.Files {
			parts := strings.SplitN(f.Name, "/", 3)
			if len(parts) < 3 || parts[1] != "now" && parts[1] != "want" {
				sound[f.Name] = f.Data
				continue
			}
			if cases[parts[0]] == nil {
				cases[parts[0]] = map[string]analysis.Buffers{"now": {}, "want": {}}
			}
			if cases[parts[0]][parts[1]][parts[2]] = f.Data; string(f.Data) == "gone\n" {
				cases[parts[0]][parts[1]][parts[2]] = nil
			}
		}
		for _, tool := range strings.Fields(string(archive.Comment)) {
			t.Run(strings.TrimSuffix(path.Base(name), ".txtar")+"/"+tool, func(t *testing.T) {
				w := startWorkspace(t, tool, sound)
				for _, name := range slices.Sorted(maps.Keys(cases)) {
					t.Run(name, func(t *testing.T) { w.expect(t, name, cases[name]["now"], cases[name]["want"]) })
				}
			})
		}
	}
}

// workspace is a project on disk with a tool running.
type workspace struct {
	analysis.Analyzer
	root  string
	tool  toolchain.Tool
	sound analysis.Buffers
	old   []diagnostic.Diagnostic
}

func startWorkspace(t *testing.T, tool string, sound analysis.Buffers) *workspace {
	w := &workspace{root: t.TempDir(), sound: sound}
	installs[tool](t, w.root)
	w.write(t, sound)
	found := toolchain.In(w.root)
	found.Files = slices.DeleteFunc(append(slices.Collect(maps.Keys(sound)), "package.json", "tsconfig.json", "pyproject.toml"), func(name string) bool { return !found.Has(name) })
	check := toolchain.Types
	if tool == "ruff" {
		check = toolchain.Lint
	}
	w.tool = found.Tools(check)[0]
	var err error
	if w.Analyzer, err = analysis.Protocols[w.tool.Protocol](t.Context(), w.root, w.tool); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	if w.old, err = w.diagnose(t.Context(), w.files(nil), nil); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *workspace) write(t *testing.T, change analysis.Buffers) {
	for name, content := range change {
		if content != nil {
			testenv.Write(t, w.root, map[string]string{name: string(content)})
			continue
		}
		for file := filepath.Join(w.root, name); os.Remove(file) == nil; {
			file = filepath.Dir(file) // which goes too, if it is empty
		}
	}
	if w.Analyzer != nil {
		w.Changed(slices.Collect(maps.Keys(change)))
	}
}

func (w *workspace) files(change analysis.Buffers) []string {
	all := maps.Clone(w.sound)
	maps.Copy(all, change)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return all[name] == nil || !w.tool.Covers(name) })
}

func (w *workspace) diagnose(ctx context.Context, files []string, unsaved analysis.Buffers) ([]diagnostic.Diagnostic, error) {
	all, err := w.Diagnose(ctx, files, unsaved)
	for i, d := range all {
		all[i].ID = diagnostic.ID(d.File, d.Code, d.Message)
	}
	return all, err
}

func (w *workspace) expect(t *testing.T, name string, change, want analysis.Buffers) {
	undo := analysis.Buffers{}
	for file := range change {
		undo[file] = w.sound[file]
	}
	w.write(t, change)
	defer w.write(t, undo)
	p := Project{Files: w.files(change), Read: toolchain.In(w.root).Read, Old: w.old, Diagnose: w.diagnose}
	if !strings.HasPrefix(name, "cold") {
		p.Changed, p.Earlier = slices.Collect(maps.Keys(change)), func(file string) []byte { return w.sound[file] }
	}
	if fixer, ok := w.Analyzer.(analysis.Fixer); ok {
		p.Fixes = fixer.Fixes
	}
	all, err := w.diagnose(t.Context(), p.Files, nil)
	problems := Group(diagnostic.Without(all, w.old))
	if err != nil || len(problems) != 1 {
		t.Fatalf("want one problem, got %d (%v): %+v", len(problems), err, all)
	}
	result, err := Repair(t.Context(), p, problems[0])
	if err != nil {
		t.Fatal(err)
	}
	verdict, got := "none", analysis.Buffers{}
	if len(result.Options) > 0 {
		verdict, got = map[bool]string{true: "sure", false: "doubt"}[result.Sure], buffersOf(result.Options[0].Files)
	}
	if !strings.HasSuffix(name, verdict) {
		t.Errorf("got %s (%s) for %+v", verdict, result.Doubt, problems[0])
	}
	for file := range got {
		if _, listed := want[file]; !listed && diff.Same(got[file], w.sound[file]) {
			delete(got, file) // A file that is put back as it was need not be written out.
		}
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(want))))) {
		if !diff.Same(got[file], want[file]) {
			t.Errorf("the fix differs from what is wanted:\n%s", diff.Unified([]diff.File{{Path: file, Before: want[file], After: got[file]}}))
		}
	}
}
