// Package sandbox confines a command to one folder, with bubblewrap on Linux and
// sandbox-exec on macOS, so that code nobody has read can be run to see if it works.
package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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
func (p Policy) sorted() []string {
	paths := make([]string, 0, len(p))
	for path := range p {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}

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

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }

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
