// Package tree reads and writes the files in a folder, without following a link out of it
// or losing a save made meanwhile. Below it are the checkout, the git copy and their helpers.
package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Dir is a tree of files, named by a path with its links resolved.
type Dir string

// MaxFile is the size of the largest file that is read: a contract's limit.
const MaxFile = 64 << 20

// Resolve follows the links in a path, which need not exist yet, and refuses one that leaves the tree.
func (d Dir) Resolve(path string) (string, error) {
	outside := fmt.Errorf("%s is outside the project", path)
	if !filepath.IsLocal(path) {
		return "", outside
	}
	existing, rest := d.Abs(path), ""
	for {
		if _, err := os.Lstat(existing); err == nil || existing == string(d) {
			break
		}
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	real, err := filepath.EvalSymlinks(existing)
	if err != nil {
		if _, gone := os.Lstat(existing); gone != nil && existing != string(d) {
			return d.Resolve(path) // it was removed just now
		}
		return "", fmt.Errorf("%s is a link that leads nowhere", path)
	}
	rel, err := filepath.Rel(string(d), filepath.Join(real, rest))
	if err != nil || !filepath.IsLocal(rel) {
		return "", outside
	}
	return rel, nil
}

// Abs is where a path is on the disk.
func (d Dir) Abs(path string) string { return filepath.Join(string(d), path) }

// Exists reports whether anything, even a broken link, has that name.
func (d Dir) Exists(path string) bool {
	_, err := os.Lstat(d.Abs(path))
	return err == nil
}

// Read returns a file in the tree, or nil if there is none.
func (d Dir) Read(path string) ([]byte, error) {
	real, err := d.Resolve(path)
	if err != nil {
		return nil, err
	}
	return ReadFile(d.Abs(real))
}

// ReadFile returns a file's content, or nil if there is no such file.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", filepath.Base(path))
	case info.Size() > MaxFile:
		return nil, fmt.Errorf("%s is over the limit of 64 MB", filepath.Base(path))
	}
	return os.ReadFile(path)
}

// MissingFolders lists the folders that writing path would create, deepest first.
func (d Dir) MissingFolders(path string) (folders []string) {
	for dir := filepath.Dir(path); dir != "." && !d.Exists(dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}
