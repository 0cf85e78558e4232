package issue

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/model/lookup"
	"mechanic/internal/model/prompt"
	"mechanic/internal/ops/github"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// code is a pull request's newest commit, in the copy, which is held until release.
type code struct {
	w       *work
	project *lookup.Project
	// changed is what the pull request changes.
	changed []diff.File
	release func()
}

func (w *work) openCode(ctx context.Context, now reading) (c code, err error) {
	c.w = w
	paths, err := w.Gates.Tree.List(ctx, now.tip)
	if err != nil {
		return c, err
	}
	if c.changed, err = w.Gates.Tree.Diff(ctx, now.fork, now.tip); err != nil {
		return c, err
	}
	root := w.Gates.Tree.Root()
	c.project = &lookup.Project{Roots: []string{root}, Files: func() []string { return paths }, Read: func(name string) []byte {
		if _, listed := slices.BinarySearch(paths, name); !listed || !visible(name) || !w.Guard.In(root).MayShow(name) {
			return nil
		}
		content, _ := tree.Dir(root).Read(name) // one that cannot be read is not shown
		return ifReadable(content)
	}}
	for _, f := range c.changed {
		c.project.Own = append(c.project.Own, f.Path)
	}
	c.release, err = w.Gates.Tree.At(now.tip).Hold(ctx)
	return c, err
}

// filesFor chooses what the model is shown: the lines that were commented on or that
// failed, what the pull request changes, and the files and functions that the words name.
func (c code) filesFor(asked request, failures []failure) (files []prompt.File) {
	const most = 8
	words := c.w.words(asked)
	add := func(name string, line int, terms ...string) {
		if c.project.Content(name) == nil {
			return
		}
		if indexOf(files, name) < 0 {
			files = append(files, prompt.File{Path: name, ReadOnly: !c.w.mayRevise(name)})
		}
		f := &files[indexOf(files, name)]
		if f.Terms = append(f.Terms, terms...); line > 0 && !slices.Contains(f.Lines, line) {
			f.Lines = append(f.Lines, line)
		}
	}
	for _, review := range asked.reviews {
		for _, comment := range review.Lines {
			add(c.w.Gates.Tree.InProject(comment.Path), comment.Line, prompt.Names(comment.Code)...)
		}
	}
	for _, f := range failures {
		for _, m := range f.places {
			add(m.Path, m.Line)
		}
	}
	for _, f := range c.changed {
		for _, hunk := range f.Hunks() {
			add(f.Path, hunk.Line())
		}
	}
	for _, m := range c.project.InHint(words, "") {
		add(m.Path, cmp.Or(m.Line, m.From))
	}
	return files[:min(len(files), most)]
}

// leavesOut reports whether a prompt's text and files lack some of what was asked for.
func (c code) leavesOut(asked request, text string, files []prompt.File) bool {
	said := slices.Clone(asked.commands)
	for _, review := range asked.reviews {
		said = append(said, review.Comment)
		for _, comment := range review.Lines {
			if name := c.w.Gates.Tree.InProject(comment.Path); c.project.Content(name) != nil && indexOf(files, name) < 0 {
				return true
			}
			said = append(said, comment.Comment)
		}
	}
	return slices.ContainsFunc(said, func(comment github.Comment) bool { return !strings.Contains(text, c.w.wordsOf(comment)) })
}

// mayRevise is forbids for a revision, which may be asked to change a test. The caller must hold the copy.
func (w *work) mayRevise(name string) bool {
	return w.forbids(name, testsAmong([]string{name})...) == nil
}

func testsAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !guard.IsTest(name) || guard.IsCheckSetting(name) })
}
