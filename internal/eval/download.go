package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mechanic/internal/shell"
)

const aiderRelease = "aider-chat==0.86.2"

// source returns the folder that holds a project's code.
func (e *eval) source(ctx context.Context, from string) (string, error) {
	name, isPackage := strings.CutPrefix(from, "npm:")
	if !isPackage {
		return filepath.Join(e.cases, from), nil
	}
	dir, err := e.install(ctx, name, `tar -xzf "$(npm pack --silent "$1")"`)
	return filepath.Join(dir, "package"), err
}

func (e *eval) installAider(ctx context.Context) (program string, err error) {
	dir, err := e.install(ctx, aiderRelease, `"${PYTHON:-python3}" -m venv . && bin/pip install -q "$1"`)
	return filepath.Join(dir, "bin", "aider"), err
}

// install returns a folder in the cache, which a script has filled now or in an earlier run.
// The folder is filled in place, because a virtual environment cannot be moved.
func (e *eval) install(ctx context.Context, name, script string) (string, error) {
	dir := filepath.Join(e.cache, strings.NewReplacer("/", "-", "==", "@").Replace(name))
	done := filepath.Join(dir, ".done")
	if _, err := os.Stat(done); err == nil {
		return dir, nil
	}
	fmt.Fprintln(os.Stderr, "fetching", name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if result, err := shell.Run(ctx, shell.Command{Args: []string{"sh", "-c", script, "sh", name}, Dir: dir}); err != nil {
		return "", fmt.Errorf("fetch %s: %w\n%s", name, err, result.Output)
	}
	return dir, os.WriteFile(done, nil, 0o644)
}
