// Package sandbox confines a command to one folder, with bubblewrap on Linux and
// sandbox-exec on macOS, so that code nobody has read can be run to see if it works.
package sandbox

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/text/pathname"
)

// Access is what a command may do with a path and all below it.
type Access int

const (
	Hidden Access = iota
	Read
	Write
	// Scratch is a folder that exists, and whose writes need not last.
	Scratch
)

// Policy gives access to absolute paths, beyond the system's own programs and
// libraries. The longest path decides. There is never any network but loopback.
type Policy map[string]Access

// Allow sets the access to several paths.
func (p Policy) Allow(access Access, paths ...string) {
	for _, path := range paths {
		p[path] = access
	}
}

// sorted puts a folder before what is in it, since in both sandboxes the later rule wins.
func (p Policy) sorted() []string { return slices.Sorted(maps.Keys(p)) }

// around is the access that a path would have with no rule of its own.
func (p Policy) around(path string) Access {
	for _, dir := range parents(path) {
		if access, ok := p[dir]; ok {
			return access
		}
	}
	return Hidden
}

// pinned are the writable folders on the way to a read-only one. Renaming one of them would carry it out from under its rule.
func (p Policy) pinned() (dirs []string) {
	for _, path := range p.sorted() {
		for _, dir := range parents(path) {
			if _, ruled := p[dir]; !ruled && p.around(dir) == Write && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// parents lists the folders above path, nearest first, without "/".
func parents(path string) (dirs []string) {
	for dir := filepath.Dir(path); dir != "/" && dir != "."; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// Wrap returns the program and arguments that run argv in dir under the policy.
func (p Policy) Wrap(ctx context.Context, dir string, argv []string) ([]string, error) {
	if runtime.GOOS == "darwin" {
		ports, err := listening(ctx)
		_, noBun := exec.LookPath("bun")
		return slices.Concat([]string{"/usr/bin/sandbox-exec"}, p.seatbelt(mac{ports, noBun == nil}), argv), err
	}
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, fmt.Errorf("bubblewrap is not installed; install it, as with `apt install bubblewrap`: %w", err)
	}
	return slices.Concat([]string{program}, p.bubblewrap(dir), argv), nil
}

// Temp is the temporary folder of one command.
type Temp struct{ Dir string }

// appleTemp is where Apple's programs keep temporary files, whatever TMPDIR says. It is "" on Linux.
var appleTemp = sync.OnceValue(func() string {
	if runtime.GOOS != "darwin" {
		return ""
	}
	dir, _ := exec.Command("/usr/bin/getconf", "DARWIN_USER_TEMP_DIR").Output() // without it, TMPDIR is the best guess
	return strings.TrimSpace(string(dir))
})

// NewTemp makes an empty one.
func NewTemp() (Temp, error) {
	dir, err := os.MkdirTemp(appleTemp(), "mechanic")
	return Temp{pathname.Real(dir)}, err
}

// Env sends a command's temporary files there. Apple's mktemp, and the cache of the
// stubs in /usr/bin, can be moved only to a folder inside their usual one, by its name.
func (t Temp) Env() []string {
	if appleTemp() == "" {
		return []string{"TMPDIR=" + t.Dir}
	}
	return []string{"TMPDIR=" + t.Dir, "DIRHELPER_USER_DIR_SUFFIX=" + filepath.Base(t.Dir), "xcrun_db=" + filepath.Join(t.Dir, "xcrun_db")}
}

// Remove deletes it, and the folders that macOS makes under the same name for caches and data.
func (t Temp) Remove() {
	os.RemoveAll(t.Dir)
	if appleTemp() != "" {
		for _, kind := range []string{"C", "0"} {
			os.RemoveAll(filepath.Join(t.Dir, "..", "..", kind, filepath.Base(t.Dir)))
		}
	}
}
