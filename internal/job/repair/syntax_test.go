package repair

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func projectAt(t *testing.T, root string) Project {
	cfg := config.Default()
	cfg.Root = pathname.Real(root)
	g, err := guard.New(cfg, syntax.Verdict)
	must(t, err)
	return Project{Config: cfg, Guard: g}
}

func syntaxJob(t *testing.T, root string, roots ...string) *Syntax {
	p := projectAt(t, root)
	p.Config.Repair.Roots, p.Config.Repair.Verify = roots, "true"
	checker := syntax.NewChecker(p.Config.Root, t.TempDir(), t.TempDir())
	t.Cleanup(checker.Close)
	return NewSyntax(p, checker, files.Set{Root: p.Config.Root, Roots: roots})
}

func wantBroken(t *testing.T, j *Syntax, want ...string) {
	t.Helper()
	findings, err := j.Find(t.Context())
	must(t, err)
	var got []string
	for _, f := range findings {
		got = append(got, f.File)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommittedFixturesAreBrokenOnPurpose(t *testing.T) {
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{
		".gitattributes": "*.json text eol=crlf\n", "latest/a.json": "[",
		"tests/a.json": "[", "tests/fixtures/-b é.json": "[\r\n", "pkg/__fixtures__/c.json": "[", "spec/suite/d.json": "[",
	})
	for _, repo := range []string{filepath.Join(root, "spec/suite"), root} {
		testenv.Git(t, repo, "init")
		testenv.Git(t, repo, "add", ".")
		testenv.Git(t, repo, "commit", "-m", "first")
	}
	j := syntaxJob(t, root)
	wantBroken(t, j, "latest/a.json")
	if _, skipped := j.Coverage(); len(skipped) != 4 || skipped[0].Reason != brokenOnPurpose {
		t.Errorf("skipped %v", skipped)
	}
	if checks, labels, err := j.checks(t.Context(), task.Task{Finding: task.Finding{File: "latest/a.json"}}); err != nil || labels != nil || checks[0].Command != "true" {
		t.Errorf("verify is off: %v, %v", labels, err)
	}
	wantBroken(t, syntaxJob(t, root, "tests"), "tests/a.json")
	wantBroken(t, syntaxJob(t, root, "tests", "tests/fixtures"), "tests/a.json", "tests/fixtures/-b é.json")

	testenv.Write(t, root, map[string]string{"tests/a.json": "[1", "tests/new.json": "["})
	testenv.Git(t, root, "add", "tests")
	j.Touch("tests/a.json", "tests/new.json")
	wantBroken(t, j, "latest/a.json", "tests/a.json", "tests/new.json")
}

// withoutRights makes a folder unreadable, and gives up root's right to read it anyway.
func withoutRights(t *testing.T, root, folder string) {
	must(t, os.Chmod(filepath.Dir(root), 0o755))
	must(t, os.Chmod(filepath.Join(root, folder), 0))
	t.Cleanup(func() { must(t, os.Chmod(filepath.Join(root, folder), 0o700)) })
	if os.Geteuid() == 0 {
		const nobody = 65534
		must(t, syscall.Seteuid(nobody))
		t.Cleanup(func() { must(t, syscall.Seteuid(0)) })
	}
}

func TestWhatHasNoVerdictIsNamed(t *testing.T) {
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{"private/a.json": "[", "a.png": "", "b.png": "", "a.json": "1"})
	j := syntaxJob(t, root, ".", "a.png")
	withoutRights(t, root, "private")
	wantBroken(t, j)
	_, skipped := j.Coverage()
	want := "skipped a.png: not source code that mechanic knows\nskipped private: the folder cannot be read: permission denied"
	if got := strings.Join(syntax.Summarize(skipped), "\n"); got != want || skipped[0].Expected || skipped[1].Expected {
		t.Errorf("got %v", skipped)
	}
}
