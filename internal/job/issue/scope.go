package issue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/engine"
	"mechanic/internal/model/prompt"
	"mechanic/internal/text/lazy"
	"mechanic/internal/tree/gitcopy"
)

// scope makes sure that the issue is one to work on, fetches the base and ranks its files.
func (w *work) scope(ctx context.Context, r *engine.Run) (result engine.Result, err error) {
	if err := w.eligible(ctx); err != nil {
		return result, err
	}
	if !w.dry() && !w.Gates.Tree.HasRemote(ctx) {
		return result, fmt.Errorf("%w, so there is nowhere to push; add one, or use --dry-run", gitcopy.ErrNoRemote)
	}
	r.Say("fetching")
	var f facts
	if f.Base, err = w.Gates.Tree.Fetch(ctx); err != nil {
		return result, err
	}
	from := fmt.Sprintf("%s at %s", f.Base.Branch, shortHash(f.Base.Commit))
	if f.Tip, err = w.tip(ctx, f.Base); f.Tip != "" || err != nil {
		return found(from+"; "+w.branch()+" is there already", f), err
	}
	r.Say("ranking the files")
	paths, err := w.Gates.Tree.List(ctx, f.Base.Commit)
	if err != nil {
		return result, err
	}
	f.ranking, err = w.rank(ctx, f.Base.Commit, paths)
	return found(from+", "+english.Plural(len(paths), "file", ""), f), err
}

func (w *work) eligible(ctx context.Context) error {
	switch labels := w.labelsOf(w.Issue); {
	case w.Issue.IsPull:
		return decline("#%d is a pull request, not an issue", w.Number)
	case !w.Issue.Open:
		return decline("the issue is closed")
	case len(labels) == 0 && !w.t.Mode.Force:
		return decline("the issue has none of the labels %s; add one, or run `mechanic issue %d --force`", strings.Join(w.Config.Issues.Labels, ", "), w.Number)
	case unasked(w.t) && w.Command == 0:
		return w.requireTrustedLabel(ctx, labels)
	}
	return nil
}

// requireTrustedLabel limits triage to issues that a maintainer labelled. An issue template lets
// anyone set labels, and a pushed branch runs in CI with the repository's secrets.
func (w *work) requireTrustedLabel(ctx context.Context, labels []string) error {
	hub, err := w.connect(ctx)
	if err != nil {
		return err
	}
	labellers, err := hub.Labellers(ctx, w.Number)
	if err != nil {
		return err
	}
	for _, label := range labels {
		who, known := labellers[label]
		if !known { // it came with the issue
			who = w.Issue.Author
		}
		if allowed, err := hub.MayWrite(ctx, who); allowed || err != nil {
			return err
		}
	}
	return decline("nobody with write permission labelled it; a `%s` comment from one of them starts it", command)
}

// tip returns the commit of origin's branch for the issue, or "" if it holds no work.
func (w *work) tip(ctx context.Context, base gitcopy.Base) (string, error) {
	tip, err := w.Gates.Tree.RemoteBranch(ctx, w.branch())
	if tip == "" || err != nil {
		return "", err
	}
	if fork, err := w.Gates.Tree.MergeBase(ctx, base.Commit, tip); fork == tip || err != nil {
		return "", err
	}
	return tip, nil
}

var autoloaded = lazy.Regexp(`(?i)(^|/)(__mocks__/|__snapshots__/|(conftest\.py|setupTests\.\w+|mocha\.opts)$)`)

// mayCreate reports whether a reply may add a file. It reads the commit, since another task may hold
// the copy by then. It refuses files that a test runner loads automatically.
func (w *work) mayCreate(ctx context.Context, name string) bool {
	content, err := w.Gates.Tree.Read(ctx, w.parent(), name)
	return content == nil && err == nil && visible(name) && !autoloaded().MatchString(name)
}

// forbids says why a file may not be edited, in work that is about some tests or none. The caller must hold the copy.
func (w *work) forbids(path string, about ...string) error {
	err := w.Guard.In(w.Gates.Tree.Root()).Forbids(path, about)
	if err == nil && !visible(path) {
		err = fmt.Errorf("%s is a hidden file, which no issue may change", path)
	}
	return err
}

// visible reports whether a path has no hidden part. Hidden files configure editors and services, so no issue may change them.
func visible(path string) bool { return !strings.Contains("/"+path, "/.") }

func indexOf(files []prompt.File, path string) int {
	return slices.IndexFunc(files, func(f prompt.File) bool { return f.Path == path })
}

func pathsOf(files []prompt.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}
