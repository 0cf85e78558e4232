package watch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

const pollEverything = -1

type fixture struct {
	testing.TB
	*Watcher
	root string
	last []string
}

func project(t testing.TB, tree map[string]string) *fixture {
	t.Helper()
	f := &fixture{TB: t, root: t.TempDir()}
	testenv.Write(t, f.root, tree)
	return f
}

func manyFiles(count int, content string) map[string]string {
	tree := map[string]string{}
	for i := range count {
		tree[fmt.Sprintf("p%d/d%d/f%d.js", i/300, i/15, i)] = content
	}
	return tree
}

// start lets a test adjust the watcher before it runs.
func (f *fixture) start(opts Options, adjust ...func(*Watcher)) *fixture {
	f.Helper()
	opts.Set.Root = f.root
	w, err := prepare(opts)
	f.must(err)
	for _, change := range adjust {
		change(w)
	}
	f.Watcher = w
	go w.run(f.Context())
	f.Cleanup(func() {
		for range w.Changes() {
		}
	})
	return f
}

func pollOften(w *Watcher) { w.pollEvery = 30 * time.Millisecond }
func neverPoll(w *Watcher) { w.pollEvery = time.Hour }

// bothWays runs a test on events alone, and on polling alone.
func bothWays(t *testing.T, tree map[string]string, test func(f *fixture, start func(Options))) {
	t.Run("watched", func(t *testing.T) {
		t.Parallel()
		f := project(t, tree)
		test(f, func(opts Options) { f.start(opts, neverPoll) })
	})
	t.Run("polled", func(t *testing.T) {
		t.Parallel()
		f := project(t, tree)
		test(f, func(opts Options) { opts.Budget = pollEverything; f.start(opts, pollOften) })
	})
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return pathname.Abs(f.root, name) }

// save replaces a file in one step, as most editors do, so that it makes exactly one change.
func (f *fixture) save(name, content string) {
	f.Helper()
	testenv.Write(f, filepath.Dir(f.path(name)), map[string]string{"save.tmp": content})
	f.rename(filepath.Join(filepath.Dir(name), "save.tmp"), name)
}

func (f *fixture) rename(from, to string) {
	f.Helper()
	f.must(os.Rename(f.path(from), f.path(to)))
}

// overwrite keeps the inode and the size.
func (f *fixture) overwrite(name, content string) {
	f.Helper()
	file, err := os.OpenFile(f.path(name), os.O_WRONLY, 0)
	f.must(err)
	defer file.Close()
	_, err = file.WriteString(content)
	f.must(err)
}

func (f *fixture) next() Batch {
	f.Helper()
	select {
	case batch := <-f.Changes():
		return batch
	case <-time.After(30 * time.Second):
		f.Fatal("no batch came")
		return Batch{}
	}
}

// expect takes batches until all of names have come, and allows no other name but
// the last ones: a look in the middle of a write sees that write twice.
func (f *fixture) expect(names ...string) {
	f.Helper()
	for missing := slices.Clone(names); len(missing) > 0; {
		batch := f.next()
		for _, name := range batch.Paths {
			if !slices.Contains(names, name) && !slices.Contains(f.last, name) {
				f.Fatalf("got %q, want only %q", batch.Paths, names)
			}
		}
		missing = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(batch.Paths, name) })
	}
	f.last = names
}

func TestSaves(t *testing.T) {
	bothWays(t, map[string]string{"schema.json": "0", "src/-é b.js": "0", ".gitignore": "*.log"}, func(f *fixture, start func(Options)) {
		start(Options{})
		for _, content := range []string{"1", "2", "3"} {
			f.save("schema.json", content)
			f.expect("schema.json")
			f.overwrite("src/-é b.js", content)
			f.expect("src/-é b.js")
		}
		testenv.Write(f, f.root, map[string]string{"a.log": "", "src/.a.swp": "", "4913": "", "node_modules/m/a.js": ""})
		f.must(os.Remove(f.path("schema.json")))
		f.expect("schema.json")
	})
}

func TestFoldersComeMoveAndGo(t *testing.T) {
	bothWays(t, map[string]string{"top.js": "0"}, func(f *fixture, start func(Options)) {
		start(Options{})
		f.save("a/b/c/x.js", "0")
		f.expect("a/b/c/x.js")
		f.rename("a", "z")
		f.expect("a/b/c/x.js", "z/b/c/x.js")
		f.overwrite("z/b/c/x.js", "1")
		f.expect("z/b/c/x.js")

		f.save("node_modules/next/b/c/y.js", "0")
		f.rename("z", "node_modules/old")
		f.rename("node_modules/next", "z")
		f.expect("z/b/c/x.js", "z/b/c/y.js")

		f.must(os.RemoveAll(f.path("z")))
		f.save("z/b/c/w.js", "0") // The same names, and quite likely the same inodes.
		f.expect("z/b/c/y.js", "z/b/c/w.js")
		f.overwrite("z/b/c/w.js", "1")
		f.expect("z/b/c/w.js")

		f.must(os.RemoveAll(f.path("z")))
		f.save("z", "now a file")
		f.expect("z/b/c/w.js", "z")
	})
}

func TestNewIgnoreRulesTakeEffect(t *testing.T) {
	bothWays(t, map[string]string{".gitignore": "gen/", "src/gen/a.js": "0", "src/b.js": "0"}, func(f *fixture, start func(Options)) {
		start(Options{Set: files.Set{Roots: []string{"src"}}})
		f.save(".gitignore", "b.js")
		testenv.Eventually(f.TB, "a batch with All", func() bool { return f.next().All })
		f.overwrite("src/b.js", "1")
		f.overwrite("src/gen/a.js", "1")
		f.expect("src/gen/a.js")
	})
}

func TestAlso(t *testing.T) {
	bothWays(t, map[string]string{"dist/api.json": "0"}, func(f *fixture, start func(Options)) {
		target, outside := filepath.Join(f.TempDir(), "real.json"), filepath.Join(f.TempDir(), "config.json")
		f.save(target, "0")
		f.must(os.Symlink(target, f.path("dist/link.json")))
		start(Options{Also: []string{"dist/api.json", "dist/link.json", "build/later/*.yaml", outside}})
		for _, name := range []string{"dist/api.json", "build/later/a.yaml", "build/later/b.yaml", outside} {
			f.save(name, "1")
			f.expect(name)
		}
		f.save(target, "1")
		f.expect("dist/link.json")
		f.overwrite(target, "2")
		f.expect("dist/link.json")
		f.must(os.RemoveAll(f.path("dist")))
		f.expect("dist/api.json", "dist/link.json")
		f.save("dist/api.json", "3")
		f.expect("dist/api.json")
	})
}

func TestBranchSwitchIsOneBatch(t *testing.T) {
	bothWays(t, manyFiles(600, "old"), func(f *fixture, start func(Options)) {
		testenv.Git(f, f.root, "init", "-b", "old")
		testenv.Git(f, f.root, "add", ".")
		testenv.Git(f, f.root, "commit", "-qm", "old")
		testenv.Git(f, f.root, "checkout", "-qb", "new")
		tree := manyFiles(1500, "new")
		testenv.Write(f, f.root, tree)
		testenv.Git(f, f.root, "add", ".")
		testenv.Git(f, f.root, "commit", "-qm", "new")
		start(Options{})
		for _, branch := range []string{"old", "new"} {
			testenv.Git(f, f.root, "checkout", "-q", branch)
			if got := f.next().Paths; !slices.Equal(got, slices.Sorted(maps.Keys(tree))) {
				f.Fatalf("switching to %s gave %d files of %d", branch, len(got), len(tree))
			}
		}
	})
}

func TestSlowConsumerGetsMergedBatches(t *testing.T) {
	f := project(t, map[string]string{"a.js": "0"}).start(Options{}, neverPoll)
	for i := range 3 { // Each new folder being watched shows that the watcher has gone on.
		f.save(fmt.Sprintf("d%d/a.js", i), "0")
		testenv.Eventually(t, "the new folder", func() bool { return f.Status().Watched == i+2 })
	}
	f.expect("d0/a.js", "d1/a.js", "d2/a.js")
}

func TestChangedFolderIsPromoted(t *testing.T) {
	f := project(t, manyFiles(150, "0"))
	w, err := prepare(Options{Set: files.Set{Root: f.root}, Budget: 40})
	f.must(err)
	defer w.notifier.close()
	w.notifier.perFile = true // As on macOS, where each folder of 15 files costs 16.
	w.rebalance()
	for i := range 10 {
		dir, name := filepath.Join(w.tree.root, fmt.Sprint("p0/d", i)), fmt.Sprintf("f%d.js", i*15)
		testenv.Eventually(t, "the folder to be watched", func() bool {
			f.save(filepath.Join(dir, name), "1")
			w.poll()
			w.rebalance()
			return slices.Contains(w.notifier.system.WatchList(), dir)
		})
		if status := w.Status(); w.notifier.cost > 40 || status.Polled < 8 || status.Watched+status.Polled != 12 {
			t.Fatalf("spent %d of 40 on %+v", w.notifier.cost, status)
		}
	}
}

func TestOverflowLooksAtEverything(t *testing.T) {
	f := project(t, map[string]string{"a/a.js": "0"}).start(Options{}, neverPoll)
	f.notifier.errs <- true
	if batch := f.next(); !batch.All {
		t.Fatalf("got %+v", batch)
	}
	f.overwrite("a/a.js", "1")
	f.expect("a/a.js")
}

func TestEditWithinOneClockTickIsSeen(t *testing.T) {
	f := project(t, map[string]string{"a.js": "0"})
	s := stampOf(f.path("a.js"))
	var v version
	v.update(s, time.Unix(0, s.changed), f.root, "a.js")
	f.overwrite("a.js", "1")
	later := time.Unix(10, s.changed)
	if !v.update(s, later, f.root, "a.js") || v.update(s, later, f.root, "a.js") {
		t.Fatal("want the edit seen, once")
	}
}

func TestFewDescriptors(t *testing.T) {
	if os.Getenv("WATCH_TEST_LIMITED") == "" {
		cmd := exec.Command("sh", "-c", `ulimit -n 256 && exec "$0" -test.run='^TestFewDescriptors$'`, os.Args[0])
		cmd.Env = append(os.Environ(), "WATCH_TEST_LIMITED=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	f := project(t, manyFiles(4500, "0")).start(Options{}, pollOften)
	f.save("p0/d0/f0.js", "1")
	f.expect("p0/d0/f0.js")
}

func TestStartAndStop(t *testing.T) {
	f := project(t, nil)
	if _, err := Start(t.Context(), Options{Set: files.Set{Root: f.root, Roots: []string{"src"}}}); err == nil || !strings.Contains(err.Error(), "src") {
		t.Errorf("a missing root gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	w, err := Start(ctx, Options{Set: files.Set{Root: f.root}})
	f.must(err)
	cancel()
	if batch, open := <-w.Changes(); open {
		t.Errorf("got %+v after the end", batch)
	}
}

func TestOnKqueueAFolderWithADanglingLinkIsPolledToo(t *testing.T) {
	t.Parallel()
	f := project(t, map[string]string{"linked/a.js": "", "sound/a.js": ""})
	f.must(os.Symlink("nowhere", f.path("linked/.#a.js")))
	w, err := prepare(Options{Set: files.Set{Root: f.root}})
	f.must(err)
	defer w.notifier.close()
	w.notifier.perFile, w.tree.needsRebalance = true, true
	w.rebalance()
	w.poll()

	// The watcher is not running, so no event is heard.
	testenv.Write(t, f.root, map[string]string{"linked/new.js": "", "sound/new.js": ""})
	w.poll()
	if got := w.fillBatch(Batch{}).Paths; !slices.Equal(got, []string{"linked/new.js"}) {
		t.Errorf("polling found %q", got)
	}
}

func TestCatchUpNeedsNoEventAndWaitsForTheReader(t *testing.T) {
	f := project(t, map[string]string{"a.js": "1", "lib/b.js": "1", "lib/same.js": "1"}).start(Options{Budget: pollEverything}, neverPoll)
	testenv.Write(t, f.root, map[string]string{"a.js": "2", "new/deep/c.js": "1"})
	f.must(os.Remove(f.path("lib/b.js")))
	caughtUp := make(chan bool)
	go func() { caughtUp <- f.CatchUp(t.Context()) }()
	if got, want := (<-f.Changes()).Paths, []string{"a.js", "lib/b.js", "new/deep/c.js"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	select {
	case <-caughtUp:
		t.Fatal("it returned while the reader was still at work")
	case <-f.Changes():
	}
	if !<-caughtUp {
		t.Error("it did not catch up")
	}
}
