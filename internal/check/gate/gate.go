// Package gate judges a change in the copy with the project's own type check, linter
// and tests. They run a model's code, so they run in a sandbox, and they run on the
// base first, so that a change is blamed only for what it broke. Commands on a snapshot
// of the working tree run in the same sandbox.
package gate

import (
	"context"
	"sync"

	"mechanic/internal/config"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/store"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree/gitcopy"
)

// The gates' names, cheapest first.
const (
	Types = toolchain.Types
	Lint  = toolchain.Lint
	Tests = toolchain.Tests
)

// Gates are one project's. They are safe for concurrent use.
type Gates struct {
	Tree *gitcopy.Tree

	cfg    *config.Config
	store  *store.Store
	masker func() *secret.Masker

	// Each of these asks the machine once, when it is first needed.
	private    func() []string
	programs   func() needs
	goTools    func() needs
	pathPython func() python
	extensions func() map[string]bool

	snapshots sync.Map // of *Snapshot, by name
}

// New returns a project's gates. It does no work.
func New(cfg *config.Config, s *store.Store) *Gates {
	g := &Gates{Tree: gitcopy.New(cfg), cfg: cfg, store: s}
	g.private = sync.OnceValue(g.findPrivate)
	g.programs = sync.OnceValue(g.findPrograms)
	g.goTools = sync.OnceValue(g.findGo)
	g.pathPython = sync.OnceValue(g.findPython)
	g.extensions = sync.OnceValue(g.findExtensions)
	g.masker = sync.OnceValue(cfg.Masker)
	return g
}

// Confined reports whether code that nobody has approved may be run: a sandbox works,
// or gates.sandbox is "off". Otherwise the gates run whatever they are given, so a
// job must get its diff approved first, and Sandbox says why.
func (g *Gates) Confined() bool {
	return g.cfg.Gates.Sandbox == "off" || Sandbox() == nil
}

// Sandboxed reports whether the gates run in a sandbox.
func (g *Gates) Sandboxed() bool {
	return g.cfg.Gates.Sandbox != "off" && Sandbox() == nil
}

// Copy is the copy, ready for the gates. It is a check.Copy.
type Copy struct {
	g            *Gates
	base, commit string
}

// Copy names the copy at commit, which is base or work on top of it. Base must be
// the project's own code and never a model's, because it is set up outside the sandbox.
func (g *Gates) Copy(base, commit string) Copy { return Copy{g, base, commit} }

// Root is the project's folder in the copy.
func (c Copy) Root() string { return c.g.Tree.Root() }

// Hold waits for the copy and resets it to the commit. If Baseline has not been
// called for the base, or another base has been set up since, it does that work first.
func (c Copy) Hold(ctx context.Context) (release func(), err error) {
	held, err := c.g.Tree.Lock(ctx)
	if err != nil {
		return nil, err
	}
	if _, err = c.g.prepare(ctx, held, c.base, nil, func(baseline) bool { return false }); err == nil {
		err = held.Reset(ctx, c.commit)
	}
	if err != nil {
		held.Release()
		return nil, err
	}
	return held.Release, nil
}
