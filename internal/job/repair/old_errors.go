package repair

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/model/prompt"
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

// settleOld brings a tool's old errors up to date with a result for every file.
func (j *Diagnostics) settleOld(ctx context.Context, r analysis.Result) {
	key := oldKey(r.Tool)
	_, known := j.oldOf(r.Tool)
	j.mu.Lock()
	was := *cmp.Or(j.old[key], &oldErrors{Errors: r.Diagnostics})
	j.mu.Unlock()
	now := was
	// One error can hide others, as a lost import does. So an old one is taken to be gone only when none is new.
	if len(diagnostic.Without(r.Diagnostics, was.Errors)) == 0 {
		now.Errors = r.Diagnostics
	}
	if !was.compared && len(now.Errors) > 0 {
		repo := git.Open(j.Config.Root)
		now.Base = repo.MergeBase(ctx)
		if !known || now.Base != was.Base {
			now.Errors = j.alsoAt(ctx, repo, now.Base, r.Tool, now.Errors, r.Diagnostics)
		}
	}
	if ctx.Err() != nil {
		return
	}
	now.compared = true
	j.mu.Lock()
	j.old[key] = &now
	j.mu.Unlock()
	if !known || !bytes.Equal(task.Encode(now), task.Encode(was)) {
		_ = store.Remember(j.Store, key, now) // it only spares the next start this work
	}
}

// alsoAt returns those of some errors that a commit has too. The tool is given the commit's files as unsaved buffers.
func (j *Diagnostics) alsoAt(ctx context.Context, repo git.Repo, commit string, tool toolchain.Tool, errs, current []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	changed, err := repo.ChangedSince(ctx, commit)
	if commit == "" || err != nil {
		return nil
	}
	buffers := analysis.Buffers{}
	for _, path := range changed {
		if tool.Covers(path) {
			content, _ := repo.CheckedOut(ctx, commit, path) // nil if the commit has no such file
			if !diff.Same(content, j.read(path)) {
				buffers[path] = content
			}
		}
	}
	if len(buffers) == 0 {
		return errs
	}
	var paths []string
	for _, d := range current { // a stored error has only its ID
		paths = append(paths, d.File)
	}
	atBase, err := j.monitor.Only(tool.Name).Diagnose(ctx, slices.Compact(paths), buffers)
	if err != nil {
		atBase = j.unrelatedTo(buffers, current)
	}
	return diagnostic.Without(errs, diagnostic.Without(errs, atBase))
}

// unrelatedTo guesses which errors the base has, for a tool that cannot be asked: those on lines
// that have not changed, and that mention nothing which has been removed since.
func (j *Diagnostics) unrelatedTo(base analysis.Buffers, current []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	removed, added := map[string]bool{}, map[string][]string{}
	for path, before := range base {
		f := diff.File{Before: before, After: j.read(path)}
		var gone []string
		if f.After == nil {
			gone = append(gone, path)
		}
		for _, h := range f.Hunks() {
			out, in := h.Lines()
			gone, added[path] = append(gone, out...), append(added[path], in...)
		}
		for _, name := range prompt.Names(strings.Join(gone, " ")) {
			removed[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(current), func(d diagnostic.Diagnostic) bool {
		isItsLine := func(line string) bool { return diagnostic.ID(strings.TrimSpace(line)) == d.At }
		return d.File == "" || slices.ContainsFunc(added[d.File], isItsLine) ||
			slices.ContainsFunc(prompt.Names(d.Message), func(name string) bool { return removed[name] })
	})
}
