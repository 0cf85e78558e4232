package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"mechanic/internal/check/sandbox"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/snapshot"
)

// Snapshot is a sandboxed copy of the working tree, uncommitted work included. It is a check.Copy.
type Snapshot struct {
	g    *Gates
	tree *snapshot.Tree
	held atomic.Pointer[site]
}

// Snapshot returns the snapshot of that name, which is kept under the state folder between runs. It does no work.
func (g *Gates) Snapshot(name string) *Snapshot {
	s, _ := g.snapshots.LoadOrStore(name, &Snapshot{g: g, tree: snapshot.New(g.cfg, name)})
	return s.(*Snapshot)
}

// Root is the project's folder in the snapshot, with its links resolved.
func (s *Snapshot) Root() string { return s.tree.Root() }

// Hold waits for the snapshot and makes it equal to the working tree, whatever the last holder or its commands did.
func (s *Snapshot) Hold(ctx context.Context) (release func(), err error) {
	contents, unlock, err := s.tree.Hold(ctx)
	if err != nil {
		return nil, err
	}
	at := &site{
		top: s.tree.Top(), root: s.Root(), checkout: s.tree.Checkout(), modules: contents.Modules, extensions: contents.Extensions,
		goCache: filepath.Join(s.tree.Shared(), goCacheName), policy: sandbox.Policy{}, confined: true, background: true,
	}
	at.policy.Allow(sandbox.Read, contents.Linked...)
	for _, dir := range contents.Modules {
		if !pathname.IsAtOrUnder(dir, at.top) { // hoisted above it
			at.policy[dir] = sandbox.Write
		}
	}
	s.held.Store(at)
	return sync.OnceFunc(func() {
		s.held.Store(nil)
		unlock()
	}), nil
}

// Run runs a command in the snapshot, which the caller holds, sandboxed and at low priority. Dir is absolute
// or relative to Root, Env is added, and no Timeout means gates.timeout. The command may write anywhere
// under Root. What it leaves may be a link, so read it with tree.Dir.
func (s *Snapshot) Run(ctx context.Context, cmd shell.Command) (shell.Result, error) {
	if err := s.Unusable(); err != nil {
		return shell.Result{Status: -1}, err
	}
	at := s.held.Load()
	if at == nil {
		return shell.Result{Status: -1}, errors.New("the snapshot is not held")
	}
	return s.g.run(ctx, *at, cmd)
}

// Unusable says why nothing may be run in a snapshot, and what to do about it, or returns nil.
func (s *Snapshot) Unusable() error {
	if s.g.cfg.Gates.Sandbox == "off" {
		return errors.New(`gates.sandbox is "off"; set it to "on" to have code run unasked`)
	}
	if err := Sandbox(); err != nil {
		return fmt.Errorf("there is no sandbox: %w", err)
	}
	return nil
}
