package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/git"
)

// repositoryOf returns the folder of the submodule or nested repository that holds path, or "." for the project's own.
func (l *Tree) repositoryOf(path string) (folder, rest string) {
	if real, err := l.Resolve(path); err == nil { // a write reports one that does not resolve
		path = real
	}
	folder = filepath.Dir(path)
	for folder != "." && folder != "/" && !l.Exists(filepath.Join(folder, ".git")) {
		folder = filepath.Dir(folder)
	}
	return folder, strings.TrimPrefix(path, folder+"/")
}

// repositories lists the project's own, and those that hold paths.
func (l *Tree) repositories(paths []string) map[string]git.Repo {
	repos := map[string]git.Repo{".": git.Open(l.Root())}
	for _, path := range paths {
		folder, _ := l.repositoryOf(path)
		repos[folder] = git.Open(l.Abs(folder))
	}
	return repos
}

// Busy returns an error while git is in the middle of something that owns the
// tree, or a repository inside it that holds one of paths.
func (l *Tree) Busy(ctx context.Context, paths ...string) error {
	for folder, repo := range l.repositories(paths) {
		dir, known := l.gitDirs.Load(folder)
		if !known {
			found, err := repo.GitDir(ctx)
			if err != nil {
				continue // it is no repository, for now
			}
			dir, _ = l.gitDirs.LoadOrStore(folder, found)
		}
		if what := git.Busy(dir.(string)); what != "" {
			return fmt.Errorf("a git %s is in progress%s; finish or abort it first", what, in(folder))
		}
	}
	return nil
}

func in(folder string) string {
	if folder == "." {
		return ""
	}
	return " in " + folder
}

// Heads says what is checked out in the repositories that hold paths.
func (l *Tree) Heads(paths []string) task.Heads {
	heads := task.Heads{}
	for folder, repo := range l.repositories(paths) {
		// No caller's context: an answer cut short would read as a checkout.
		if branch, commit, err := repo.Head(context.Background()); err == nil {
			heads[folder] = task.Head{Branch: branch, Commit: commit}
		}
	}
	return heads
}

// switched reports a checkout of other content. A commit is none, nor is a new name for the same commit.
func switched(then, now task.Head) bool {
	return then.Commit != "" && now.Commit != then.Commit && (now.Branch != then.Branch || now.Branch == "")
}

// SwitchedError means that the tree is no longer the one that a write was made in.
type SwitchedError struct{ error }

// Undisturbed returns a *SwitchedError if git has taken over the tree since the write in the journal.
func (l *Tree) Undisturbed(ctx context.Context) error {
	journal, err := l.store.Journal()
	if err = errors.Join(err, l.present()); err != nil || journal == nil {
		return err
	}
	if err := l.Busy(ctx, journal.Paths()...); err != nil {
		return &SwitchedError{err}
	}
	now := l.Heads(journal.Paths())
	for folder, then := range journal.Heads {
		if switched(then, now[folder]) {
			return &SwitchedError{fmt.Errorf("%s was checked out%s while the edit was being checked", now[folder], in(folder))}
		}
	}
	return nil
}

// present returns an error if the project's path no longer leads to its folder. Whatever is there now is not ours to read or write.
func (l *Tree) present() error {
	if now, _ := os.Stat(l.Root()); !os.SameFile(l.folder, now) {
		return fmt.Errorf("the project is no longer at %s; run mechanic where it is now", l.Root())
	}
	return nil
}

// committed returns a file as a checkout of heads would write it, or nil if it has none.
func (l *Tree) committed(heads task.Heads, path string) []byte {
	folder, rest := l.repositoryOf(path)
	if heads[folder].Commit == "" {
		return nil
	}
	content, _ := git.Open(l.Abs(folder)).CheckedOut(context.Background(), heads[folder].Commit, rest)
	return content
}

// sparingGit leaves out of a write the files that git has replaced since, by a checkout, a
// stash or a reset. Those hold a commit's content, and none of the write's. The last
// files are generated ones, which on another branch go back to that branch's version.
func (l *Tree) sparingGit(then task.Heads, written []diff.File, generated int) (ours []diff.File, err error) {
	heads := l.Heads(Paths(written))
	for i, f := range written {
		now, err := l.Read(f.Path)
		if err != nil {
			return nil, err
		}
		folder, _ := l.repositoryOf(f.Path)
		moved := switched(then[folder], heads[folder])
		if !moved && (f.InPlace(now) || heads[folder].Commit == "") {
			ours = append(ours, f)
			continue
		}
		switch theirs := l.committed(heads, f.Path); {
		case diff.Same(now, theirs) && (moved || theirs != nil):
			continue
		case moved && i >= len(written)-generated:
			if !diff.Same(theirs, l.committed(then, f.Path)) {
				f.Before = theirs
			}
		case moved && f.InPlace(theirs) && !diff.Same(now, f.After): // a save on top of that branch's own
			continue
		}
		ours = append(ours, f)
	}
	return ours, nil
}

// Undoable returns an error unless changes that were kept at some heads are what the tree holds now.
// Another branch may have the same lines as its own, and never have had what they replaced.
func (l *Tree) Undoable(ctx context.Context, then task.Heads, changes []diff.File) error {
	heads := l.Heads(Paths(changes))
	for _, f := range changes {
		folder, _ := l.repositoryOf(f.Path)
		was, is := then[folder], heads[folder]
		if !f.Changed() || was.Commit == "" || was == is || was.Branch != "" && was.Branch == is.Branch {
			continue
		}
		now, err := l.Read(f.Path)
		if err != nil {
			return err
		}
		repo := git.Open(l.Abs(folder))
		carried := !f.InPlace(l.committed(heads, f.Path))
		// A branch that was renamed, or merged and deleted, cannot be gone back to.
		inherited := !repo.HasBranch(ctx, was.Branch) && repo.Descends(ctx, was.Commit) && !f.InPlace(l.committed(then, f.Path))
		if !f.InPlace(now) || !carried && !inherited {
			return fmt.Errorf("it was applied on %s%s, and %s is checked out; switch back to undo it", was, in(folder), is)
		}
	}
	return nil
}
