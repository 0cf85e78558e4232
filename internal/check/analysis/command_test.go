package analysis

import (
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
