package serve

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mechanic/internal/app/queue"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/engine/board"
	"mechanic/internal/job/issue"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
	"mechanic/internal/tree/live"
)

const (
	tendEvery = 10 * time.Minute
	// cloneLife is how long a clone is kept after its last order.
	cloneLife = 30 * 24 * time.Hour
)

// tendClones looks after each clone between its orders, when nothing else has it open.
func (w *worker) tendClones(ctx context.Context) {
	for {
		entries, _ := os.ReadDir(clonesDir()) // there is none before the first order
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), inUse) || ctx.Err() != nil {
				continue
			}
			mark := filepath.Join(clonesDir(), entry.Name())
			if err := w.tend(ctx, mark); err != nil && !errors.Is(err, ErrTaken) && ctx.Err() == nil {
				w.log.Warn("cannot look after a clone", "clone", strings.TrimSuffix(mark, inUse), "error", err)
			}
		}
		select {
		case <-time.After(tendEvery):
		case <-ctx.Done():
			return
		}
	}
}

func (w *worker) tend(ctx context.Context, mark string) error {
	content, err := os.ReadFile(mark)
	source, badMark := task.Decode[queue.Source](content)
	if err = cmp.Or(err, badMark); err != nil {
		return err
	}
	release, ok := w.reserve(source)
	if !ok {
		return nil
	}
	defer release()
	c, err := openIdle(source)
	if err != nil {
		return err
	}
	defer c.close()
	err = c.followUp(ctx)
	if info, _ := os.Stat(mark); info == nil || time.Since(info.ModTime()) < cloneLife {
		return err
	}
	emptied, err := c.empty(ctx)
	if emptied {
		w.log.Info("emptied a clone that has had no work for a month", "clone", c.dir)
	}
	return err
}

// idleClone is a clone that this process is the writer of, with no job running in it.
type idleClone struct {
	dir   string
	cfg   *config.Config
	store *store.Store
	close func()
}

func openIdle(source queue.Source) (c idleClone, err error) {
	c.dir = cloneOf(source)
	root := filepath.Join(c.dir, source.Folder)
	if err := os.MkdirAll(root, 0o700); err != nil { // its fetch may have failed, or someone removed it
		return c, err
	}
	if root, err = config.FindRoot(root); err == nil {
		c.cfg, err = LoadConfig(root)
	}
	if err != nil {
		return c, err
	}
	lock, err := writerLock(c.cfg.StateDir)
	if err != nil {
		return c, err
	}
	if c.store, err = store.Open(c.cfg.StateDir); err != nil {
		return c, errors.Join(err, lock.Close())
	}
	c.close = func() { c.store.Close(); lock.Close() }
	return c, nil
}

// followUp notes what became of the clone's pull requests, and posts the answers that it owes.
func (c idleClone) followUp(ctx context.Context) error {
	masker := c.cfg.Masker()
	e, err := engine.New(engine.Parts{Store: c.store, Live: live.New(c.cfg.Root, c.cfg.StateDir, c.store), Masker: masker, Board: board.New()})
	if err != nil {
		return err
	}
	defer e.Close()
	if err := issue.New(issue.Deps{Config: c.cfg, Store: c.store, Masker: masker, Note: e.Note}).FollowUp(ctx); err != nil {
		return errors.New(masker.Mask(err.Error()))
	}
	return nil
}

// empty deletes the clone's files and its copy, unless a decision waits or a commit was
// never pushed. The bare folder stays, since it is the name of the clone's history.
func (c idleClone) empty(ctx context.Context) (bool, error) {
	if waiting, err := undecided(c.store); waiting > 0 || err != nil {
		return false, err
	}
	if gone, err := gitcopy.New(c.cfg).Discard(ctx); !gone || err != nil {
		return false, err
	}
	if err := cmp.Or(os.RemoveAll(c.dir), os.MkdirAll(c.cfg.Root, 0o700)); err != nil {
		return false, err
	}
	return true, os.Remove(c.dir + inUse)
}
