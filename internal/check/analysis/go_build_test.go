package analysis

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

const goMod = "module example.com/m\n\ngo 1.22\n"

func startGoBuild(t *testing.T, dir string, files map[string]string) checked {
	tool := toolchain.Tool{Dir: dir, Extensions: []string{".go"}, Scope: toolchain.Whole, Protocol: "go build", Args: []string{"go"}}
	return startOn(t, projectWith(t, files), tool)
}

func TestGoReportsErrorsBehindABrokenPackage(t *testing.T) {
	c := startGoBuild(t, "svc", map[string]string{
		"svc/go.mod":           goMod,
		"svc/a/a.go":           "package a\n\nvar A = \"é\" + nope\n\nvar hidden int\n",
		"svc/a/export_test.go": "package a\n\nvar Hidden = hidden\n",
		"svc/a/a_test.go":      "package a_test\n\nimport \"example.com/m/a\"\n\nvar _ string = a.Hidden\n",
		"svc/main.go":          "package main\n\nimport (\n\t\"os\"\n\n\t\"example.com/m/a\"\n)\n\nfunc main() { os.Exit(a.B) }\n",
	})
	c.want("", nil, "svc/a/a.go:3:16 compiler: undefined: nope", "svc/a/a_test.go:5:16 compiler: cannot use a.Hidden", "svc/main.go:9:25 compiler: undefined: a.B")
	c.want("", Buffers{"svc/a/a.go": []byte("package a\n\nvar hidden int\n"), "svc/a/b.go": []byte("package a\n\nvar B int\n"), "svc/a/a_test.go": nil})
}

func TestGoFollowsAChangeThroughWhatItRemembers(t *testing.T) {
	const number, text = "package lib\n\nvar A int\n", "package lib\n\nimport \"net/url\"\n\nvar A url.URL\n"
	c := startGoBuild(t, "app", map[string]string{
		"lib/go.mod": "module example.com/lib\n", "lib/a.go": number,
		"app/go.mod": goMod + "require example.com/lib v1.0.0\nreplace example.com/lib => ../lib\n",
		"app/b/b.go": "package b\n\nimport \"example.com/lib\"\n\nvar B = lib.A\n",
		"app/c.go":   "package c\n\nimport \"example.com/m/b\"\n\nvar _ int = b.B\n",
	})
	const wrong = "app/c.go:5:13 compiler: cannot use b.B"
	c.want("", nil)
	c.want("", Buffers{"lib/a.go": []byte(text)}, wrong)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Diagnose(cancelled, nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled check gave %v", err)
	}
	c.want("", nil)
	c.save("lib/a.go", text)
	c.want("", nil, wrong)
	c.want("", nil, wrong)
	c.want("", Buffers{"lib/a.go": nil}, "app/b/b.go:3:8 compiler: could not import example.com/lib")
}

func TestGoReportsMoreThanTenErrors(t *testing.T) {
	source, want := "package m\n", []string{}
	for i := range 15 {
		source += fmt.Sprintf("var _ = x%d\n", i)
		want = append(want, fmt.Sprintf("m.go:%d:9 compiler: undefined: x%d", i+2, i))
	}
	startGoBuild(t, ".", map[string]string{"go.mod": goMod, "m.go": source}).want("", nil, want...)
}

func TestGoTellsAMovedPackageFromAMissingDependency(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod")
	imports := func(path string) string { return fmt.Sprintf("package m\n\nimport %q\n\nvar _ = old.X\n", path) }
	c := startGoBuild(t, ".", map[string]string{"go.mod": "module example.com/m\n", "a.go": imports("example.com/m/old"), "b.go": imports("example.com/m/old")})
	const moved = ":3:8 compiler: could not import example.com/m/old (no required module provides"
	c.want("", nil, "a.go"+moved, "b.go"+moved)
	c.save("b.go", imports("old"))
	c.want("", nil, "a.go"+moved, "b.go:3:8 compiler: could not import old")
	c.save("b.go", imports("example.com/other/old"))
	c.wantNoVerdict("", "example.com/other/old is not installed")
	c.save("go.mod", "modul m\n")
	c.wantNoVerdict("", "go.mod:1")
}

func TestGoReportsWhatOnlyTheGoCommandRefuses(t *testing.T) {
	c := startGoBuild(t, ".", map[string]string{"go.mod": goMod, "a/internal/x/x.go": "package x\n", "a/a.go": "package a\n\nimport _ \"example.com/m\"\n", "m.go": "package m\n"})
	for source, want := range map[string]string{
		"func f()":    "m.go:2:6 compiler: ",
		"func f( {":   "m.go:2:9 compiler: syntax error",
		"import \"os": "m.go:2:8 compiler: ",
		"import _ \"embed\"\n//go:embed no\nvar s string": "m.go:3:12 compiler: pattern no: no matching files",
		"import _ \"example.com/m/a/internal/x\"":         "m.go:2:8 compiler: use of internal package",
	} {
		c.want("", Buffers{"m.go": []byte("package m\n" + source + "\n")}, want)
	}
	all, err := c.Diagnose(t.Context(), nil, Buffers{"m.go": []byte("package m\nimport _ \"example.com/m/a\"\n")})
	if err != nil || len(all) == 0 || !strings.Contains(all[0].Message, "import cycle") {
		t.Errorf("an import cycle gave %v, %v", all, err)
	}
}

func TestGoVet(t *testing.T) {
	const wrong = "package a\n\nimport \"fmt\"\n\nfunc F(s string) { fmt.Printf(\"%d\", s) }\n"
	c := startLinter(t, "go vet", map[string]string{
		"go.mod": "module example.com/m\n\ngo 1.24\n", "a/a.go": wrong, "tagged/t.go": "//go:build never\n\npackage t\n",
		"broken/b.go": "package b\n\nvar _ = nope\n", "moved/m.go": "package m\n\nimport _ \"example.com/m/old\"\n",
	})
	for range 2 { // the second answer is from go's cache
		c.want("a/a.go broken/b.go moved/m.go tagged/t.go", nil, "a/a.go:5:32 printf: fmt.Printf format %d has arg s of wrong type")
	}
	c.want("a/a.go", Buffers{"a/a.go": []byte(strings.Replace(wrong, "%d", "%s", 1))})
	unsaved := Buffers{"a/a.go": []byte(strings.Replace(wrong, `"%d", `, "", 1))}
	found := c.want("a/a.go", unsaved, "a/a.go:5:31 printf: non-constant format string")
	c.wantFix(found[0], unsaved, false, strings.Replace(wrong, "%d", "%s", 1))
	c.save("a/a.go", string(unsaved["a/a.go"]))
	c.want("a/a.go", nil, "a/a.go:5:31 printf")
	own, _ := shell.Run(t.Context(), shell.Command{Args: []string{"go", "vet", "./a"}, Dir: c.root})
	if !strings.Contains(own.Output, "a/a.go:5") || strings.Contains(own.Output, scratchPrefix) {
		t.Errorf("the developer's own go vet says %q", own.Output)
	}
	c.save("go.mod", "modul m\n")
	c.wantNoVerdict("a/a.go", "go.mod:1")
}
