package analysis

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// checked is a project with one tool started on it.
type checked struct {
	*testing.T
	Analyzer
	root string
}

func projectWith(t *testing.T, files map[string]string) toolchain.Project {
	root := t.TempDir()
	testenv.Write(t, root, files)
	p := toolchain.In(root)
	p.Files = slices.Sorted(maps.Keys(files))
	return p
}

func startOn(t *testing.T, p toolchain.Project, tool toolchain.Tool) checked {
	t.Helper()
	a, err := Protocols[tool.Protocol](t.Context(), p.Root, tool)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	return checked{t, a, p.Root}
}

// contents is every file and folder in the project, without following links.
func (c checked) contents() map[string]string {
	all := map[string]string{}
	_ = filepath.WalkDir(c.root, func(name string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(name)
		all[name] = string(content)
		return nil
	})
	return all
}

// want asks about some files, and checks that each diagnostic starts as given, and that nothing was written.
func (c checked) want(files string, unsaved Buffers, want ...string) []diagnostic.Diagnostic {
	c.Helper()
	before := c.contents()
	all, err := c.Diagnose(c.Context(), strings.Fields(files), unsaved)
	if err != nil {
		c.Fatal(err)
	}
	var got []string
	for _, d := range all {
		got = append(got, fmt.Sprintf("%s:%d:%d %s: %s", d.File, d.Line, d.Column, d.Code, d.Message))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		c.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if after := c.contents(); !maps.Equal(before, after) {
		c.Fatalf("the project was written to, and has %v", slices.Sorted(maps.Keys(after)))
	}
	return all
}

func (c checked) wantNoVerdict(files, reason string) {
	c.Helper()
	if all, err := c.Diagnose(c.Context(), strings.Fields(files), nil); err == nil || !strings.Contains(err.Error(), reason) {
		c.Fatalf("got %v and the error %v, want an error with %q", all, err, reason)
	}
}

func (c checked) save(name, content string) {
	testenv.Write(c, c.root, map[string]string{name: content})
	c.Changed([]string{name})
}

// startLinter starts the one linter of a name that a project's files call for, with the tests' programs installed.
func startLinter(t *testing.T, name string, files map[string]string) checked {
	t.Helper()
	p := projectWith(t, files)
	if err := os.Symlink(testenv.NodeModules(t), filepath.Join(p.Root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	tools := slices.DeleteFunc(p.Tools(toolchain.Lint), func(tool toolchain.Tool) bool { return tool.Name != name })
	if len(tools) != 1 || tools[0].Missing != "" {
		t.Fatalf("found %+v, want one %s that is installed", tools, name)
	}
	return startOn(t, p, tools[0])
}

// wantFix checks the first fix for a diagnostic.
func (c checked) wantFix(d diagnostic.Diagnostic, unsaved Buffers, safe bool, after string) {
	c.Helper()
	before := c.contents()
	fixes, err := c.Analyzer.(Fixer).Fixes(c.Context(), d, unsaved)
	if err != nil || len(fixes) == 0 {
		c.Fatalf("no fix for %s: %v", d.Code, err)
	}
	if got := string(fixes[0].Files[0].After); got != after || fixes[0].Safe != safe {
		c.Errorf("the fix for %s (safe: %t) gives %q, want (safe: %t) %q", d.Code, fixes[0].Safe, got, safe, after)
	}
	if !maps.Equal(before, c.contents()) {
		c.Error("asking for a fix wrote to the project")
	}
}

func TestAConfiguredLineIsRunAndRead(t *testing.T) {
	p := projectWith(t, map[string]string{"lint.sh": "echo 'src/a.c:3:7: error: no such name'; exit 1"})
	c := startOn(t, p, p.ToolsFor(toolchain.Lint, "sh lint.sh")[0])
	c.want("", nil, "src/a.c:3:7 : no such name")
	c.save("lint.sh", "echo 'The licence header is wrong'; exit 3")
	c.wantNoVerdict("", "names no file: The licence header is wrong")
	c.save("lint.sh", "echo 'a.c:1:1: error: only advice'")
	c.want("", nil)
	if _, err := c.Diagnose(t.Context(), nil, Buffers{"a.c": {}}); !errors.Is(err, ErrNoBuffers) {
		t.Errorf("buffers gave %v", err)
	}
	c.save("lint.sh", "kill -9 $$")
	c.wantNoVerdict("", "")
	startOn(t, p, p.ToolsFor(toolchain.Lint, "no-such-linter")[0]).wantNoVerdict("", "command not found")
}

func TestAnEntryInTheTableCanNameAnyCommand(t *testing.T) {
	p := projectWith(t, map[string]string{"sub/a.c": "", "sub/b.c": ""})
	tool := toolchain.Tool{Dir: "sub", Protocol: "command", Args: []string{"sh", "-c", `echo "$1:1:2: error: bad"; exit 1`, "sh"}}
	startOn(t, p, tool).want("sub/b.c", nil, "sub/b.c:1:2 : bad")
}
