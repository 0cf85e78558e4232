package engine

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"mechanic/internal/model/lookup"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
	"mechanic/internal/tree/files"
)

// project is what an attempt may look up: the step's own files as they are in draft, and the rest of its tree, less
// what git ignores or the guard forbids. An issue's text is a stranger's, and may talk the model into asking for anything.
func (x editing) project(ctx context.Context, draft map[string][]byte) *lookup.Project {
	dir := x.dir()
	p := &lookup.Project{Roots: []string{string(dir), string(x.e.Live.Dir)}, Own: slices.Collect(maps.Keys(draft))}
	p.Files = sync.OnceValue(func() []string {
		list := x.Readable
		if list == nil {
			list = files.Set{Root: string(dir)}.List
		}
		all, _ := list(ctx) // a tree that cannot be listed has only the step's files to show
		if x.Branch != nil {
			all = files.Set{Root: string(x.e.Live.Dir)}.Keep(ctx, all) // a copy lacks the repository's own ignore rules
		}
		return slices.Compact(slices.Sorted(slices.Values(append(all, p.Own...))))
	})
	p.Read = func(path string) []byte {
		if content, own := draft[path]; own {
			return content
		}
		target, err := dir.Resolve(path)
		_, listed := slices.BinarySearch(p.Files(), path)
		_, targetListed := slices.BinarySearch(p.Files(), target)
		if err != nil || !listed || !targetListed || !x.guard().MayShow(path) {
			return nil
		}
		content, _ := dir.Read(path) // one that cannot be read is not shown
		return content
	}
	return p
}

// mentions are the places that a person's hint and the last failed check name.
type mentions struct{ hinted, failed []lookup.Mention }

func (c *conversation) findMentions(ctx context.Context) (m mentions, err error) {
	output, edit, err := c.lastFailure()
	if err != nil || output == "" && c.task.Hint == "" {
		return m, err
	}
	err = c.reading(ctx, func() error {
		p := c.project(ctx, c.files)
		m = mentions{p.InHint(c.task.Hint, c.task.File), p.InOutput(output)}
		return nil
	})
	// The check saw the files with the edit in them, and that has been taken back.
	for _, f := range edit {
		for i, at := range m.failed {
			if at.Path == f.Path {
				line, _ := f.Origin(at.Line, 0)
				m.failed[i].Excerpt = lookup.Around(f.Path, line)
			}
		}
	}
	return m, err
}

// lastFailure returns the output of the step's newest check that failed, and the edit that it failed with.
func (x editing) lastFailure() (output string, edit []diff.File, err error) {
	for _, a := range slices.Backward(x.task.Attempts) {
		if failed := task.FirstWith(a.Results(), task.Fail); failed != nil && a.Step == x.Name {
			edit, err = x.Load(a.Changes)
			return failed.Output, edit, err
		}
	}
	return "", nil, nil
}

// research is the code that one request for blocks shows beside its brief's files.
type research struct {
	prompt.Related
	project *lookup.Project
}

// research looks up the lines that were mentioned, and the definitions of the names on those and on the brief's.
func (c *conversation) research(ctx context.Context, brief prompt.Brief) (*research, error) {
	r := &research{project: c.project(ctx, c.draft)}
	r.Editable = c.Rules.Editable
	var lines []prompt.Excerpt
	for _, f := range brief.Files {
		for _, line := range f.Lines {
			lines = append(lines, lookup.Around(f.Path, line))
		}
	}
	for _, m := range slices.Concat(c.mentions.hinted, c.mentions.failed) {
		r.Named = append(r.Named, m.Excerpt)
	}
	if brief.SelfContained {
		lines = nil
	}
	if lines == nil && r.Named == nil {
		return r, nil
	}
	return r, c.reading(ctx, func() error {
		const patience = 5 * time.Second // for all of the language server's answers
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		var server lookup.Server
		if c.e.Definitions != nil && c.Branch == nil { // it knows only the checkout
			server = func(file string, line int) []prompt.File { return c.e.Definitions(ctx, file, line) }
		}
		r.Definitions = r.project.Definitions(lines, server)
		r.Named = append(r.Named, r.project.Definitions(r.Named, server)...)
		r.contents(nil) // read them while the tree is held
		return nil
	})
}

// answer adds what the model has asked to read.
func (r *research) answer(requests []reply.Request, mask func(string) string) {
	const mostRequests = 4
	var found []prompt.Excerpt
	for _, request := range requests[:min(len(requests), mostRequests)] {
		excerpts := r.project.Requested(request)
		found = append(found, excerpts...)
		if len(excerpts) == 0 {
			r.Unreadable = append(r.Unreadable, clip.Line(mask(request.Name), 100))
		}
	}
	r.Requested = append(found, r.Requested...) // if room is short, the oldest go
}

// contents returns the brief's files with those that the excerpts are from.
func (r *research) contents(draft map[string][]byte) map[string][]byte {
	all := map[string][]byte{}
	for _, path := range r.Paths() {
		all[path] = r.project.Content(path)
	}
	maps.Copy(all, draft)
	return all
}

var diffHeader = lazy.Regexp(`(?m)^--- (?:a/)?(.*)\n\+\+\+ (?:b/)?(.*)$`)

// showableChanges drops from a unified diff each file that git ignores or the guard forbids.
func (x editing) showableChanges(ctx context.Context, unified string) string {
	isHidden := func(path string) bool {
		path, _, _ = strings.Cut(path, "\t")
		return path != "/dev/null" && (!x.guard().MayShow(path) || files.Set{Root: string(x.e.Live.Dir)}.Keep(ctx, []string{path}) == nil)
	}
	end := len(unified)
	for _, at := range slices.Backward(diffHeader().FindAllStringSubmatchIndex(unified, -1)) {
		if isHidden(unified[at[2]:at[3]]) || isHidden(unified[at[4]:at[5]]) {
			unified = unified[:at[0]] + unified[end:]
		}
		end = at[0]
	}
	return unified
}
