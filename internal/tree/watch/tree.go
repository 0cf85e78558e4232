package watch

import (
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// tree is the Set as it was last seen.
type tree struct {
	set     files.Set
	root    string // With links resolved, as the system names it in events.
	gitDir  string
	folders map[string]*folder // By absolute path.

	changed        map[string]bool
	rulesChanged   bool
	needsRebalance bool // Folders were added, removed or changed.
}

type folder struct {
	source     files.Folder
	dir        string
	self       stamp // As of the last listing.
	recent     bool  // The listing may have missed an entry without self showing it.
	scanFailed bool  // As happens when descriptors run out.
	entries    int
	active     int64 // When a file here last changed, in Unix nanoseconds.
	rules      version
	files      map[string]*version
	subs       map[string]*folder
}

func newTree(set files.Set) *tree {
	root := pathname.Real(set.Root)
	t := &tree{set: set, root: root, folders: map[string]*folder{root: {dir: root}}}
	t.rescan()
	t.changed = map[string]bool{}
	return t
}

func (t *tree) knows(name string) bool {
	f, base := t.folders[filepath.Dir(name)], filepath.Base(name)
	return f != nil && (f.files[base] != nil || base == ".gitignore")
}

// rescan checks every file, under the ignore rules as they are now.
func (t *tree) rescan() {
	top := t.folders[t.root]
	top.source = t.set.Top()
	t.gitDir = top.source.GitDir()
	t.scan(top, nil, true)
}

// scanDir checks some names in a folder or, given none, all its files.
func (t *tree) scanDir(dir string, names map[string]bool) {
	f := t.folders[dir]
	if f == nil {
		return
	}
	t.scan(f, names, false)
	for name := range names {
		if sub := f.subs[name]; sub != nil {
			t.scan(sub, nil, false)
		}
	}
}

// scan brings f up to date and, if deep, everything below it.
func (t *tree) scan(f *folder, names map[string]bool, deep bool) {
	now := time.Now()
	fd, err := unix.Open(f.dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	f.scanFailed = err != nil && !files.IsAbsent(err)
	if f.scanFailed {
		return
	}
	if err != nil {
		t.empty(f)
		return
	}
	self := stampAt(fd, ".")
	if self.identity != f.self.identity { // Another folder has taken the name.
		names, deep, t.needsRebalance = nil, true, true
	}
	if f.rules.update(stampAt(fd, ".gitignore"), now, f.dir, ".gitignore") && f.files != nil {
		t.rulesChanged = true
	}
	if deep || f.recent || self != f.self {
		f.scanFailed = t.list(f) != nil
		if !f.scanFailed {
			f.self, f.recent = self, self.recent(now)
		}
	}
	for name, v := range f.files {
		if (names == nil || names[name] || v.stamp == stamp{}) && v.update(stampAt(fd, name), now, f.dir, name) {
			t.report(f, name)
			f.active = max(f.active, v.changed)
		}
	}
	_ = unix.Close(fd) // Before going down, so that depth costs no descriptors.
	for _, sub := range f.subs {
		if deep || sub.files == nil {
			t.scan(sub, nil, true)
		}
	}
}

// list records f's new entries, and reports those that were removed.
func (t *tree) list(f *folder) error {
	listing, err := f.source.Read()
	if err != nil {
		return err
	}
	versions, subs := make(map[string]*version, len(listing.Files)), make(map[string]*folder, len(listing.Folders))
	for _, file := range listing.Files {
		name := path.Base(file)
		versions[name] = f.files[name]
		if versions[name] == nil {
			versions[name] = &version{}
		}
		delete(f.files, name)
	}
	for _, source := range listing.Folders {
		name := path.Base(source.Path)
		sub := f.subs[name]
		if sub == nil {
			sub = &folder{dir: filepath.Join(f.dir, name)}
			t.folders[sub.dir] = sub
		}
		sub.source, subs[name] = source, sub
		delete(f.subs, name)
	}
	t.reportGone(f)
	t.needsRebalance = t.needsRebalance || f.entries != listing.Entries
	f.files, f.subs, f.entries = versions, subs, listing.Entries
	return nil
}

func (t *tree) empty(f *folder) {
	t.reportGone(f)
	t.needsRebalance = t.needsRebalance || f.self != stamp{}
	*f = folder{source: f.source, dir: f.dir}
}

// reportGone reports all that f still holds as removed.
func (t *tree) reportGone(f *folder) {
	for name := range f.files {
		t.report(f, name)
	}
	for _, sub := range f.subs {
		t.reportGone(sub)
		delete(t.folders, sub.dir)
		t.needsRebalance = true
	}
}

func (t *tree) report(f *folder, name string) {
	if t.changed != nil { // The first scan is the starting point, not a change.
		t.changed[path.Join(f.source.Path, name)] = true
	}
	t.needsRebalance = true
}
