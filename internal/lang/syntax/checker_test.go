package syntax

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/tree/git"
)

type project struct {
	*testing.T
	root, cache, shared string
	paths               []string
}

func newProject(t *testing.T, files map[string]string) *project {
	p := &project{T: t, root: t.TempDir(), cache: filepath.Join(t.TempDir(), "syntax"), shared: t.TempDir()}
	p.write(files)
	return p
}

func (p *project) write(files map[string]string) {
	testenv.Write(p, p.root, files)
	p.paths = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(p.paths, maps.Keys(files)))))
}

func (p *project) checker() *Checker {
	c := NewChecker(p.root, p.cache, p.shared)
	p.Cleanup(c.Close)
	return c
}

// want checks with a new Checker, as a new process would.
func (p *project) want(broken ...string) Report {
	p.Helper()
	report, err := p.checker().Check(p.Context(), p.paths)
	var got []string
	for _, b := range report.Broken {
		got = append(got, fmt.Sprintf("%s:%d:%d", b.Path, b.Line, b.Column))
	}
	if err != nil || !slices.Equal(got, broken) {
		p.Errorf("got %v, %v; want %v", report.Broken, err, broken)
	}
	return report
}

func TestCheckSortsFilesIntoBrokenAndSkipped(t *testing.T) {
	p := newProject(t, map[string]string{
		"good.ts": "let a: 1", "-é x/bad.js": "f(;", "a.py": "a = 1", "b.py": "a = (", "json.py": "raise SystemExit",
		"notes.txt": "(", "lib.min.js": "(", "out.js": "(\n//# sourceMappingURL=out.js.map\n", "dense.js": strings.Repeat("a(b,c);", 200) + "(",
		"chart.yaml": "{{- if .a }}\n", "huge.json": strings.Repeat(" ", MaxSize+1), "deep.js": strings.Repeat("{", 2000) + strings.Repeat("}", 2000),
		"folder.js/a.txt": "", "a.rb": "(", "LICENSE": "(", "bin/ok": "#!/usr/bin/env node\nf()", "bin/bad": "#!/bin/sh\nif a; then\n",
		"bin/ruby": "#!/usr/bin/ruby\n", "zeroed.json": "\x00\x00",
	})
	p.paths = append(p.paths, "gone.js", "folder.js", "good.ts/below.js")
	for range 2 {
		report := p.want("-é x/bad.js:1:3", "b.py:1:5", "bin/bad:2:7")
		skipped := []string{
			"skipped a.rb, bin/ruby: mechanic has no parser for this language",
			"skipped chart.yaml: a template",
			"skipped deep.js: nesting is deeper than the limit of 1,000",
			"skipped dense.js, lib.min.js, out.js: a generated bundle",
			"skipped huge.json: larger than the limit of 5 MB",
			"skipped zeroed.json: not UTF-8 text: it holds zero bytes",
		}
		if got := Summarize(report.Skipped); report.Checked != 7 || !slices.Equal(got, skipped) {
			t.Errorf("checked %d, %q", report.Checked, got)
		}
	}
}

func TestWithoutInterpretersPythonIsSkippedAndJavaScriptChecked(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	report := newProject(t, map[string]string{"a.py": "(", "a.js": "a", "b.js": ")"}).want("b.js:1:1")
	if report.Checked != 2 || fmt.Sprint(report.Skipped) != "[{a.py python3 is not installed false}]" {
		t.Errorf("checked %d, skipped %v", report.Checked, report.Skipped)
	}
}

func TestInterpreterThatFailsIsTreatedLikeAMissingOne(t *testing.T) {
	bin := t.TempDir()
	for _, name := range []string{"node", "python3"} { // as a version manager's shim with no version set
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\nexit 1\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	report := newProject(t, map[string]string{"a.py": "(", "a.js": "a"}).want()
	if report.Checked != 1 || len(report.Skipped) != 1 || !strings.HasPrefix(report.Skipped[0].Reason, "python3 gave no answer") {
		t.Errorf("checked %d, skipped %v", report.Checked, report.Skipped)
	}
}

func TestSameSizeEditWithTheSameTimeIsSeen(t *testing.T) {
	p := newProject(t, nil)
	save := func(content string) {
		p.write(map[string]string{"a.json": content})
		if err := os.Chtimes(filepath.Join(p.root, "a.json"), time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
	}
	for range 20 {
		save("[1]")
		p.want()
		save("[1}")
		p.want("a.json:1:3")
	}
}

func TestCacheIsUsedAndDamageCostsOnlyTime(t *testing.T) {
	p := newProject(t, map[string]string{"a.py": "a = 1", "b.json": "["})
	p.want("b.json:1:2")
	t.Setenv("PATH", t.TempDir()) // Now only the cache can vouch for a.py.
	if report := p.want("b.json:1:2"); report.Checked != 2 {
		t.Errorf("the cache was not used: %v", report.Skipped)
	}
	log := testenv.Read(t, p.cache, "verdicts")
	if info, _ := os.Stat(filepath.Join(p.cache, "verdicts")); info.Mode().Perm() != 0o600 {
		t.Errorf("the cache has mode %v", info.Mode())
	}
	for i := range log {
		flipped := []byte(log)
		flipped[i] ^= byte(parses ^ recheck)
		for _, damaged := range []string{log[:i], string(flipped)} {
			testenv.Write(t, p.cache, map[string]string{"verdicts": damaged})
			p.want("b.json:1:2")
		}
	}
}

func TestCheckersShareACacheOrDoWithout(t *testing.T) {
	p := newProject(t, map[string]string{"a.ts": "a", "b.ts": ")"})
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { p.want("b.ts:1:1") })
	}
	all.Wait()
	p.cache = filepath.Join(p.root, "a.ts", "cannot be made")
	p.want("b.ts:1:1")
}

func TestClonesShareVerdictsOnTheSamePathContentAndInterpreter(t *testing.T) {
	files := map[string]string{"a.py": "a = 1", "b.py": "b = 1", "tsconfig.json": "[1,]", "broken.ts": ")"}
	for i := range fewFiles {
		files[fmt.Sprintf("ok/%d.ts", i)] = ""
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	python := func(version, answer string) { // as a version manager's shim
		script := fmt.Sprintf("#!/bin/sh\n[ $1 = --version ] && exec echo %s\nwhile read n; do head -c $n >/dev/null; echo '%s'; done\n", version, answer)
		if err := os.WriteFile(filepath.Join(bin, "python3"), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	shared := t.TempDir()
	clone := func() *project {
		p := newProject(t, files)
		p.shared = shared
		return p
	}
	python("3.20", `{}`)
	clone().want("broken.ts:1:1")

	python("3.20", `{"Minor": 20, "Message": "asked again"}`)
	files["b.py"], files["other.json"] = "b = 2", files["tsconfig.json"]
	clone().want("b.py:1:1", "broken.ts:1:1", "other.json:1:4")

	python("3.21", `{"Minor": 21, "Message": "asked again"}`)
	clone().want("a.py:1:1", "b.py:1:1", "broken.ts:1:1", "other.json:1:4")
}

func TestNodeFindsWhatEsbuildMissesAndRunsNothing(t *testing.T) {
	p := newProject(t, nil)
	c := p.checker()
	for src, want := range map[string]string{
		"\ufefff();\nlet r = /(a/;":                          "2:9: Invalid regular expression",
		"export const a = 1;\n\tlet {b};":                    "2:6: Missing initializer",
		"await f();\nlet r = /[z-a]/;":                       "2:9: Invalid regular expression",
		"#!/usr/bin/env node\nprocess.exit(); return;":       "<nil>",
		"import 'missing'; const module = 1; for (;;);":      "<nil>",
		"f(<a/>, `${<b/>}`); let {c = <d/>} = e;":            "<nil>",
		"f(({a = 1, b = () => <c/>}) => a); ([d.e, <f/>]);":  "<nil>",
		"@a class B { accessor c }":                          "<nil>",
		"{ using a = b(); }":                                 "<nil>",
		"a = /(?i:b)/; c = /(?<d>1)|(?<d>2)/; e = /[f&&g]/v": "<nil>",
	} {
		if got := fmt.Sprint(c.Parse(t.Context(), "a.js", []byte(src))); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", src, got, want)
		}
	}
}

func TestFirstCheckOfALargeTreeAgreesWithLaterOnes(t *testing.T) {
	files := map[string]string{"a.js": "/(a/", "b.js": "let {b};", "c.js": "/a**/", "d.js": "/[z-a]/"}
	for i := range fewFiles {
		files[fmt.Sprintf("ok/%d.js", i)] = "for (const [a] of /[(]\\(/) {}"
	}
	p := newProject(t, files)
	broken := []string{"a.js:1:1", "b.js:1:5", "c.js:1:1", "d.js:1:1"}
	p.want(broken...)
	p.write(map[string]string{"ok/1.js": "/a{2,1}/"})
	p.want(append(broken, "ok/1.js:1:1")...)
}

func TestTypesInJavaScriptAreValidOnlyWhereFlowStripsThem(t *testing.T) {
	p := newProject(t, map[string]string{"app/src/a.js": "function f(a: ?b) {}", "app/src/slip.js": "f(a: 1});"})
	p.want("app/src/a.js:1:13", "app/src/slip.js:1:4")
	p.write(map[string]string{"app/package.json": `{"dependencies": {"react-native": "1"}}`})
	p.want("app/src/slip.js:1:4")
	p.write(map[string]string{"app/package.json": `{}`})
	p.want("app/src/a.js:1:13", "app/src/slip.js:1:4")
}

func TestCancelledCheckRemembersNothingWrong(t *testing.T) {
	p := newProject(t, map[string]string{"a.py": "("})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.checker().Check(ctx, p.paths); err == nil {
		t.Error("a cancelled check succeeded")
	}
	p.want("a.py:1:1")
}

func TestLastGoodPrefersTheLastSaveThenGit(t *testing.T) {
	p := newProject(t, map[string]string{"a.ts": "committed", "b.ts": "committed"})
	testenv.Git(t, p.root, "init")
	testenv.Git(t, p.root, "add", ".")
	testenv.Git(t, p.root, "commit", "-m", "first")
	want := func(path, content string) {
		t.Helper()
		if got := string(p.checker().LastGood(t.Context(), git.Open(p.root), path)); got != content {
			t.Errorf("%s: got %q, want %q", path, got, content)
		}
	}
	p.write(map[string]string{"a.ts": "staged", "b.ts": "staged("})
	testenv.Git(t, p.root, "add", ".")
	want("a.ts", "staged")
	want("b.ts", "committed")
	want("new.ts", "")
	for _, content := range []string{"saved", "", ")"} {
		p.write(map[string]string{"a.ts": content})
		if _, err := p.checker().Check(t.Context(), p.paths); err != nil {
			t.Fatal(err)
		}
	}
	want("a.ts", "saved")
}

func TestLastGoodStoreIsBounded(t *testing.T) {
	p := newProject(t, nil)
	for batch := range 3 {
		p.paths = nil
		for i := range fewFiles {
			p.write(map[string]string{fmt.Sprintf("%d-%d.json", batch, i): "1"})
		}
		p.want()
	}
	if kept, _ := os.ReadDir(filepath.Join(p.cache, "good")); len(kept) == 0 || len(kept) > maxGoodFiles {
		t.Errorf("the store holds %d files", len(kept))
	}
}
