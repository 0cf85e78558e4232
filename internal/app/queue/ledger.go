package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"mechanic/internal/job/issue"
)

// Take implements issue.Ledger. The claim of a machine whose lease has run out is void.
func (q *Queue) Take(ctx context.Context, repo string, c issue.Claim) error {
	return q.update(ctx, repo, func(tx pgx.Tx, book issue.Book, now time.Time) error {
		line, alive := book[c.Issue], false
		if err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM mechanic_worker WHERE id = $1)", line.Owner).Scan(&alive); err != nil {
			return err
		}
		if line.Owner != "" && !alive {
			line.Owner = q.id
			book[c.Issue] = line
		}
		return book.Take(q.id, now, c)
	})
}

// Release implements issue.Ledger.
func (q *Queue) Release(ctx context.Context, repo string, r issue.Report) error {
	return q.update(ctx, repo, func(_ pgx.Tx, book issue.Book, now time.Time) error {
		book.Release(q.id, now, r)
		return nil
	})
}

// Outcomes implements issue.Ledger.
func (q *Queue) Outcomes(ctx context.Context, repo string) (map[int]issue.Outcome, error) {
	var book issue.Book
	err := q.pool.QueryRow(ctx, "SELECT book FROM mechanic_ledger WHERE repo = $1", repo).Scan(&book)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, fmt.Errorf("the shared ledger: %w", err)
	}
	return book.Outcomes(), nil
}

// update changes a repository's book under its row lock, by the database's clock.
// It waits out a restart of the database, so that running work goes on afterwards.
func (q *Queue) update(ctx context.Context, repo string, change func(pgx.Tx, issue.Book, time.Time) error) error {
	const retryFor, pause = time.Minute, 250 * time.Millisecond
	for deadline := time.Now().Add(retryFor); ; time.Sleep(pause) {
		err := pgx.BeginFunc(ctx, q.pool, func(tx pgx.Tx) error {
			var book issue.Book
			var now time.Time
			err := tx.QueryRow(ctx, `
				INSERT INTO mechanic_ledger VALUES ($1, '{}') ON CONFLICT (repo) DO UPDATE SET repo = excluded.repo
				RETURNING book, now()`, repo).Scan(&book, &now)
			if err == nil {
				err = change(tx, book, now)
			}
			if err == nil {
				_, err = tx.Exec(ctx, "UPDATE mechanic_ledger SET book = $2 WHERE repo = $1", repo, book)
			}
			return err
		})
		if _, refused := errors.AsType[*issue.Refusal](err); err == nil || refused {
			return err
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return fmt.Errorf("the shared ledger: %w", err)
		}
	}
}
