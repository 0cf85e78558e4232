package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/dev/registry"
)

// A tree is a folder of real code and where it comes from.
type tree struct {
	from   string // an npm package, or one of the two below
	folder string
}

const (
	goLibrary     = "Go's standard library"
	pythonLibrary = "Python's standard library"
)

var (
	eslint  = tree{"eslint@8.57.1", "lib"}
	webpack = tree{"webpack@5.97.1", "lib"}
	lodash  = tree{"lodash@4.17.21", "."}
	rxjs    = tree{"rxjs@7.8.1", "src"}
	three   = tree{"three@0.170.0", "src"}

	components  = tree{"@wordpress/components@28.0.0", "src"}
	reactAdmin  = tree{"ra-ui-materialui@5.15.4", "src"}
	blockEditor = tree{"@wordpress/block-editor@14.0.0", "src"}
)

// fetch returns the tree's folder, downloading it the first time.
func (b *bench) fetch(t tree) (string, error) {
	top, err := b.top(t.from)
	return filepath.Join(top, t.folder), err
}

func (b *bench) top(from string) (string, error) {
	switch from {
	case goLibrary:
		root, err := output(b.scratch, "go", "env", "GOROOT")
		return filepath.Join(root, "src"), err
	case pythonLibrary:
		return output(b.scratch, "python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")
	}
	return registry.Unpacked(b.cache, from), registry.Unpack(context.Background(), b.cache, from)
}

// once returns a folder in the cache, which fill has filled now or in an earlier run.
func (b *bench) once(name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(b.cache, strings.NewReplacer("/", "-", " ", "_").Replace(name))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	fmt.Fprintln(os.Stderr, "fetching", name)
	partial := dir + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := os.MkdirAll(partial, 0o755); err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

func output(dir, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, stderr.Bytes())
	}
	return strings.TrimSpace(string(out)), nil
}

// filesIn lists files under dir, relative to it. Given endings, it lists only those that
// have one. It stays out of the folders where projects keep broken code on purpose.
func filesIn(dir string, endings ...string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"testdata", "test", "lib2to3", "site-packages", "node_modules", ".git"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, ".min.js"):
		case len(endings) == 0 || slices.Contains(endings, filepath.Ext(name)):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}
