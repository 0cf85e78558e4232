// Package queue shares issue and improvement work between machines, through River
// on PostgreSQL. An order may be run twice, so what it does must be safe to repeat.
package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// Order is one piece of work, with all that a machine needs to take it up.
type Order struct {
	Source Source `json:"source" river:"unique"`
	// Name is the same for orders that are the same work. It is taken once in a day.
	Name     string          `json:"name" river:"unique"`
	Finding  task.Finding    `json:"finding"`
	Settings json.RawMessage `json:"settings"`
	// Trusted is what the machine that found the work trusts the project with.
	Trusted []string `json:"trusted"`
	// Expires is when it is no longer worth starting.
	Expires time.Time `json:"expires,omitzero"`
}

// Kind is River's name for an Order.
func (Order) Kind() string { return "mechanic" }

// Source is where a project can be cloned from.
type Source struct {
	Origin string `json:"origin"`
	Folder string `json:"folder,omitempty"` // of the project, in the repository
}

// Handler carries out an order. If it returns a time, the order is offered again then.
type Handler func(context.Context, Order) (again time.Time, err error)

// Queue is one machine's place in the queue.
type Queue struct {
	id     string
	lease  time.Duration
	log    *slog.Logger
	pool   *pgxpool.Pool
	client *river.Client[pgx.Tx]

	mu       sync.Mutex
	running  map[int64]bool
	quit     context.CancelFunc
	renewing sync.WaitGroup
}

// Open connects, and makes or upgrades the tables. No order is taken until Start.
func Open(ctx context.Context, url string, lease time.Duration, log *slog.Logger, handle Handler) (*Queue, error) {
	settings, err := pgxpool.ParseConfig(url)
	if err != nil { // pgx's own error may quote the password
		return nil, api.Errorf(api.BadUsage, "--queue: not a PostgreSQL URL; write postgres://user@host/database")
	}
	settings.MaxConns = max(settings.MaxConns, 8)
	host, _ := os.Hostname() // it only makes the id easier to read
	q := &Queue{id: fmt.Sprintf("%.60s-%.8s", host, rand.Text()), lease: lease, log: log, running: map[int64]bool{}, quit: func() {}}
	if q.pool, err = pgxpool.NewWithConfig(ctx, settings); err != nil {
		return nil, err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[Order]) error { return q.work(ctx, job, handle) }))
	if err = q.migrate(ctx); err == nil {
		q.client, err = river.NewClient(riverpgxv5.New(q.pool), &river.Config{
			ID: q.id, Workers: workers, Logger: log,
			// One at a time of each, since a machine has one model. A night's run must not hold up an issue.
			Queues:               map[string]river.QueueConfig{string(task.Issue): {MaxWorkers: 1}, string(task.Improve): {MaxWorkers: 1}},
			FetchCooldown:        10 * time.Millisecond,
			MaxAttempts:          10,
			JobTimeout:           -1,             // every step has its own
			RescueStuckJobsAfter: 48 * time.Hour, // renew does it sooner, since it knows which machines are alive
		})
	}
	if err != nil {
		q.pool.Close()
		return nil, fmt.Errorf("open the queue: %w", err)
	}
	return q, nil
}

const schema = `
	CREATE TABLE IF NOT EXISTS mechanic_worker (id text PRIMARY KEY, expires timestamptz NOT NULL, jobs bigint[] NOT NULL);
	CREATE TABLE IF NOT EXISTS mechanic_ledger (repo text PRIMARY KEY, book jsonb NOT NULL)`

func (q *Queue) migrate(ctx context.Context) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(q.pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, q.pool, func(tx pgx.Tx) error {
		// Machines that start together take turns.
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock(hashtext('mechanic'))"); err != nil {
			return err
		}
		if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, schema)
		return err
	})
}

// Add queues an order, unless the same one is waiting, running or lately done.
func (q *Queue) Add(ctx context.Context, order Order) error {
	_, err := q.client.Insert(ctx, order, &river.InsertOpts{Queue: string(order.Finding.Kind), UniqueOpts: river.UniqueOpts{ByArgs: true}})
	if err != nil {
		return fmt.Errorf("queue %s: %w", order.Name, err)
	}
	return nil
}

// Start begins taking orders.
func (q *Queue) Start(ctx context.Context) error {
	if err := q.renew(ctx); err != nil {
		return fmt.Errorf("join the queue: %w", err)
	}
	ctx, q.quit = context.WithCancel(context.WithoutCancel(ctx))
	q.renewing.Go(func() { q.keepRenewing(ctx) })
	return q.client.Start(ctx)
}

func (q *Queue) work(ctx context.Context, job *river.Job[Order], handle Handler) error {
	if expires := job.Args.Expires; !expires.IsZero() && time.Now().After(expires) {
		return nil
	}
	q.setRunning(job.ID, true)
	defer q.setRunning(job.ID, false)
	again, err := handle(ctx, job.Args)
	switch {
	case ctx.Err() != nil: // this machine is stopping, so the attempt does not count
		return river.JobSnooze(0)
	case err == nil && !again.IsZero():
		return river.JobSnooze(max(time.Until(again), time.Second))
	case err != nil:
		q.log.Error("an order failed, and will be tried again", "order", job.Args.Name, "error", err)
	}
	return err
}

// stopTimeout is how long stopping may wait for a database that may be down.
const stopTimeout = 10 * time.Second

// Stop returns the running orders to the queue.
func (q *Queue) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	if err := q.client.StopAndCancel(ctx); err != nil && !errors.Is(err, context.Canceled) {
		q.log.Warn("the queue did not stop cleanly", "error", err)
	}
}

// Close leaves the queue, which frees this machine's claims at once.
func (q *Queue) Close() {
	q.quit()
	q.renewing.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	_, _ = q.pool.Exec(ctx, "DELETE FROM mechanic_worker WHERE id = $1", q.id) // or else its lease runs out
	q.pool.Close()
}

// River cannot tell a long job from a dead machine's, and waits hours to be safe.
// So each machine keeps a lease that lists the jobs it is running, and a running job
// that no lease lists is given back. That also covers one whose completion was
// lost while the database was down.

func (q *Queue) setRunning(job int64, running bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if running {
		q.running[job] = true
	} else {
		delete(q.running, job)
	}
}

func (q *Queue) keepRenewing(ctx context.Context) {
	const renewalsPerLease = 5
	var failing bool
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(q.lease / renewalsPerLease):
		}
		err := q.renew(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			q.log.Warn("the queue cannot be reached", "error", err)
		}
		failing = err != nil
	}
}

// graceOver is true once the database has been up for a whole lease, so every machine could have renewed.
const graceOver = `pg_postmaster_start_time() < now() - $1::interval`

// renew extends this machine's lease, and frees the jobs of machines whose leases have run out.
func (q *Queue) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, q.lease)
	defer cancel()
	q.mu.Lock()
	jobs := slices.AppendSeq([]int64{}, maps.Keys(q.running))
	q.mu.Unlock()
	_, err := q.pool.Exec(ctx, `
		INSERT INTO mechanic_worker VALUES ($2, now() + $1::interval, $3)
		ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, jobs = excluded.jobs`, q.lease, q.id, jobs)
	if err == nil {
		_, err = q.pool.Exec(ctx, `DELETE FROM mechanic_worker WHERE expires < now() AND `+graceOver, q.lease)
	}
	if err != nil {
		return err
	}
	rescued, err := q.pool.Exec(ctx, `
		UPDATE river_job SET state = 'available', scheduled_at = now()
		WHERE kind = $2 AND state = 'running' AND attempted_at < now() - $1::interval AND `+graceOver+`
			AND NOT EXISTS (SELECT FROM mechanic_worker WHERE river_job.id = ANY (jobs))`, q.lease, Order{}.Kind())
	if n := rescued.RowsAffected(); n > 0 {
		q.log.Warn("took back work from a machine that has gone", "orders", n)
	}
	return err
}
