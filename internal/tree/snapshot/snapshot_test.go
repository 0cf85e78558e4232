package snapshot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/pathname"
)

func open(t *testing.T, dir string) *Tree {
	t.Helper()
	cfg := config.Default()
	cfg.Root, cfg.StateDir = dir, t.TempDir()
	return New(cfg, "tests")
}

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := pathname.Real(t.TempDir())
	testenv.Write(t, dir, files)
	return dir
}

func refresh(t *testing.T, s *Tree) {
	t.Helper()
	_, release, err := s.Hold(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	release()
}

func sh(t *testing.T, dir, line string) string {
	t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", line)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "LC_ALL=C")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return strings.TrimSpace(string(out))
}

// describe prints every name, and each file's content, whether it can be run, and where each link leads.
const describe = `find . | sort | while read -r f; do
	if [ -L "$f" ]; then echo "$f -> $(readlink "$f")"; elif [ -f "$f" ]; then echo "$f $(ls -l "$f" | cut -c4) $(cat "$f")"; else echo "$f"; fi
done`

// settle waits until the files' stamps are trusted, and records them.
func settle(t *testing.T, s *Tree) {
	t.Helper()
	for range 2 {
		time.Sleep(25 * time.Millisecond)
		refresh(t, s)
	}
}

func TestAnyChangeToEitherSideIsMadeGood(t *testing.T) {
	t.Parallel()
	elsewhere := project(t, map[string]string{"one": "not yours"})
	untouched := testenv.Fingerprint(t, elsewhere)
	for name, change := range map[string]string{
		"same size and time":  "touch -r a/one stamp; echo 9 > a/one; touch -r stamp a/one; rm stamp",
		"folders swapped":     "mv a c; mv b a; mv c b",
		"file becomes folder": "rm run; mkdir -p run/in; echo x > run/in/x",
		"folder becomes file": "rm -r a; echo x > a",
		"link to a folder":    "rm -r a; ln -s " + elsewhere + " a",
		"link to a file":      "rm a/one; ln -s " + elsewhere + "/one a/one",
		"link moved":          "rm fixtures; ln -s b fixtures",
		"mode":                "chmod -x run; chmod +x a/one",
		"all deleted":         "rm -r ./*",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := project(t, map[string]string{"a/one": "1\n", "b/one": "2\n", "run": ""})
			sh(t, dir, "chmod +x run; ln -s a fixtures; ln -s a/one first; touch -r a/one b/one")
			s := open(t, dir)
			for _, side := range []string{s.Root(), dir} {
				settle(t, s)
				sh(t, side, change)
				sh(t, dir, "[ -e first ] || rm -f first; [ -d fixtures ] || rm -f fixtures") // a broken link is not copied
				refresh(t, s)
				if got, want := sh(t, s.Root(), describe), sh(t, dir, describe); got != want {
					t.Errorf("after a change in %s the snapshot has\n%s\nwant\n%s", side, got, want)
				}
			}
			if testenv.Fingerprint(t, elsewhere) != untouched {
				t.Error("a link was followed")
			}
		})
	}
}

func TestWhatACommandLocksOrLinksIsReplaced(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"a/one": "1", "a/two": "1", "pipe": "1"})
	s := open(t, dir)
	settle(t, s)
	sh(t, s.Root(), "ln -f a/one a/two; rm pipe; mkfifo pipe; mkdir -p left/.git ../beside; chmod 0 left/.git left a .")
	refresh(t, s)
	sh(t, s.Root(), "test ! a/one -ef a/two; test ! a/one -ef "+dir+"/a/one; test ! -e ../beside")
	if got, want := sh(t, s.Root(), describe), sh(t, dir, describe); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEditsInOneTickAreSeenAndNothingElseIsCopied(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"edited": "", "still": "still"})
	s := open(t, dir)
	refresh(t, s)
	first, _ := os.Stat(filepath.Join(s.Root(), "still"))
	for i := range 100 {
		want := fmt.Sprint(i / 2 % 10)
		if i%2 == 0 {
			testenv.Write(t, dir, map[string]string{"edited": want})
		}
		refresh(t, s)
		if got := testenv.Read(t, s.Root(), "edited"); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
		testenv.Write(t, s.Root(), map[string]string{"edited": "x"})
	}
	if last, _ := os.Stat(filepath.Join(s.Root(), "still")); !last.ModTime().Equal(first.ModTime()) {
		t.Error("a file that had not changed was copied again")
	}
}

func TestWhatIsCopied(t *testing.T) {
	t.Parallel()
	p := testenv.Repository(t, map[string]string{".gitignore": ".env*\ndist\nscratch\n", "app/main.js": "", "core/index.js": ""})
	testenv.Write(t, p.Dir, map[string]string{"app/.env": "", "app/.env.test": "", "core/dist/index.js": "", "scratch/try/a.js": ""})
	s := open(t, filepath.Join(p.Dir, "app"))
	s.cfg.StateDir, s.cfg.Gates.Copy = filepath.Join(p.Dir, "app/state"), []string{".env.test", "../core/dist"}
	refresh(t, s)
	refresh(t, s)
	const list = "find . -type f | sort | xargs"
	if got, want := sh(t, s.Top(), list), "./.gitignore ./app/.env.test ./app/main.js ./core/dist/index.js ./core/index.js"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.cfg.Gates.Copy = []string{project(t, map[string]string{"key": ""})}
	if _, _, err := s.Hold(t.Context()); err == nil || !strings.Contains(err.Error(), "outside the project") {
		t.Errorf("got %v", err)
	}

	alone := open(t, filepath.Join(p.Dir, "scratch/try"))
	refresh(t, alone)
	if got := sh(t, alone.Top(), list); got != "./a.js" {
		t.Errorf("a project that its repository ignores has %s", got)
	}
}
