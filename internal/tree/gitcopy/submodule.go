package gitcopy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/tree/git"
)

// layout is what a commit puts on disk.
type layout struct {
	// listing has the files of the submodules in place of the submodules themselves, but for those that stay empty.
	listing    listing
	submodules []submodule // each after the one that holds it
}

// submodule is one whose commit the user's checkout has. Nothing is fetched, since
// its address is whatever the project says, and may be one that the user never chose to ask.
type submodule struct {
	dir, commit string
	objects     string // the folder of its repository's objects
}

func (t *Tree) layoutOf(ctx context.Context, commit string) (layout, error) {
	entries, err := t.list(ctx, commit)
	l := layout{listing: entries}
	for queue := entries.submodules(); len(queue) > 0; queue = queue[1:] {
		s := submodule{dir: queue[0], commit: l.listing[queue[0]].id}
		inner, err := t.listSubmodule(ctx, &s)
		if err != nil {
			continue
		}
		if l.submodules == nil {
			l.listing = maps.Clone(entries)
		}
		l.submodules = append(l.submodules, s)
		delete(l.listing, s.dir)
		for name, e := range inner {
			l.listing[path.Join(s.dir, name)] = e
		}
		for _, name := range inner.submodules() {
			queue = append(queue, path.Join(s.dir, name))
		}
	}
	return l, cmp.Or(err, context.Cause(ctx)) // git that was cut short says nothing of what the checkout has
}

// key tells apart the layouts that one setup may make different things of, though its lock files are the same.
func (l layout) key() (key string) {
	for _, s := range l.submodules {
		key += " " + s.commit
	}
	return key
}

// listSubmodule finds a submodule's objects in the user's checkout, and lists its commit.
func (t *Tree) listSubmodule(ctx context.Context, s *submodule) (_ listing, err error) {
	own := filepath.Join(t.Checkout(), s.dir, dotGit)
	if _, err := os.Stat(own); err != nil {
		return nil, err
	}
	if s.objects, err = git.Open(t.Checkout()).Run(ctx, "--git-dir="+own, "rev-parse", "--path-format=absolute", "--git-path", "objects"); err != nil {
		return nil, err
	}
	repo := t.repo("GIT_OBJECT_DIRECTORY=" + s.objects)
	if _, err := repo.Run(ctx, "rev-list", "--objects", "--quiet", "--end-of-options", s.commit+"^{tree}"); err != nil {
		return nil, err // A partial clone may have the commit and not its files.
	}
	return listTree(ctx, repo, s.commit)
}

func (l listing) submodules() (dirs []string) {
	for name, e := range l {
		if e.mode == "160000" {
			dirs = append(dirs, name)
		}
	}
	slices.Sort(dirs)
	return dirs
}

// EmptySubmodules returns the submodules whose commits the user's checkout lacks, by their folders from the top of the repository.
func (t *Tree) EmptySubmodules(ctx context.Context, commit string) ([]string, error) {
	l, err := t.layoutOf(ctx, commit)
	return l.listing.submodules(), err
}

// fill checks out a submodule's files. It has an index of its own, so that a reset writes only those that differ.
func (t *Tree) fill(ctx context.Context, s submodule) error {
	dir := filepath.Join(t.Top(), s.dir)
	if real, err := filepath.EvalSymlinks(dir); err != nil || real != dir { // as when a link's name differs from it only in case
		return fmt.Errorf("the submodule %s has no folder of its own", s.dir)
	}
	index := t.path(fmt.Sprintf("submodules/%.8x", sha256.Sum256([]byte(s.dir))))
	if err := os.MkdirAll(filepath.Dir(index), 0o700); err != nil {
		return err
	}
	os.Remove(index + ".lock") // left by a holder that was killed
	repo := t.repo("GIT_OBJECT_DIRECTORY="+s.objects, "GIT_INDEX_FILE="+index, "GIT_WORK_TREE="+dir)
	_, err := repo.Run(ctx, "read-tree", "--reset", "-u", "--end-of-options", s.commit)
	return err
}

// skipFilled is the git config that has `git submodule update` pass over the filled ones. A setup may run that, and git would refuse to clone into them.
func (t *Tree) skipFilled(ctx context.Context, commit string, files layout) (config string) {
	if files.submodules == nil {
		return ""
	}
	out, _ := t.repo().Run(ctx, "config", "-z", "--blob", commit+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`) // git updates none that this does not name
	for record := range strings.SplitSeq(out, "\x00") {
		key, dir, _ := strings.Cut(record, "\n")
		if slices.ContainsFunc(files.submodules, func(s submodule) bool { return s.dir == dir }) {
			name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
			config += fmt.Sprintf("[submodule \"%s\"]\n\tupdate = none\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name))
		}
	}
	return config
}
