// Package e2e runs the real mechanic binary in tests, on a scratch project with its
// own home, state and scripted model, so that no test can reach anything of the
// person who runs it. Its own tests tell mechanic's behaviour from the outside.
package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
)

var binDir string

// Main is the TestMain of a package that uses this one.
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "mechanic-bin-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var build = sync.OnceValue(func() error {
	args := []string{"build", "-trimpath", "-ldflags=-s -w", "-o", binDir}
	if os.Getenv("RACE_BINARY") != "" { // several times slower
		args = append(args, "-race")
	}
	cmd := exec.Command("go", append(args, "./cmd/mechanic")...)
	cmd.Dir = testenv.Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build mechanic: %w\n%s", err, out)
	}
	return nil
})

// Binary is the path of mechanic, built from this checkout.
func Binary(t testing.TB) string {
	t.Helper()
	if binDir == "" {
		t.Fatal("this package's TestMain must call e2e.Main")
	}
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(binDir, "mechanic")
}

// Project is a folder to run mechanic in.
type Project struct {
	T     testing.TB
	Dir   string
	Home  string
	State string
	// Env is mechanic's whole environment. A later entry wins.
	Env   []string
	Model *llmtest.Server
}

// New makes a project of some files.
func New(t testing.TB, files map[string]string) *Project {
	t.Helper()
	p := In(t, tempDir(t))
	p.Write(files)
	return p
}

// tempDir is removed with patience: the children of a mechanic that was killed take a moment to end, and may still write.
func tempDir(t testing.TB) string {
	dir := t.TempDir()
	t.Cleanup(func() {
		testenv.Eventually(t, dir+" to be removed", func() bool { return os.RemoveAll(dir) == nil })
	})
	return dir
}

// In makes a project of a folder that exists.
func In(t testing.TB, dir string) *Project {
	t.Helper()
	Binary(t)
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{T: t, Dir: dir, Home: tempDir(t), State: tempDir(t)}
	p.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.Home, "XDG_CONFIG_HOME=" + p.Home, "MECHANIC_STATE_DIR=" + p.State,
		"PM2_HOME=" + filepath.Join(p.Home, "pm2"), "MECHANIC_TRUST=1", "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}, testenv.GitEnv...)
	p.UseModel(llmtest.Options{})
	return p
}

// UseModel replaces the scripted model server.
func (p *Project) UseModel(options llmtest.Options) {
	p.Model = llmtest.New(p.T, options)
	p.Env = append(p.Env, "LLM_ENDPOINT="+p.Model.URL)
}

// Write saves files in the project, each in one step, so that a running mechanic never sees one empty.
func (p *Project) Write(files map[string]string) {
	p.T.Helper()
	for name, content := range files {
		draft, path := filepath.Join(p.Home, "draft"), filepath.Join(p.Dir, name)
		if err := cmp.Or(os.WriteFile(draft, []byte(content), 0o644), os.MkdirAll(filepath.Dir(path), 0o755), os.Rename(draft, path)); err != nil {
			p.T.Fatal(err)
		}
	}
}

// Save saves one file.
func (p *Project) Save(name, content string) { p.T.Helper(); p.Write(map[string]string{name: content}) }

// Read returns one file.
func (p *Project) Read(name string) string { p.T.Helper(); return testenv.Read(p.T, p.Dir, name) }

// Git runs git in the project.
func (p *Project) Git(args ...string) string { p.T.Helper(); return testenv.Git(p.T, p.Dir, args...) }

// Commit commits everything, making the project a repository if it is not one.
func (p *Project) Commit() {
	p.T.Helper()
	p.Git("init", "-q", "-b", "main")
	p.Git("add", "-A")
	p.Git("commit", "-q", "-m", "Save")
}

// Holds fails the test unless a file has exactly this content.
func (p *Project) Holds(name, want string) {
	p.T.Helper()
	if got := p.Read(name); got != want {
		p.T.Fatalf("%s holds\n%q\nwant\n%q", name, got, want)
	}
}

// Snapshot returns every file in the project, git's own included.
func (p *Project) Snapshot() map[string]string {
	p.T.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = p.Read(name)
		}
		return err
	})
	if err != nil {
		p.T.Fatal(err)
	}
	return files
}

// Unchanged fails the test unless the project is byte for byte a snapshot of it.
func (p *Project) Unchanged(before map[string]string) {
	p.T.Helper()
	now := p.Snapshot()
	if names, want := slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(before)); !slices.Equal(names, want) {
		p.T.Fatalf("the project has the files\n%q\nwant\n%q", names, want)
	}
	for name, content := range before {
		p.Holds(name, content)
	}
}

// Block is a model's reply that makes one replacement. The file's name may be empty.
func Block(file, search, replace string) string {
	return fmt.Sprintf("%s\n<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE\n", file, search, replace)
}
