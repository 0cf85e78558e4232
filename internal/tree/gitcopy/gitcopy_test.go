package gitcopy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/diff"
)

func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_ASKPASS"} {
		os.Unsetenv(name)
	}
	m.Run()
}

func open(t *testing.T, dir string) *Tree {
	cfg := config.Default()
	cfg.Root, cfg.StateDir = dir, t.TempDir()
	return New(cfg)
}

// must is for a call that a test only depends on.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func change(path, before, after string) diff.File {
	f := diff.File{Path: path}
	if before != "" {
		f.Before = []byte(before)
	}
	if after != "" {
		f.After = []byte(after)
	}
	return f
}

func TestAFixIsPushedAndTheCheckoutIsUntouched(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	const odd, oddText = "-é b.txt", "\ufeffa\r\nb\n\xfc"
	p := testenv.Repository(t, map[string]string{"web/run.sh": "one\n", "web/old": "old\n", "web/" + odd: oddText, "other": "x"})
	check(os.Chmod(filepath.Join(p.Dir, "web/run.sh"), 0o755))
	markPushed := p.Push(map[string]string{".gitattributes": "*.sh text eol=crlf\n"})
	for key, value := range map[string]string{"remote.origin.url": "here:origin.git", "url.../.insteadOf": "here:", "user.name": "Sample One", "remote.origin.mirror": "true"} {
		testenv.Git(t, p.Dir, "config", key, value)
	}
	testenv.Git(t, p.Dir, "commit", "--allow-empty", "--message=Not pushed")
	testenv.Write(t, p.Dir, map[string]string{"web/run.sh": "dirty\n", "web/staged": "s", ".git/hooks/pre-push": "#!/bin/sh\nexit 1\n"})
	check(os.Chmod(filepath.Join(p.Dir, ".git/hooks/pre-push"), 0o755))
	testenv.Git(t, p.Dir, "add", "web/staged")
	before := testenv.Fingerprint(t, p.Dir)

	tree := open(t, filepath.Join(p.Dir, "web"))
	base := must(tree.Fetch(ctx))
	if base != (Base{Commit: markPushed, Branch: "main"}) {
		t.Fatalf("base is %+v", base)
	}
	if got := must(tree.List(ctx, markPushed)); !slices.Equal(got, []string{odd, "old", "run.sh"}) {
		t.Errorf("listed %q", got)
	}
	must(tree.At(markPushed).Hold(ctx))()
	if got := testenv.Read(t, tree.Root(), "run.sh"); got != "one\n" || string(must(tree.Read(ctx, markPushed, odd))) != oddText || must(tree.Read(ctx, markPushed, "none")) != nil {
		t.Errorf("files differ from their blobs: %q", got)
	}

	changes := []diff.File{change(odd, oddText, oddText+"!"), change("new/file", "", "new\n"), change("old", "old\n", ""), change("run.sh", "one\n", "two\n")}
	commit := must(tree.Commit(ctx, markPushed, "Fix it\n\n# Why", changes))
	check(tree.Push(ctx, "mechanic/fix-1", commit))
	if got := must(tree.Diff(ctx, markPushed, must(tree.RemoteBranch(ctx, "mechanic/fix-1")))); !reflect.DeepEqual(got, changes) {
		t.Errorf("the branch holds %q", got)
	}
	if got := testenv.Git(t, p.Origin, "ls-tree", "mechanic/fix-1", "web/run.sh"); !strings.HasPrefix(got, "100755") {
		t.Errorf("the mode was lost: %s", got)
	}
	if log := must(tree.Log(ctx, markPushed, commit)); len(log) != 1 || testenv.Git(t, p.Origin, "log", "-1", "--format=%an", commit) != "Sample One" || log[0].Message != "Fix it\n\n# Why" {
		t.Errorf("the log is %+v", log)
	}
	if must(tree.RemoteBranch(ctx, "fix-1"))+must(tree.Branch(ctx, "mechanic")) != "" {
		t.Error("part of a name was taken for a branch")
	}
	if testenv.Fingerprint(t, p.Dir) != before {
		t.Error("the checkout changed")
	}
}

func TestARejectedPushLosesNothing(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"a": "a\n"})
	tree := open(t, p.Dir)
	commit := must(tree.Commit(ctx, must(tree.Fetch(ctx)).Commit, "Fix", []diff.File{change("a", "a\n", "b\n")}))
	theirs := p.Push(map[string]string{"a": "theirs\n"})

	rejected, ok := errors.AsType[*RejectedError](tree.Push(ctx, "main", commit))
	if !ok || !rejected.Moved || testenv.Git(t, p.Origin, "rev-parse", "main") != theirs {
		t.Errorf("pushing over a person's commit gave %v", rejected)
	}
	testenv.Write(t, p.Origin, map[string]string{"hooks/pre-receive": "#!/bin/sh\necho frozen\nexit 1\n"})
	check(os.Chmod(filepath.Join(p.Origin, "hooks/pre-receive"), 0o755))
	if rejected, ok = errors.AsType[*RejectedError](tree.Push(ctx, "fix", commit)); !ok || rejected.Moved || !strings.Contains(rejected.Reason, "frozen") {
		t.Errorf("a hook's refusal gave %v", rejected)
	}

	// A kill may leave locks, and a worker's clone may be gone and made again.
	testenv.Write(t, tree.path(""), map[string]string{"git/refs/heads/fix.lock": "", "index.lock": ""})
	check(os.RemoveAll(p.Dir))
	testenv.Git(t, p.Origin, "clone", "--quiet", "--depth=1", "--no-checkout", "file://"+p.Origin, p.Dir)
	restarted := New(tree.cfg)
	must(restarted.At(must(restarted.Branch(ctx, "fix"))).Hold(ctx))()
	check(restarted.SetBranch(ctx, "fix", commit))
	if got := testenv.Read(t, restarted.Root(), "a"); got != "b\n" || must(open(t, p.Dir).Fetch(ctx)).Commit != theirs {
		t.Errorf("after a restart the branch holds %q", got)
	}
}

func TestOnlyUnpushedWorkIsKeptWithoutBound(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"a": "a\n"})
	tree := open(t, p.Dir)
	base := must(tree.Fetch(ctx)).Commit
	commit := must(tree.Commit(ctx, base, "Fix", []diff.File{change("a", "a\n", "b\n")}))
	check(tree.SetBranch(ctx, "unpushed", commit))
	var old strings.Builder
	for i := range remoteRefsKept + 5 {
		fmt.Fprintf(&old, "create %sold-%d %s\n", remoteRefs, i, base)
	}
	must(tree.repo().Output(ctx, strings.NewReader(old.String()), "update-ref", "--stdin"))

	check(tree.Push(ctx, "pushed", commit))
	refs := must(tree.run(ctx, "for-each-ref", "--format=%(refname)"))
	if strings.Count(refs, remoteRefs) > remoteRefsKept+1 || !strings.Contains(refs, remoteRefs+"pushed") || strings.Count(refs, heads) != 1 {
		t.Errorf("the copy has\n%s", refs)
	}
	if must(tree.Discard(ctx)) || must(tree.Branch(ctx, "unpushed")) != commit {
		t.Error("unpushed work was discarded")
	}
	check(tree.Push(ctx, "unpushed", commit))
	if !must(tree.Discard(ctx)) || len(names(tree.cfg.StateDir)) > 0 {
		t.Errorf("%q is left", names(tree.cfg.StateDir))
	}
}

func TestWhereWorkStarts(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"a": "a"})
	first := testenv.Git(t, p.Dir, "rev-parse", "HEAD")
	testenv.Git(t, p.Origin, "branch", "next", "main")
	head := p.Push(nil)
	tree := open(t, p.Dir)
	if tree.cfg.Issues.Base = "next"; must(tree.Fetch(ctx)) != (Base{first, "next"}) {
		t.Error("issues.base was not followed")
	}
	check(os.RemoveAll(p.Origin))
	if _, err := tree.RemoteBranch(ctx, "next"); err == nil {
		t.Error("an origin that cannot be asked passed for one without the branch")
	}
	testenv.Git(t, p.Dir, "remote", "remove", "origin")
	if tree.cfg.Issues.Base = ""; must(tree.Fetch(ctx)) != (Base{head, "main"}) || !errors.Is(tree.Push(ctx, "fix", head), ErrNoRemote) {
		t.Error("with no remote, work starts from HEAD and stays here")
	}
	if _, err := open(t, t.TempDir()).Fetch(ctx); err == nil || !strings.Contains(err.Error(), "needs a git repository") {
		t.Errorf("outside git: %v", err)
	}
}

func TestCredentialsAreUsedAndNeverShownOrStored(t *testing.T) {
	t.Parallel()
	const password = "sample-password-2"
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"a": "a"})
	backend := &cgi.Handler{Path: testenv.Tool(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(p.Origin), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=sample"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given == password {
			backend.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	tree := open(t, p.Dir)

	for _, url := range []string{strings.Replace(server.URL, "://", "://wrong-token@", 1) + "/origin.git", server.URL + "/origin.git?token=wrong-token"} {
		testenv.Git(t, p.Dir, "remote", "set-url", "origin", url)
		if _, err := tree.Fetch(ctx); err == nil || strings.Contains(err.Error(), "wrong-token") {
			t.Errorf("a refused login gave %v", err)
		}
	}
	testenv.Git(t, p.Dir, "remote", "set-url", "origin", server.URL+"/origin.git")
	testenv.Git(t, p.Dir, "config", "credential.helper", "!echo username=sample; echo password="+password+"; :")
	check(tree.Push(ctx, "fix", must(tree.Fetch(ctx)).Commit))
	if strings.Contains(testenv.Read(t, tree.path("git"), "config"), password) {
		t.Error("the copy stores a credential")
	}
}

func TestCommitMergesOrRefuses(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"dir/a": "1\n2\n3\n"})
	check(os.Symlink("dir", filepath.Join(p.Dir, "link")))
	p.Push(nil)
	tree := open(t, p.Dir)
	first := must(tree.Commit(ctx, must(tree.Fetch(ctx)).Commit, "One", []diff.File{change("dir/a", "1\n2\n3\n", "one\n2\n3\n")}))
	second := must(tree.Commit(ctx, first, "Three", []diff.File{change("dir/a", "1\n2\n3\n", "1\n2\nthree\n")}))
	if got := string(must(tree.Read(ctx, second, "dir/a"))); got != "one\n2\nthree\n" {
		t.Errorf("merged to %q", got)
	}
	if _, err := tree.Commit(ctx, first, "Uno", []diff.File{change("dir/a", "1\n2\n3\n", "uno\n2\n3\n")}); !errors.Is(err, ErrConflict) {
		t.Errorf("a conflict gave %v", err)
	}
	for _, path := range []string{"../x", "link", "link/a", "dir", "dir/a/b", ".git/hooks/x"} {
		if _, err := tree.Commit(ctx, first, "Bad", []diff.File{change(path, "", "x")}); err == nil {
			t.Errorf("committed %s", path)
		}
	}
}

func TestAResetKeepsOnlyWhatSetupLeft(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"src/a": "a", "lib/b": "b", "c": "c", ".gitignore": "local/\n"})
	testenv.Git(t, p.Dir, "clone", "--quiet", p.Origin, "lib/vendor") // committed as a submodule
	p.Push(nil)
	testenv.Write(t, p.Dir, map[string]string{"local/settings": "admitted", "secret": "not admitted"})
	tree, outside := open(t, p.Dir), t.TempDir()
	tree.cfg.Gates.Copy = []string{"local"}
	base, root := must(tree.Fetch(ctx)).Commit, tree.Root()
	held := must(tree.Lock(ctx))
	defer held.Release()

	installs := 0
	install := func() error {
		if installs++; !slices.Equal(names(root), []string{".git", ".gitignore", "c", "lib", "local", "src"}) {
			t.Errorf("setup ran among %q", names(root))
		}
		testenv.Write(t, root, map[string]string{"node_modules/x/index.js": "x", "src/generated": "made"})
		return nil
	}
	check(held.Install(ctx, base, "one", install))
	check(held.Reset(ctx, base))
	fingerprint := func() string {
		check(os.Remove(filepath.Join(root, ".git/index"))) // which holds the files' times
		return testenv.Fingerprint(t, root)
	}
	clean := fingerprint()

	testenv.Write(t, root, map[string]string{
		"src/a": "A", "src/generated": "changed", "local/settings": "changed", ".git/hooks/post-checkout": "x", "src/.git/config": "x",
		"node_modules/.cache/x": "x", "src/node_modules/x/index.js": "shadow", "shut/in/x": "x",
	})
	check(errors.Join(os.RemoveAll(filepath.Join(root, "lib")), os.Symlink(outside, filepath.Join(root, "lib"))))
	for _, name := range []string{"shut/in", "shut", "c", "src"} {
		check(os.Chmod(filepath.Join(root, name), 0))
	}
	check(held.Install(ctx, base, "one", install))
	check(held.Reset(ctx, base))
	if fingerprint() != clean || installs != 1 || len(names(outside)) > 0 {
		t.Errorf("after a reset and %d installs the tree has %q", installs, names(root))
	}

	if err := held.Reset(ctx, must(tree.Commit(ctx, base, "Bad", []diff.File{change("node_modules/x/index.js", "", "y")}))); err == nil {
		t.Error("a commit was written into the dependencies")
	}
	testenv.Write(t, root, map[string]string{".npmrc": "left behind"})
	if check(held.Install(ctx, base, "two", install)); installs != 2 {
		t.Error("a new key installed nothing")
	}

	ended, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := tree.Lock(ended); err == nil {
		t.Error("the tree was held twice")
	}
}

func names(dir string) (names []string) {
	for _, treeEntry := range must(os.ReadDir(dir)) {
		names = append(names, treeEntry.Name())
	}
	return names
}

func TestOnlyAPassingFaultIsAnOutage(t *testing.T) {
	for output, want := range map[string]bool{
		"fatal: unable to access 'https://git.example.com/a/': Could not resolve host: git.example.com": true,
		"ssh: connect to host git.example.com port 22: Operation timed out":                             true,
		"error: RPC failed; HTTP 502 curl 22 The requested URL returned error: 502":                     true,
		"fetch-pack: unexpected disconnect while reading sideband packet":                               true,
		"npm error code EAI_AGAIN": true,
		"error: RPC failed; HTTP 413 curl 22 fatal: the remote end hung up unexpectedly": false,
		"git@git.example.com: Permission denied (publickey). Connection closed":          false,
		"remote: Repository not found.":                                                  false,
		"npm error code E404":                                                            false,
	} {
		if err := MarkOutage(errors.New("failed"), output); errors.Is(err, ErrOutage) != want || err.Error() != "failed" {
			t.Errorf("%s: an outage is not %v", output, want)
		}
	}
}

func TestABaseThatCommitsWhatWasInstalledCanBeRead(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"a": "a"})
	tree := open(t, p.Dir)
	held := must(tree.Lock(ctx))
	check(held.Install(ctx, must(tree.Fetch(ctx)).Commit, "one", func() error { return os.Mkdir(filepath.Join(tree.Root(), "vendor"), 0o755) }))
	held.Release()
	p.Push(map[string]string{"vendor/x": "x"})
	must(tree.At(must(tree.Fetch(ctx)).Commit).Hold(ctx))()
	if testenv.Read(t, tree.Root(), "vendor/x") != "x" || tree.Setup().Key != "" {
		t.Error("the old installation stands")
	}
}

func TestMergeTellsMarkedConflictsFromTheRest(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"web/é b.txt": "a\r\nb\r\n", "web/gone": "1\n", "other": "1\n"})
	tree := open(t, filepath.Join(p.Dir, "web"))
	fork := must(tree.Fetch(ctx)).Commit
	ours := must(tree.Commit(ctx, fork, "Ours", []diff.File{change("é b.txt", "a\r\nb\r\n", "a\r\nours\r\n"), change("gone", "1\n", "")}))
	p.Push(map[string]string{"web/é b.txt": "a\r\ntheirs\r\n", "web/gone": "2\n", "other": "2\n"})
	theirs := must(tree.Fetch(ctx)).Commit

	m := must(tree.Merge(ctx, ours, theirs))
	marked := must(tree.Read(ctx, m.Draft, "é b.txt"))
	if got := fmt.Sprint(m.Conflicts, m.Unmarked, ConflictsIn(marked)); got != "[gone é b.txt] [gone] [{1 8}]" {
		t.Fatalf("got %s in %q", got, marked)
	}
	merged := must(tree.CommitMerge(ctx, m, "Merge", []diff.File{change("é b.txt", string(marked), "a\r\nboth\r\n")}))
	if got := must(tree.run(ctx, "show", "-s", "--format=%P", merged, merged+":other", merged+":web/é b.txt")); strings.Join(strings.Fields(got), " ") != ours+" "+theirs+" 2 a both" {
		t.Errorf("the merge is %q", got)
	}
	if clean := must(tree.Merge(ctx, merged, theirs)); clean.Conflicts != nil {
		t.Errorf("merging again conflicts in %q", clean.Conflicts)
	}
}

func TestACopyWithAnOriginHoldsNoUnpushedCommit(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := testenv.Repository(t, map[string]string{"a": "a\n"})
	testenv.Write(t, p.Dir, map[string]string{"a": "private\n"})
	testenv.Git(t, p.Dir, "commit", "--all", "--message=Private")
	testenv.Git(t, p.Dir, "tag", "private")
	tree := open(t, p.Dir)
	lacksIt := func(when string) {
		must(tree.At(must(tree.Fetch(ctx)).Commit).Hold(ctx))()
		for _, object := range []string{"HEAD", "HEAD:a"} {
			if _, err := tree.run(ctx, "cat-file", "-e", testenv.Git(t, p.Dir, "rev-parse", object)); err == nil {
				t.Errorf("the copy has %s %s", object, when)
			}
		}
	}
	lacksIt("at first")
	must(tree.At(must(tree.fetch(ctx, p.Dir, "HEAD", checkoutRef))).Hold(ctx))()
	lacksIt("from before the project had an origin")
}
