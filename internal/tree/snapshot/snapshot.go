// Package snapshot keeps a throwaway copy of the working tree, uncommitted work included.
// It lasts between runs, so bringing it up to date copies only what differs. Installed
// packages are not copied but linked to, since a Mac's sandbox has no mounts.
package snapshot

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

// Tree is one snapshot. It is safe for concurrent use.
type Tree struct {
	cfg   *config.Config
	paths func() paths
	lock  tree.Lock
}

// paths are the folders that a snapshot deals with, with their links resolved.
type paths struct {
	project  string // the user's project
	checkout string // the top of what is copied: the project, or the monorepo that it is in
	dir      string // holds everything that is the snapshot's
	top      string // the copy of checkout
}

// New names a snapshot, which is made on first use.
func New(cfg *config.Config, name string) *Tree {
	return &Tree{cfg: cfg, lock: tree.NewLock(), paths: sync.OnceValue(func() paths {
		dir := filepath.Join(cfg.StateDir, "snapshots", name)
		_ = os.MkdirAll(dir, 0o700) // Hold says what is wrong
		p := paths{project: pathname.Real(cfg.Root), dir: pathname.Real(dir)}
		p.checkout = checkoutOf(p.project)
		p.top = filepath.Join(p.dir, "tree", filepath.Base(p.checkout)) // a Python package is named by its folder
		return p
	})}
}

// Checkout is the top of the user's files that the snapshot copies.
func (t *Tree) Checkout() string { return t.paths().checkout }

// Top is the copy of Checkout.
func (t *Tree) Top() string { return t.paths().top }

// Shared is the folder that all the project's snapshots are in.
func (t *Tree) Shared() string { return filepath.Dir(t.paths().dir) }

// Root is the project's folder in the snapshot.
func (t *Tree) Root() string {
	return filepath.Join(t.Top(), pathname.Rel(t.Checkout(), t.paths().project))
}

// Contents is what a command in the snapshot has to be given.
type Contents struct {
	// Linked are the user's node_modules folders that the snapshot's packages are links into.
	Linked []string
	// Modules are the snapshot's own node_modules folders.
	Modules []string
	// Extensions are those of its files, such as ".go".
	Extensions map[string]bool
}

// Hold waits for the snapshot and makes it equal to the working tree, whatever was done to it before.
func (t *Tree) Hold(ctx context.Context) (contents Contents, release func(), err error) {
	p := t.paths()
	if err := os.MkdirAll(p.dir, 0o700); err != nil { // the user may delete it at any time
		return Contents{}, nil, fmt.Errorf("make the snapshot: %w", err)
	}
	if release, err = t.lock.Hold(ctx, filepath.Join(p.dir, "lock")); err != nil {
		return Contents{}, nil, err
	}
	wanted, contents, err := plan(ctx, t.cfg, p)
	if err == nil {
		err = update(ctx, p, wanted)
	}
	if err != nil {
		release()
		return Contents{}, nil, fmt.Errorf("update the snapshot: %w", err)
	}
	return contents, release, nil
}
