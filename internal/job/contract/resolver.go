package contract

import (
	"context"
	"slices"
	"strings"
	"time"

	"mechanic/internal/check/analysis"
	"mechanic/internal/job/contract/carry"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// Navigator says where the name at a place in the checkout is defined. Without a language server it finds nothing.
type Navigator func(context.Context, analysis.Place) []analysis.Place

// resolver follows names to their declarations, while the generated code is still as the old contract made it.
type resolver struct {
	ctx      context.Context
	job      *Job
	evidence evidence
	scope    scope
	contents map[string][]byte
	known    map[analysis.Place]carry.Referent
	// members are the files in which it has found the changed member.
	members map[string]bool
}

// newResolver returns one that gives up after a while, and leaves the rest to the compiler.
func (j *Job) newResolver(ctx context.Context, e evidence, s scope) (*resolver, context.CancelFunc) {
	const patience = time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	return &resolver{ctx, j, e, s, map[string][]byte{}, map[analysis.Place]carry.Referent{}, map[string]bool{}}, cancel
}

func (r *resolver) resolve(path string, line, column int) carry.Referent {
	at := analysis.Place{File: path, Line: line, Column: column}
	if _, asked := r.known[at]; !asked && r.ctx.Err() == nil {
		for _, declared := range r.job.Definition(r.ctx, at) {
			if r.known[at] != carry.Member {
				r.known[at] = r.referent(declared)
			}
		}
	}
	r.members[path] = r.members[path] || r.known[at] == carry.Member
	return r.known[at]
}

// referent judges a name by its declaration.
func (r *resolver) referent(declared analysis.Place) carry.Referent {
	path, content := declared.File, r.read(declared.File)
	i := diff.Index(r.evidence.regenerated, path)
	switch {
	case i >= 0 && rewrites(r.evidence.regenerated[i], declared.Line):
		return carry.Member
	case lang.IsGenerated(path, content) || r.scope.generates.Match(path):
		if r.evidence.regenerated == nil {
			return carry.Unknown
		}
		return carry.Namesake
	// With no generator, the type that a node owns is what follows the contract.
	case (r.evidence.Typed && !r.evidence.mirrored || !r.scope.mayEdit(path)) && !r.job.guard.IsContract(path) && carry.IsField(path, content, declared.Line, declared.Column):
		return carry.Namesake
	}
	return carry.Unknown
}

// rewrites reports whether a change does more to a line, counted from 1, than align it.
func rewrites(f diff.File, line int) bool {
	words := func(content []byte) []string {
		lines := diff.Shown(content)
		for i := range lines {
			lines[i] = strings.Join(strings.Fields(lines[i]), " ")
		}
		return lines
	}
	return slices.ContainsFunc(diff.Lines(words(f.Before), words(f.After)), func(s diff.Span) bool { return s.Start < line && line <= s.End })
}

func (r *resolver) read(path string) []byte {
	if _, known := r.contents[path]; !known {
		r.contents[path], _ = tree.Dir(r.job.cfg.Root).Read(path) // one that cannot be read shows nothing
	}
	return r.contents[path]
}

// users returns the files, owned or not, in which the language server finds a member that the generator has rewritten.
func (r *resolver) users(changes []shape.Change) (paths []string) {
	if r.evidence.regenerated == nil {
		return nil
	}
	all, _ := files.Set{Root: r.job.cfg.Root}.List(r.ctx) // the compiler finds the rest
	for _, path := range all {
		related := slices.ContainsFunc(r.evidence.regenerated, func(f diff.File) bool { return lang.Related(f.Path, path) })
		if !related || lang.Of(path).Kind != lang.Program || !r.job.mayJoin(path) {
			continue
		}
		for _, change := range changes {
			if change.Kind != shape.Added {
				carry.Places(change, path, r.read(path), carry.Evidence{Typed: true, Resolve: r.resolve})
			}
		}
		if r.members[path] {
			paths = append(paths, path)
		}
	}
	return paths
}
