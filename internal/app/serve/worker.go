package serve

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"mechanic/internal/app"
	"mechanic/internal/app/queue"
	"mechanic/internal/config"
	"mechanic/internal/task"
)

// worker puts this machine's findings in the shared queue, and carries out what it takes from there.
type worker struct {
	queue *queue.Queue
	log   *slog.Logger

	mu     sync.Mutex
	served map[queue.Source]*Host
	// A clone is opened for one order at a time, and closed after it.
	busy map[queue.Source]bool

	stopUpkeep context.CancelFunc
	upkeep     sync.WaitGroup
}

func newWorker(ctx context.Context, options Options) (w *worker, err error) {
	w = &worker{log: options.Log, served: map[queue.Source]*Host{}, busy: map[queue.Source]bool{}, stopUpkeep: func() {}}
	if w.queue, err = queue.Open(ctx, options.Queue, options.Lease, options.Log, w.runOrder); err != nil {
		return nil, err
	}
	return w, nil
}

// start begins taking orders, and looking after the clones.
func (w *worker) start(ctx context.Context) error {
	ctx, w.stopUpkeep = context.WithCancel(ctx)
	w.upkeep.Go(func() { w.maintainClones(ctx) })
	return w.queue.Start(ctx)
}

// stop returns the running orders to the queue.
func (w *worker) stop() {
	w.stopUpkeep()
	w.queue.Stop()
	w.upkeep.Wait()
}

// reserve keeps a clone for the caller, unless it is in use.
func (w *worker) reserve(source queue.Source) (release func(), ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.busy[source] {
		return nil, false
	}
	w.busy[source] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.busy, source)
	}, true
}

// setHost records that the project at root is served here, so that its orders need no clone. A nil host undoes that.
func (w *worker) setHost(root string, host *Host) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for source, other := range w.served {
		if other.root == root {
			delete(w.served, source)
		}
	}
	if host == nil {
		return
	}
	if source, err := sourceOf(context.Background(), root); err == nil { // with no origin, no order names it
		w.served[source] = host
	}
}

func (w *worker) enqueue(ctx context.Context, cfg *config.Config, order queue.Order) (err error) {
	if order.Source, err = sourceOf(ctx, cfg.Root); err != nil {
		return err
	}
	order.Settings, order.Trusted = cfg.Portable(), cfg.Granted()
	return w.queue.Add(ctx, order)
}

func (w *worker) enqueueIssue(ctx context.Context, cfg *config.Config, f task.Finding) error {
	return w.enqueue(ctx, cfg, queue.Order{Name: f.Key + " " + f.Fingerprint, Finding: f})
}

func (w *worker) enqueueNight(ctx context.Context, project *app.App, start, end time.Time) error {
	f, err := project.Named(ctx, task.Improve, end.Format(time.RFC3339))
	if err != nil {
		return err
	}
	return w.enqueue(ctx, project.Config, queue.Order{Name: "the night of " + start.Format(time.DateOnly), Finding: f, Expires: end})
}

func (w *worker) runOrder(ctx context.Context, order queue.Order) (again time.Time, err error) {
	const shortly = time.Minute
	w.mu.Lock()
	host := w.served[order.Source]
	w.mu.Unlock()

	if host == nil {
		release, ok := w.reserve(order.Source)
		if !ok {
			return time.Now().Add(shortly), nil
		}
		defer release()
		host, err = w.openClone(ctx, order)
		if errors.Is(err, errTaken) { // a person is deciding something there
			return time.Now().Add(shortly), nil
		} else if err != nil {
			return again, err
		}
		defer host.Close()
	}
	if host.App().Status().Paused {
		return time.Now().Add(shortly), nil
	}
	t, err := host.App().Take(ctx, order.Finding)
	stopped := t.State == task.Queued // by a reload, say
	finishedOlderWork := !t.State.Open() && t.Fingerprint != order.Finding.Fingerprint
	if t.RetryAt.IsZero() && (stopped || finishedOlderWork) {
		return time.Now(), err
	}
	return t.RetryAt, err
}

func (w *worker) openClone(ctx context.Context, order queue.Order) (*Host, error) {
	root, err := updateClone(ctx, order.Source)
	if err == nil {
		err = config.SetAll(root, order.Settings)
	}
	if err == nil {
		err = config.SetTrust(root, order.Trusted)
	}
	if err == nil && order.Trusted == nil { // it was queued by a version that did not ask for trust
		_, err = Trust(root)
	}
	if err != nil {
		return nil, err
	}
	options := logging(w.log, root)
	options.Ledger = w.queue
	return NewHost(root, options)
}
