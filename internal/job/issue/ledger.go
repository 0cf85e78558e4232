package issue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"mechanic/internal/store"
)

// Ledger holds what all the machines that work on a repository must agree on. Each method is atomic. An
// implementation supplies its owner's name and the storage, and can leave the rules to a Book.
type Ledger interface {
	// Take claims an issue for an hour, or renews this owner's claim. It refuses with a *Refusal.
	Take(ctx context.Context, repo string, c Claim) error
	// Release ends this owner's claim, and records what came of it.
	Release(ctx context.Context, repo string, r Report) error
	// Outcomes returns what last came of each issue.
	Outcomes(ctx context.Context, repo string) (map[int]Outcome, error)
}

// Claim asks for the sole right to work on an issue, and a place in the daily limit.
type Claim struct {
	Issue int
	// PerDay is the most issues in 24 hours. It is negative for no limit.
	PerDay int
	// Unless, if set, is the work about to be done, which is refused if it has been done already.
	Unless *Outcome
	// Exempt work, such as a revision, takes no place in the daily limit.
	Exempt bool
}

// Report is how the work on an issue ended.
type Report struct {
	Issue int
	// Spent keeps the issue's place in the daily limit.
	Spent bool
	// Outcome is nil if the work was only put off.
	Outcome *Outcome
}

// Outcome is the last thing that was done about an issue.
type Outcome struct {
	Version string `json:"version,omitempty"` // of the issue's text and labels
	Command int64  `json:"command,omitempty"` // the newest comment that has had its answer
	Pull    int    `json:"pull,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Events are those on Pull that have been dealt with, the newest last.
	Events []string `json:"events,omitempty"`
}

// unheard returns those of some events that have not been dealt with.
func (o Outcome) unheard(events []string) []string {
	return slices.DeleteFunc(slices.Clone(events), func(event string) bool { return slices.Contains(o.Events, event) })
}

const dealtWith = "it has been dealt with, and has not changed since"

// covers reports whether the work has been done already. A newer command or event is new work.
func (o Outcome) covers(work Outcome) bool {
	if work.Command != 0 || len(work.Events) > 0 {
		return work.Command <= o.Command && len(o.unheard(work.Events)) == 0
	}
	return o.Pull != 0 || o.Version == work.Version
}

// Refusal says why a claim was not given.
type Refusal struct {
	Reason string
	// Until is when it is worth asking again. It is zero for work that has been done.
	Until time.Time
	// Limit means that the daily limit is reached.
	Limit bool
}

func (r *Refusal) Error() string { return r.Reason }

const (
	claimLife  = time.Hour
	day        = 24 * time.Hour
	retryDelay = 5 * time.Minute
	mostIssues = 1000 // in a book
	mostEvents = 100  // of an issue
)

// Book is one repository's ledger as a value that encodes as JSON. Make one with Book{}.
type Book map[int]bookEntry

type bookEntry struct {
	Owner string `json:"owner,omitempty"`
	// Taken is when Owner last renewed the claim. It counts against the daily limit even after the claim
	// expires, since an owner that was killed may have opened its pull request.
	Taken    time.Time `json:"taken,omitzero"`
	Exempt   bool      `json:"exempt,omitempty"` // Taken does not count
	Spent    time.Time `json:"spent,omitzero"`
	Released time.Time `json:"released,omitzero"`
	Outcome  Outcome   `json:"outcome,omitzero"`
}

func (l bookEntry) heldByOther(owner string, now time.Time) bool {
	return l.Owner != owner && now.Before(l.Taken.Add(claimLife))
}

// countsUntil is when the entry stops counting against the daily limit.
func (l bookEntry) countsUntil() time.Time {
	if l.Exempt {
		return l.Spent.Add(day)
	}
	return slices.MaxFunc([]time.Time{l.Taken, l.Spent}, time.Time.Compare).Add(day)
}

// Take is Ledger.Take, by an owner at a moment.
func (b Book) Take(owner string, now time.Time, c Claim) error {
	l := b[c.Issue]
	var counted []time.Time
	for _, other := range b {
		if now.Before(other.countsUntil()) {
			counted = append(counted, other.countsUntil())
		}
	}
	switch {
	case l.heldByOther(owner, now):
		return &Refusal{Reason: "another machine is working on it", Until: now.Add(retryDelay)}
	case c.Unless != nil && l.Outcome.covers(*c.Unless):
		return &Refusal{Reason: dealtWith}
	case c.PerDay >= 0 && len(counted) >= c.PerDay && !now.Before(l.countsUntil()):
		// Another issue may be released without counting, so wait an hour at most.
		until := slices.MinFunc(append(counted, now.Add(claimLife)), time.Time.Compare)
		return &Refusal{Reason: fmt.Sprintf("the daily limit is reached (issues.maxPerDay is %d)", c.PerDay), Until: until, Limit: true}
	}
	l.Owner, l.Taken, l.Exempt = owner, now, c.Exempt
	b[c.Issue] = l
	return nil
}

// Release is Ledger.Release, by an owner at a moment.
func (b Book) Release(owner string, now time.Time, r Report) {
	l := b[r.Issue]
	if l.heldByOther(owner, now) {
		return
	}
	l.Owner, l.Taken, l.Released = "", time.Time{}, now
	if r.Spent {
		l.Spent = now
	}
	if o := r.Outcome; o != nil {
		events := slices.Concat(l.Outcome.Events, l.Outcome.unheard(o.Events))
		l.Outcome = Outcome{o.Version, max(o.Command, l.Outcome.Command), max(o.Pull, l.Outcome.Pull), o.Reason, events[max(0, len(events)-mostEvents):]}
	}
	b[r.Issue] = l
	oldest := slices.SortedFunc(maps.Keys(b), func(x, y int) int { return b[x].Released.Compare(b[y].Released) })
	for _, number := range oldest {
		if len(b) > mostIssues && !now.Before(b[number].countsUntil()) && !now.Before(b[number].Taken.Add(claimLife)) {
			delete(b, number)
		}
	}
}

// Outcomes is Ledger.Outcomes.
func (b Book) Outcomes() map[int]Outcome {
	outcomes := map[int]Outcome{}
	for number, l := range b {
		outcomes[number] = l.Outcome
	}
	return outcomes
}

// localLedger is kept in one project's store. That has one writer at a time, so any claim in
// it belongs to this process or to a dead one, and may be taken over.
type localLedger struct {
	mu    sync.Mutex
	store *store.Store
}

const thisMachine = "local"

func bookKey(repo string) string { return "issue/ledger/" + repo }

func (l *localLedger) update(repo string, change func(Book) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	book, err := store.Recall[Book](l.store, bookKey(repo))
	if err != nil {
		return err
	} else if book == nil {
		book = Book{}
	}
	if err := change(book); err != nil {
		return err
	}
	return store.Remember(l.store, bookKey(repo), book)
}

func (l *localLedger) Take(_ context.Context, repo string, c Claim) error {
	return l.update(repo, func(b Book) error { return b.Take(thisMachine, time.Now(), c) })
}

func (l *localLedger) Release(_ context.Context, repo string, r Report) error {
	return l.update(repo, func(b Book) error {
		b.Release(thisMachine, time.Now(), r)
		return nil
	})
}

func (l *localLedger) Outcomes(_ context.Context, repo string) (map[int]Outcome, error) {
	book, err := store.Recall[Book](l.store, bookKey(repo))
	return book.Outcomes(), err
}
