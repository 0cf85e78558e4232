package gitcopy

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/diff"
)

func TestSubmodulesComeFromTheCheckout(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	add := func(to, from, dir string) {
		testenv.Git(t, to, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", from, dir)
	}
	inner, cases := testenv.Repository(t, map[string]string{"deep": "deep"}), testenv.Repository(t, map[string]string{"one": "1", "sub/two": "2"})
	add(cases.Dir, inner.Origin, "inner")
	cases.Push(nil)
	p := testenv.Repository(t, map[string]string{"a": "a"})
	add(p.Dir, cases.Origin, "spec/cases")
	add(p.Dir, inner.Origin, "unwanted")
	testenv.Git(t, p.Dir, "-c", "protocol.file.allow=always", "submodule", "--quiet", "update", "--init", "--recursive")
	p.Push(nil)
	testenv.Git(t, p.Dir, "submodule", "--quiet", "deinit", "unwanted")
	testenv.Write(t, p.Dir, map[string]string{"spec/cases/one": "not committed", "spec/cases/secret": "nor this"})

	tree, outside := open(t, p.Dir), t.TempDir()
	base, root := must(tree.Fetch(ctx)).Commit, tree.Root()
	if empty := must(tree.EmptySubmodules(ctx, base)); !slices.Equal(empty, []string{"unwanted"}) {
		t.Errorf("the empty ones are %q", empty)
	}
	held := must(tree.Lock(ctx))
	defer held.Release()
	installs := 0
	install := func() error {
		installs++
		testenv.Git(t, root, "submodule", "update", "--init", "--recursive", "spec/cases")
		testenv.Write(t, root, map[string]string{"spec/cases/node_modules/x.js": "installed"})
		return nil
	}
	check(held.Install(ctx, base, "key", install))
	isWhole := func(when string) {
		for name, want := range map[string]string{"one": "1", "sub/two": "2", "inner/deep": "deep", "node_modules/x.js": "installed", "secret": "", "stray": ""} {
			if got, _ := os.ReadFile(filepath.Join(root, "spec/cases", name)); string(got) != want {
				t.Errorf("%s, %s holds %q, want %q", when, name, got, want)
			}
		}
	}
	isWhole("at first")

	testenv.Write(t, root, map[string]string{"spec/cases/one": "changed", "spec/cases/stray": "x"})
	nested := filepath.Join(root, "spec/cases/inner")
	check(errors.Join(os.RemoveAll(nested), os.Symlink(outside, nested)))
	check(held.Reset(ctx, base))
	isWhole("after a reset")
	if status := testenv.Git(t, root, "status", "--short"); status != "" || len(names(outside)) > 0 {
		t.Errorf("git status says %q, and the link's target has %q", status, names(outside))
	}
	if _, err := tree.Commit(ctx, base, "Edit", []diff.File{change("spec/cases/one", "1", "2")}); err == nil {
		t.Error("a submodule's file was committed to the project")
	}

	ended, cancel := context.WithCancel(ctx)
	cancel()
	if held.Install(ended, base, "key", install) == nil {
		t.Error("a cancelled setup succeeded")
	}
	isWhole("after a cancelled setup")

	own := filepath.Join(p.Dir, "spec/cases")
	testenv.Git(t, own, "commit", "--quiet", "-am", "Move on")
	p.Push(nil)
	moved := must(tree.Fetch(ctx)).Commit
	if check(held.Install(ctx, moved, "key", install)); installs != 2 {
		t.Errorf("setup has run %d times, though the submodule has moved", installs)
	}

	blob := testenv.Git(t, own, "rev-parse", "HEAD:one") // as in a partial clone
	check(os.Remove(filepath.Join(p.Dir, ".git/modules/spec/cases/objects", blob[:2], blob[2:])))
	if empty := must(tree.EmptySubmodules(ctx, moved)); !slices.Equal(empty, []string{"spec/cases", "unwanted"}) {
		t.Errorf("with a file lacking, the empty ones are %q", empty)
	}
}
