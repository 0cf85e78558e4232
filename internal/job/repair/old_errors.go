package repair

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/git"
)

// oldErrors are those of a tool's errors that mechanic has never seen absent, and that the base has too.
type oldErrors struct {
	Errors []diagnostic.Diagnostic `json:"errors"`
	// Base is the commit that they were last compared with.
	Base string `json:"base"`
	// Unseen are the files that have never had a verdict, so that their errors have yet to be compared.
	Unseen []string `json:"unseen,omitempty"`
	// compared means that this process has looked at whether the base has moved.
	compared bool
}

func oldKey(tool toolchain.Tool) string {
	return "old/" + diagnostic.ID(tool.Check, tool.Name, tool.Dir)
}

// oldOf returns a tool's old errors, or false if its first result is still to be compared with the base.
func (j *Diagnostics) oldOf(tool toolchain.Tool) ([]diagnostic.Diagnostic, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	key := oldKey(tool)
	if _, recalled := j.old[key]; !recalled {
		j.old[key], _ = store.Recall[*oldErrors](j.Store, key) // what cannot be recalled is worked out again
	}
	if j.old[key] == nil {
		return nil, false
	}
	return j.old[key].Errors, true
}

// hasFirstVerdicts reports whether a result may cover files whose errors are still to be compared with the base.
func (j *Diagnostics) hasFirstVerdicts(r analysis.Result) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	old := j.old[oldKey(r.Tool)]
	return old != nil && slices.ContainsFunc(old.Unseen, func(file string) bool { return r.Unjudged[file] == "" })
}

// settleOld brings a tool's old errors up to date with a result for every file.
func (j *Diagnostics) settleOld(ctx context.Context, r analysis.Result) {
	key := oldKey(r.Tool)
	_, known := j.oldOf(r.Tool)
	j.mu.Lock()
	was := *cmp.Or(j.old[key], &oldErrors{Errors: r.Diagnostics, Unseen: slices.Sorted(maps.Keys(r.Unjudged))})
	j.mu.Unlock()
	now, repo := was, git.Open(j.Config.Root)
	now.Unseen = slices.DeleteFunc(slices.Clone(was.Unseen), func(file string) bool { return r.Unjudged[file] == "" })
	if first := slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d diagnostic.Diagnostic) bool { return !slices.Contains(was.Unseen, d.File) }); len(first) > 0 {
		now.Errors = slices.Concat(was.Errors, j.alsoAt(ctx, repo, repo.MergeBase(ctx), r.Tool, first, first))
	}
	// The stored errors do not name their files, so none is taken to be gone while some files have no verdict.
	whole := len(r.Unjudged) == 0
	// One error can hide others, as a lost import does. So an old one is taken to be gone only when none is new.
	if whole && len(newErrors(r.Diagnostics, now.Errors)) == 0 {
		now.Errors = r.Diagnostics
	}
	if !was.compared && (whole || !known) && len(now.Errors) > 0 {
		now.Base = repo.MergeBase(ctx)
		if !known || now.Base != was.Base {
			now.Errors = j.alsoAt(ctx, repo, now.Base, r.Tool, now.Errors, r.Diagnostics)
		}
	}
	if ctx.Err() != nil {
		return
	}
	now.compared = was.compared || whole || !known
	j.mu.Lock()
	j.old[key] = &now
	j.mu.Unlock()
	if !known || !bytes.Equal(task.Encode(now), task.Encode(was)) {
		_ = store.Remember(j.Store, key, now) // it only spares the next start this work
	}
}

// alsoAt returns those of some errors that a commit has too. The tool is given the commit's files as unsaved
// buffers. Not every file can be one, so an error must also look unrelated to what has changed since.
func (j *Diagnostics) alsoAt(ctx context.Context, repo git.Repo, commit string, tool toolchain.Tool, errs, current []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	changed, err := repo.ChangedSince(ctx, commit)
	// A config cannot be a buffer. One that has just been edited may be the cause of any error.
	uncommitted, _ := repo.ChangedSince(ctx, "HEAD")
	if commit == "" || err != nil || slices.ContainsFunc(uncommitted, tool.IsConfig) {
		return nil
	}
	var changes []diff.File
	buffers := analysis.Buffers{}
	for _, name := range changed {
		if !lang.MayBeImported(name) {
			continue
		}
		before, _ := repo.CheckedOut(ctx, commit, name) // nil if the commit has no such file
		changes = append(changes, diff.File{Path: name, Before: before, After: j.read(name)})
		if tool.Covers(name) {
			buffers[name] = before
		}
	}
	old := slices.DeleteFunc(slices.Clone(current), func(d diagnostic.Diagnostic) bool { return len(causesOf(d, changes)) > 0 })
	if len(buffers) > 0 && len(old) > 0 {
		if atBase, err := j.monitor.Only(tool.Name).Diagnose(ctx, diagnostic.Files(old), buffers); err == nil {
			old = common(old, atBase)
		} else {
			old = slices.DeleteFunc(old, func(d diagnostic.Diagnostic) bool { return nearAnEdit(d, changes) })
		}
	}
	return common(errs, old)
}

func common(a, b []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	return diagnostic.Without(a, diagnostic.Without(a, b))
}

// newErrors returns those that are not old. An old one that is now in another file, on the same line of code, has moved there.
func newErrors(all, old []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	gone := map[string]int{}
	for _, d := range diagnostic.Without(old, all) {
		gone[d.At]++
	}
	return slices.DeleteFunc(diagnostic.Without(all, old), func(d diagnostic.Diagnostic) bool {
		gone[d.At]--
		return d.At != "" && gone[d.At] >= 0
	})
}
