package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
)

// How upstream's own tests fare on the branch of a pull request.
const (
	sameFiles = "not run: the code and the tests are upstream's"
	testsPass = "pass"
	testsFail = "fail"
)

// testResult runs upstream's tests on a branch of the origin, unless the branch is what upstream committed.
func (t *trial) testResult(ctx context.Context, branch string) (string, error) {
	made, err := changeBetween(ctx, t.work("origin"), "main", branch)
	if err != nil {
		return "", err
	}
	if reflect.DeepEqual(made, t.upstream) {
		return sameFiles, nil
	}
	dir := t.work("result")
	if _, err := git(ctx, t.dir, "clone", "-q", "-b", branch, t.work("origin"), dir); err != nil {
		return "", err
	}
	// mechanic's own tests go, since they could clash with upstream's or fail in their place.
	for _, f := range made.tests {
		err = cmp.Or(err, put(filepath.Join(dir, f.Path), f.Before))
	}
	for _, f := range t.upstream.tests {
		err = cmp.Or(err, put(filepath.Join(dir, f.Path), f.After))
	}
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "sh", "-c", t.Test)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	verdict := testsPass
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		verdict, err = testsFail, nil
	}
	return verdict, cmp.Or(err, ctx.Err(), t.save("upstream-tests.log", string(output)))
}

// put writes a file, or removes it if content is nil.
func put(file string, content []byte) error {
	if content == nil {
		return os.RemoveAll(file)
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
}
