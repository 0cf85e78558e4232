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

// fetchers are scripts that put the code of "registry:name" in the folder "package".
var fetchers = map[string]string{
	"npm":    `tar -xzf "$(npm pack --silent "$1")"`,
	"pypi":   `"${PYTHON:-python3}" -m pip install -q --no-deps --no-compile --only-binary :all: --target package "$1"`,
	"goroot": `cp -R "$(go env GOROOT)/src/$1" package && chmod -R u+w package && cd package && rm -rf ./*_test.go testdata && go mod init subject`,
}

// source returns the folder that holds a project's code.
func (e *eval) source(ctx context.Context, from string) (string, error) {
	registry, name, _ := strings.Cut(from, ":")
	script, isPackage := fetchers[registry]
	if !isPackage {
		return filepath.Join(e.cases, from), nil
	}
	dir, err := e.install(ctx, name, script)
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
