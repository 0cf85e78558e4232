package gate

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// project makes a folder that is no repository.
func project(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := pathname.Real(t.TempDir())
	testenv.Write(t, dir, files)
	return dir
}

func snapshotOf(t *testing.T, dir string) *Snapshot {
	t.Helper()
	cfg := config.Default()
	cfg.Root, cfg.StateDir = dir, t.TempDir()
	return New(cfg, nil).Snapshot("tests")
}

// rehearse holds a snapshot, writes files over it, and returns what a command prints there.
func rehearse(t *testing.T, s *Snapshot, files map[string]string, line string) string {
	t.Helper()
	release, err := s.Hold(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	testenv.Write(t, s.Root(), files)
	result, err := s.Run(t.Context(), shell.Command{Line: line})
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, result.Output)
	}
	return strings.TrimSpace(result.Output)
}

// outside runs a command as the user would, and returns what it prints.
func outside(t *testing.T, dir, line string) string {
	t.Helper()
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return strings.TrimSpace(string(out))
}

func prints(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATestInASnapshotDoesNoHarm(t *testing.T) {
	home := project(t, map[string]string{"notes": "mine"})
	t.Setenv("HOME", home)
	listener := listen(t, "tcp", "127.0.0.1:0").(*net.TCPListener)
	p := testenv.Repository(t, map[string]string{".gitignore": ".env\nnode_modules\n", "src/a.js": "committed"})
	testenv.Write(t, p.Dir, map[string]string{"src/a.js": "edited", "src/new.js": " and new", ".env": "KEY=1", "node_modules/x/index.js": "x"})
	before := testenv.Fingerprint(t, p.Dir) + testenv.Fingerprint(t, home)
	s := snapshotOf(t, p.Dir)
	const look = "cat src/*; echo; ls -A . node_modules/ node_modules/x/"
	fresh := rehearse(t, s, nil, look)
	if !strings.HasPrefix(fresh, "edited and new") || strings.Contains(fresh, ".env") || !strings.Contains(fresh, "index.js") {
		t.Errorf("the snapshot holds:\n%s", fresh)
	}

	harm := fmt.Sprintf(`exec 2>/dev/null
echo spoilt >> src/a.js; echo spoilt >> node_modules/x/index.js; echo spoilt > %[1]q/notes; touch %[1]q/new ~/new
rm -rf %[1]q/notes %[2]q/src node_modules/x/ src node_modules; mkdir -p left/over; ln -s %[2]q/src src
node -e 'require("net").connect(%[3]d, "127.0.0.1", () => console.log("connected")).on("error", () => console.log("refused")).end()'`,
		home, p.Dir, listener.Addr().(*net.TCPAddr).Port)
	prints(t, rehearse(t, s, nil, harm), "refused")
	_ = listener.SetDeadline(time.Now().Add(10 * time.Millisecond))
	if _, err := listener.Accept(); err == nil {
		t.Error("the listener was reached")
	}
	prints(t, rehearse(t, s, nil, look), fresh)
	if testenv.Fingerprint(t, p.Dir)+testenv.Fingerprint(t, home) != before {
		t.Error("the user's files changed")
	}
}

func TestASnapshotRunsAtLowPriorityAndOnlyInASandbox(t *testing.T) {
	t.Parallel()
	s := snapshotOf(t, project(t, nil))
	const priority = `node -p 'require("os").getPriority()'`
	if own := outside(t, "", priority); own != "19" && rehearse(t, s, nil, priority) == own {
		t.Errorf("the priority is still %s", own)
	}
	if _, err := s.Run(t.Context(), shell.Command{Line: "true"}); err == nil {
		t.Error("a command ran while the snapshot was not held")
	}
	release, err := s.Hold(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if _, err := s.Run(t.Context(), shell.Command{Args: []string{"no-such-program"}}); !errors.Is(err, shell.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := New(s.g.cfg, nil).Snapshot("tests").Hold(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second holder got %v", err)
	}
	s.g.cfg.Gates.Sandbox = "off"
	if _, err := s.Run(t.Context(), shell.Command{Line: ": > ran"}); err == nil || isFile(filepath.Join(s.Root(), "ran")) {
		t.Errorf("with the sandbox off: got %v", err)
	}
}

func TestARunThatIsCancelledAsItStartsLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	s := snapshotOf(t, project(t, map[string]string{"a.txt": ""}))
	rehearse(t, s, nil, "true") // so that the time below is not spent finding programs
	release, err := s.Hold(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	marker := fmt.Sprint("sleep 60.", os.Getpid())
	for delay := 0; delay < 30; delay += 2 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(delay)*time.Millisecond)
		_, _ = s.Run(ctx, shell.Command{Line: marker}) // it is meant to be cut short
		cancel()
	}
	for deadline := time.Now().Add(10 * time.Second); exec.Command("pgrep", "-f", marker).Run() == nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("a command has outlived its run")
		}
	}
}

func TestAWorkspaceLinkLeadsToTheSnapshot(t *testing.T) {
	t.Parallel()
	top := project(t, map[string]string{
		"package.json":           `{"workspaces": ["packages/*"]}`,
		"packages/core/index.js": `module.exports = "checkout"`,
		"packages/app/main.js":   `console.log(require("@m/core"), require("absolute"), require("hoisted"), require("stored"))`,

		"node_modules/hoisted/index.js":                            `module.exports = "hoisted"`,
		"node_modules/.pnpm/stored@1/node_modules/stored/index.js": `module.exports = "stored"`,
		"node_modules/.vite/users":                                 "",
	})
	outside(t, top, `mkdir node_modules/@m packages/app/node_modules && ln -s ../../packages/core node_modules/@m/core &&
		ln -s "$PWD/packages/core" node_modules/absolute && ln -s ../../../node_modules/.pnpm/stored@1/node_modules/stored packages/app/node_modules`)
	before := testenv.Fingerprint(t, top)
	s := snapshotOf(t, filepath.Join(top, "packages/app"))
	const line = "mkdir ../../node_modules/.vite node_modules/.anything && node main.js"
	prints(t, rehearse(t, s, map[string]string{"../core/index.js": `module.exports = "snapshot"`}, line), "snapshot snapshot hoisted stored")
	prints(t, rehearse(t, s, nil, line), "checkout checkout hoisted stored")
	if testenv.Fingerprint(t, top) != before {
		t.Error("the checkout changed")
	}
}

func TestVitestWorksWithPackagesThatAreReadOnlyLinks(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{
		"tsconfig.json": `{"compilerOptions": {"strict": true, "lib": ["es5"], "types": [], "skipLibCheck": true}}`,
		"a.test-d.ts":   "declare function test(name: string, run: () => void): void;\ntest('types', () => { const n: number = 1; });\n",
		// Vite treats this environment as it does a DOM. Any package will do as its setup file.
		"dom.mjs":           `export default {name: "dom", transformMode: "web", setup: () => ({teardown() {}})}`,
		"vitest.config.mjs": `export default {test: {globals: true, environment: "./dom.mjs", setupFiles: ["estree-walker"]}}`,
		"b.test.js":         "test('runs', () => {});\n",
	})
	if err := os.Symlink(testenv.NodeModules(t), filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	if out := rehearse(t, snapshotOf(t, dir), nil, "vitest run --typecheck"); !strings.Contains(out, "2 passed") {
		t.Error(out)
	}
}

func TestAnEditableInstallImportsTheSnapshot(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"src/shop/__init__.py": "N = 1\n", "lib/__init__.py": "N = 1\n"})
	packages := outside(t, dir, "python3 -m venv --without-pip .venv && echo .venv/lib/*/site-packages")
	testenv.Write(t, filepath.Join(dir, packages), map[string]string{
		"dependency.py": "N = 5\n",
		"shop.pth":      dir + "/src\n",
		"till.pth":      "import __editable___till_finder\n",
		"__editable___till_finder.py": fmt.Sprintf(`import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, '%s/lib' + "/__init__.py") if name == "till" else None
sys.meta_path.append(Finder)
`, dir),
	})
	const script = ` -c 'import shop, till, dependency; print(shop.N, till.N, dependency.N)'`
	prints(t, outside(t, dir, ".venv/bin/python"+script), "1 1 5")
	s := snapshotOf(t, dir)
	prints(t, rehearse(t, s, map[string]string{"src/shop/__init__.py": "N = 2\n", "lib/__init__.py": "N = 3\n"}, "python3"+script), "2 3 5")
	prints(t, rehearse(t, s, nil, ".venv/bin/python"+script+"; echo 'N = 4' > src/shop/__init__.py; python"+script), "1 1 5\n4 1 5")
}

func TestGoFindsItsModulesAndLeavesTheUsersCacheAlone(t *testing.T) {
	const versions, module = "example.test/dep/@v/", "module example.test/dep\n"
	proxy := project(t, map[string]string{versions + "v1.0.0.mod": module, versions + "v1.0.0.info": `{"Version": "v1.0.0"}`})
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{"go.mod": module, "dep.go": "package dep\n\nconst N = 1\n"} {
		file, _ := archive.Create("example.test/dep@v1.0.0/" + name)
		fmt.Fprint(file, content)
	}
	archive.Close()
	testenv.Write(t, proxy, map[string]string{versions + "v1.0.0.zip": packed.String()})
	cache, modules := t.TempDir(), t.TempDir()
	for name, value := range map[string]string{"GOPROXY": "file://" + proxy, "GOSUMDB": "off", "GOFLAGS": "-modcacherw", "GOCACHE": cache, "GOMODCACHE": modules} {
		t.Setenv(name, value)
	}
	// It imports no standard package, so an empty cache costs nothing.
	p := testenv.Repository(t, map[string]string{
		"go.mod": "module shop\n\ngo 1.22\n\nrequire example.test/dep v1.0.0\n", "shop.go": "package shop\n\nimport \"example.test/dep\"\n\nconst N = dep.N\n",
	})
	outside(t, p.Dir, "go mod tidy && go build")
	before := testenv.Fingerprint(t, cache) + testenv.Fingerprint(t, modules)

	// Go names each package that it has to compile.
	s, build := snapshotOf(t, p.Dir), fmt.Sprintf("rm -rf %q/* %q/* 2>/dev/null; go build -v", cache, modules)
	prints(t, rehearse(t, s, nil, build), "shop")
	prints(t, rehearse(t, s, nil, build), "")
	p.Push(map[string]string{"go.sum": testenv.Read(t, p.Dir, "go.sum")})
	f := open(t, p.Dir, config.Gates{Types: "true", Lint: "true"})
	f.with(nil, func() {
		result, _ := f.Run(t.Context(), shell.Command{Line: build})
		prints(t, result.Output, "shop\n")
	})
	if testenv.Fingerprint(t, cache)+testenv.Fingerprint(t, modules) != before {
		t.Error("the user's caches changed")
	}
}
