// Package guard says what may never be written. It works in memory, before anyone
// is asked, so that a tired "y" cannot let through what no reviewer would want.
package guard

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"mechanic/internal/config"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// Rules are what one step may do.
type Rules struct {
	Editable []string
	// Create reports whether a new file may be made at a path. Nil allows none.
	Create func(path string) bool
	// About lists the tests, check settings or contracts that the task is about,
	// and that it may therefore edit.
	About []string
	// Conservative is for repairs and improvements, which must keep every export,
	// add no dependency and swallow no error.
	Conservative bool
}

// Parser returns what is wrong with a file's syntax, or nil. Its error says why it cannot tell.
type Parser func(ctx context.Context, path string, content []byte) (*syntax.Problem, error)

// Guard holds one project's standing rules.
type Guard struct {
	root      string // the checkout, or a copy of it
	checkout  string
	protected files.Patterns
	newer     *atomic.Pointer[files.Patterns] // those of a config that is not yet in force
	contracts config.Paths
	generated config.Paths
	configs   []string
	parse     Parser
}

// New returns the guard for a project.
func New(cfg *config.Config, parse Parser) (*Guard, error) {
	protected, err := files.Compile(cfg.Protected)
	if err != nil {
		return nil, cfg.Wrong("protected", err.Error(), "")
	}
	g := &Guard{root: cfg.Root, checkout: cfg.Root, protected: protected, newer: new(atomic.Pointer[files.Patterns]), parse: parse}
	g.newer.Store(&files.Patterns{})
	for _, node := range cfg.Nodes {
		g.generated = append(g.generated, node.Generates...)
		for _, path := range node.Consumes {
			g.contracts = append(g.contracts, g.names(path)...)
		}
	}
	for _, path := range cfg.Files {
		g.configs = append(g.configs, g.names(pathname.Rel(cfg.Root, path))...)
	}
	return g, nil
}

// Protect protects more files than the config did, in place of any earlier call's.
func (g *Guard) Protect(patterns []string) error {
	compiled, err := files.Compile(patterns)
	if err == nil {
		g.newer.Store(&compiled)
	}
	return err
}

// names returns a path and, if it leads to another file in the project, that file's.
func (g *Guard) names(path string) []string {
	if real, err := tree.Dir(g.root).Resolve(path); err == nil && real != path {
		return []string{path, real}
	}
	return []string{path}
}

// In returns the same guard for a copy of the project at root.
func (g *Guard) In(root string) *Guard {
	other := *g
	other.root = root
	return &other
}

// Forbids says why mechanic may not write a file, whatever the step lists as editable.
func (g *Guard) Forbids(path string, about []string) error {
	real, err := tree.Dir(g.root).Resolve(path)
	if err != nil {
		return err
	}
	// A link must not be a way round the rules for its target.
	for _, name := range slices.Compact([]string{path, real}) {
		if why := g.whyNot(name, slices.Contains(about, path)); why != "" {
			return fmt.Errorf("%s %s", path, why)
		}
	}
	return nil
}

// MayShow reports whether a model may see a file. Tests, settings and generated files pass: they are only kept from being edited.
func (g *Guard) MayShow(path string) bool {
	reader := *g
	reader.generated = nil
	return reader.Forbids(path, []string{path}) == nil
}

func (g *Guard) whyNot(name string, about bool) string {
	if g.protected.MatchFold(name) || g.newer.Load().MatchFold(name) {
		return "is protected"
	}
	if slices.Contains(g.configs, name) {
		return "is mechanic's own config, and is never edited"
	}
	if g.generated.Match(name) {
		return "is generated, and is never edited"
	}
	for _, class := range never() {
		if class.patterns.MatchFold(name) {
			return "is " + class.name + ", and is never edited"
		}
	}
	if why := g.protectedElsewhere(name); why != "" {
		return why
	}
	switch {
	case about:
	case g.IsContract(name):
		return "is a contract, which only its author changes"
	case IsTest(name) && g.exists(name):
		return "is an existing test: fix the code, not the test"
	case IsCheckSetting(name):
		return "is a setting of the checks, which a fix may not change"
	}
	return ""
}

func (g *Guard) exists(path string) bool { return tree.Dir(g.root).Exists(path) }

// Path says why a step may not write a file.
func (g *Guard) Path(rules Rules, path string) error {
	if err := g.Forbids(path, rules.About); err != nil {
		return err
	}
	if slices.Contains(rules.Editable, path) || rules.Create != nil && rules.Create(path) && !g.exists(path) {
		return nil
	}
	return fmt.Errorf("%s is not a file that this task may edit", path)
}

// Check says why a change may not be written. A trusted one, a person's or a rule's,
// must parse and keep to the same files, but is not suspected of a model's bad habits.
func (g *Guard) Check(ctx context.Context, rules Rules, changes []diff.File, trusted bool) error {
	for _, f := range changes {
		if err := g.Path(rules, f.Path); err != nil {
			return err
		}
		if err := g.content(ctx, rules, f, trusted); err != nil {
			return fmt.Errorf("%s %w", f.Path, err)
		}
	}
	return nil
}

// IsContract reports whether some node consumes the file.
func (g *Guard) IsContract(path string) bool { return g.contracts.Match(path) }
