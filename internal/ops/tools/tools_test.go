package tools

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mechanic/internal/dev/testenv"
)

func TestTheLockFilePinsEverything(t *testing.T) {
	var lock struct {
		Packages map[string]struct {
			Version, Resolved, Integrity string
			Optional, HasInstallScript   bool
		}
	}
	if err := json.Unmarshal(lockFile, &lock); err != nil || len(Pins()) == 0 {
		t.Fatalf("%v; pins: %v", err, Pins())
	}
	for name, version := range Pins() {
		if locked := lock.Packages["node_modules/"+name].Version; locked != version {
			t.Errorf("%s is %s in package.json and %q in the lock file", name, version, locked)
		}
	}
	delete(lock.Packages, "")
	for folder, p := range lock.Packages {
		if p.Resolved != "" || p.Integrity == "" || p.Optional || p.HasInstallScript {
			t.Errorf("%s must have a checksum and no address, and install everywhere with no script: %+v", folder, p)
		}
	}
}

func TestTheSharedInstallationIsWhole(t *testing.T) {
	testenv.UseTools(t)
	if _, err := Dir(); err != nil {
		t.Fatalf("%v (for tests: make tools)", err)
	}
}

// fakeNPM gives the test an empty cache and an npm that runs a script after it has made every package. It returns a count of npm's runs.
func fakeNPM(t *testing.T, then string) (runs func() int) {
	bin := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	script := `#!/bin/sh
echo "$@" >> "$0.log"
packages=$(grep -o 'node_modules/[^"]*' package-lock.json)
mkdir -p $packages
for p in $packages; do : > "$p/package.json"; done
` + then
	if err := os.WriteFile(filepath.Join(bin, "npm"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	return func() int { return strings.Count(testenv.Read(t, bin, "npm.log"), "--ignore-scripts") }
}

func TestInstallRunsNPMOnceAndAgainAfterDamage(t *testing.T) {
	runs := fakeNPM(t, "")
	if _, err := Dir(); !errors.Is(err, ErrMissing) {
		t.Fatalf("an empty cache gives %v", err)
	}
	install := func() {
		if _, err := Install(t.Context()); err != nil {
			t.Error(err)
		}
	}
	var together sync.WaitGroup
	for range 3 {
		together.Go(install)
	}
	together.Wait()
	dir, err := Dir()
	if err != nil || runs() != 1 {
		t.Fatalf("%v, after %d runs of npm", err, runs())
	}

	if err := os.RemoveAll(filepath.Join(dir, "node_modules", "scheduler")); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, dir+".partial", map[string]string{"left": "by a killed install"})
	install()
	if runs() != 2 {
		t.Errorf("a damaged folder was kept")
	}
}

func TestAFailedInstallLeavesNothing(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'npm error code ENOTFOUND'; exit 1": "ENOTFOUND",
		"rm -r node_modules/react":                "left some of the tools out",
	} {
		fakeNPM(t, script)
		if _, err := Install(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if left, _ := filepath.Glob(location() + "*"); len(left) != 1 || filepath.Ext(left[0]) != ".lock" {
			t.Errorf("it left %v", left)
		}
	}
}
