package queue

import (
	"context"
	"maps"
	"slices"
	"time"
)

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
