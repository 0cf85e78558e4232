package snapshot

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// folder is what one folder of the snapshot should hold.
type folder struct {
	source  string // where its files are copied from
	entries map[string]entry
}

// entry is a folder, a link, or with neither set a copy of the user's file or link of that name.
type entry struct {
	folder *folder
	link   string
	// follow copies what the user's link leads to.
	follow bool
}

func newFolder(source string) *folder { return &folder{source, map[string]entry{}} }

// subfolder adds a folder, unless it is there already.
func (f *folder) subfolder(name string) *folder {
	if f.entries[name].folder == nil {
		f.entries[name] = entry{folder: newFolder(filepath.Join(f.source, name))}
	}
	return f.entries[name].folder
}

// planner lists the working tree.
type planner struct {
	paths
	own   []string // mechanic's folders, which may lie in the project
	group *errgroup.Group

	mu       sync.Mutex
	contents Contents
}

// plan returns what the folder above the snapshot's top should hold.
func plan(ctx context.Context, cfg *config.Config, at paths) (*folder, Contents, error) {
	set := files.Set{Root: at.checkout}
	if err := set.Validate(); err != nil {
		return nil, Contents{}, err
	}
	admitted, err := Admitted(cfg, at.checkout)
	if err != nil {
		return nil, Contents{}, err
	}
	p := &planner{paths: at, contents: Contents{Extensions: map[string]bool{}}}
	for _, dir := range []string{cfg.StateDir, config.StateRoot(), config.UserDir()} {
		dir, _ = filepath.EvalSymlinks(dir) // one that is missing cannot be met
		p.own = append(p.own, dir)
	}
	above := newFolder(filepath.Dir(at.checkout))
	p.addHoisted(above)
	top := above.subfolder(filepath.Base(at.checkout))

	p.group, ctx = newGroup(ctx)
	p.group.Go(func() error { return p.walk(ctx, set.Top(), top) })
	if err := p.group.Wait(); err != nil {
		return nil, Contents{}, err
	}
	for _, name := range append(admitted, ofNodes(cfg)...) {
		dir, base := path.Split(pathname.Rel(at.checkout, filepath.Join(at.project, name)))
		into := top
		for part := range strings.FieldsFuncSeq(dir, func(r rune) bool { return r == '/' }) {
			into = into.subfolder(part)
		}
		into.entries[base] = entry{follow: true}
	}
	slices.Sort(p.contents.Linked)
	p.contents.Linked = slices.Compact(p.contents.Linked)
	return above, p.contents, nil
}

func (p *planner) walk(ctx context.Context, from files.Folder, into *folder) error {
	list, err := from.Read()
	if err != nil {
		return err
	}
	p.mu.Lock()
	for _, name := range list.Files {
		p.contents.Extensions[path.Ext(name)] = true
	}
	p.mu.Unlock()
	into.entries = make(map[string]entry, list.Entries)
	for _, name := range list.Files {
		into.entries[path.Base(name)] = entry{}
	}
	for _, omitted := range list.Omitted {
		p.addOmitted(into, omitted)
	}
	for _, sub := range list.Folders {
		name := path.Base(sub.Path)
		if slices.Contains(p.own, filepath.Join(into.source, name)) || linkVenv(into, name) {
			continue
		}
		child := into.subfolder(name)
		if err := fork(p.group, func() error { return p.walk(ctx, sub, child) }); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// addOmitted adds what is no source file, but what code may still need to find.
func (p *planner) addOmitted(into *folder, omitted fs.DirEntry) {
	switch name := omitted.Name(); {
	case name == modulesName:
		p.addModules(into, filepath.Join(into.source, name))
	case linkVenv(into, name):
	case omitted.Type() == fs.ModeSymlink && name != ".git":
		if info, err := os.Stat(filepath.Join(into.source, name)); err == nil && info.IsDir() {
			into.entries[name] = entry{}
		}
	}
}

// VenvNames are the usual names of a project's Python environment, the likeliest first.
var VenvNames = []string{".venv", "venv"}

// linkVenv links to a Python environment, so that a command can name .venv/bin/pytest. It reports whether name is one.
func linkVenv(into *folder, name string) bool {
	if !slices.Contains(VenvNames, name) || !tree.Dir(into.source).Exists(path.Join(name, "pyvenv.cfg")) {
		return false
	}
	into.entries[name] = entry{link: pathname.Real(filepath.Join(into.source, name))}
	return true
}

// retarget returns what one of the user's links, in dir, should say in the snapshot. A relative link
// that stays in mirrored is right as it is. Any other that leads into the checkout leads to its copy.
func (p paths) retarget(dir, target, mirrored string) string {
	abs := filepath.Clean(target)
	if !filepath.IsAbs(target) {
		if abs = filepath.Join(dir, target); pathname.IsAtOrUnder(abs, mirrored) {
			return target
		}
	}
	if real, err := filepath.EvalSymlinks(abs); err == nil && !pathname.IsAtOrUnder(abs, p.checkout) {
		abs = real
	}
	if pathname.IsAtOrUnder(abs, p.checkout) {
		return p.top + abs[len(p.checkout):]
	}
	return abs
}

func newGroup(ctx context.Context) (*errgroup.Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	return group, ctx
}

// fork does work in another goroutine if one is free, and else at once.
func fork(group *errgroup.Group, work func() error) error {
	if group.TryGo(work) {
		return nil
	}
	return work()
}
