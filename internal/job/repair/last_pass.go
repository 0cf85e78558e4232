package repair

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"mechanic/internal/lang"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
	"mechanic/internal/tree/git"
)

// lastPass knows the files as they were when a check last passed, and so what the developer has done since.
// Until it has seen a pass, it takes the last commit before their latest work for one.
type lastPass struct {
	root string

	mu     sync.Mutex
	loaded bool
	commit string
	// contents has the files that were not as in the commit. Outside git, that is all of them.
	contents map[string][]byte
	fromGit  map[string][]byte // those that have been read from the commit
	changed  map[string]bool
	lastSave time.Time
}

func (p *lastPass) touch(paths []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, path := range paths {
		p.changed[path], p.lastSave = true, time.Now()
	}
}

// latestSave is the later of a time and the last save of any file, since the cause of an error may be in any.
func (p *lastPass) latestSave(modified time.Time) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lastSave.After(modified) {
		return p.lastSave
	}
	return modified
}

// note takes the files as they are for a pass.
func (p *lastPass) note(ctx context.Context, all []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	differing := slices.Collect(maps.Keys(p.changed))
	if p.contents == nil {
		repo := git.Open(p.root)
		p.commit, _ = repo.Resolve(ctx, "HEAD")
		p.contents = map[string][]byte{}
		clear(p.fromGit)
		var err error
		if differing, err = repo.ChangedSince(ctx, p.commit); err != nil {
			differing = all
		}
	}
	for _, path := range differing {
		if lang.Of(path).Kind == lang.Program {
			p.contents[path], _ = tree.Dir(p.root).Read(path)
		}
	}
	p.loaded, p.changed = true, map[string]bool{}
}

// load picks a commit to stand for the last pass: HEAD if there is uncommitted work, else the merge base, else HEAD's parent.
func (p *lastPass) load(ctx context.Context) {
	if p.loaded {
		return
	}
	p.loaded = true
	repo := git.Open(p.root)
	for _, rev := range []string{"HEAD", repo.MergeBase(ctx), "HEAD^"} {
		commit, _ := repo.Resolve(ctx, rev)
		changed, _ := repo.ChangedSince(ctx, commit)
		if slices.ContainsFunc(changed, func(path string) bool { return lang.Of(path).Kind == lang.Program }) {
			for _, path := range changed {
				p.changed[path] = true
			}
			p.commit = commit
			return
		}
	}
}

func (p *lastPass) hasChanged(ctx context.Context, path string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.load(ctx)
	return p.changed[path]
}

// changes returns what has become of the code since the pass. With none known, there are none.
func (p *lastPass) changes(ctx context.Context) (files []diff.File) {
	const most = 200 // more is a pull or a generator, and no rule would learn from it
	p.mu.Lock()
	defer p.mu.Unlock()
	p.load(ctx)
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(p.changed)), func(path string) bool { return lang.Of(path).Kind != lang.Program })
	if p.commit == "" && p.contents == nil || len(paths) > most {
		return nil
	}
	for _, path := range paths {
		before, kept := p.contents[path]
		if !kept {
			before, kept = p.fromGit[path]
		}
		if !kept && p.commit != "" {
			before, _ = git.Open(p.root).CheckedOut(ctx, p.commit, path) // nil if it had no such file
			p.fromGit[path] = before
		}
		after, _ := tree.Dir(p.root).Read(path)
		if f := (diff.File{Path: path, Before: before, After: after}); f.Changed() {
			files = append(files, f)
		}
	}
	return files
}
