package issue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/ops/github"
	"mechanic/internal/tree/gitcopy"
)

// round is one revision of a pull request: what it answers, and what that takes.
type round struct {
	// Number counts from 1. It is 0 if there is nothing to do, and Idle may then say why.
	Number int      `json:"number,omitempty"`
	Idle   string   `json:"idle,omitempty"`
	Events []string `json:"events,omitempty"`
	// By are the maintainers who asked, and Request is their words and the checks', for the model.
	By      []string `json:"by,omitempty"`
	Request string   `json:"request,omitempty"`
	// Partial means that some of their words, or a file that they commented on, did not fit in the prompt.
	Partial bool `json:"partial,omitempty"`
	// Merge, if set, brings in the base's commit Incoming. Obstacle says why a conflict is left to a person.
	Merge    *gitcopy.Merge `json:"merge,omitempty"`
	Incoming string         `json:"incoming,omitempty"`
	Obstacle string         `json:"obstacle,omitempty"`
	// Refusal says why the round gets only a reply.
	Refusal string `json:"refusal,omitempty"`
}

// subject names a round in its commit and in its reply. Any machine can
// therefore tell from GitHub alone what was answered, and how far a round got.
func (r round) subject() string {
	return fmt.Sprintf("round %d: %s", r.Number, strings.Join(r.Events, " "))
}

func parseRound(subject string) (r round, ok bool) {
	heading, events, _ := strings.Cut(subject, ": ")
	number, err := strconv.Atoi(strings.TrimPrefix(heading, "round "))
	return round{Number: number, Events: strings.Fields(events)}, err == nil && number > 0
}

const trailer = "Mechanic: "

// signed ends a commit's message with the line by which mechanic knows its own.
func signed(message, subject string) string {
	return strings.TrimSpace(message) + "\n\n" + trailer + subject
}

// commitSubject is what a commit of mechanic's is about, and is empty for any other.
func commitSubject(c gitcopy.Logged) string {
	subject, ok := strings.CutPrefix(c.LastLine(), trailer)
	if !ok {
		return ""
	}
	return subject
}

// history is the rounds that a pull request has had.
type history struct {
	rounds   int
	answered []string
	// revised is the reply to the last round that made a commit.
	revised int64
	// unsaid is the last round, if it has the commit unsaidAt and no reply.
	unsaid   round
	unsaidAt string
	// ownTip means that the branch's newest commit is mechanic's.
	ownTip bool
}

func (h *hub) historyOf(ctx context.Context, pull github.Pull, commits []gitcopy.Logged) (past history, err error) {
	replies, err := h.repliesOn(ctx, pull)
	subjects := slices.Collect(maps.Keys(replies))
	for _, c := range commits {
		subject := commitSubject(c)
		past.ownTip = subject != ""
		if r, ok := parseRound(subject); ok {
			subjects, past.revised = append(subjects, subject), max(past.revised, replies[subject])
			past.unsaid, past.unsaidAt = r, c.Commit
		}
	}
	for _, subject := range subjects {
		r, _ := parseRound(subject)
		past.rounds, past.answered = max(past.rounds, r.Number), append(past.answered, r.Events...)
	}
	if _, said := replies[past.unsaid.subject()]; said || past.unsaid.Number < past.rounds {
		past.unsaid = round{}
	}
	return past, err
}

// repliesOn returns the ID of each round's reply, by its subject. A stranger's imitation does not count.
func (h *hub) repliesOn(ctx context.Context, pull github.Pull) (map[string]int64, error) {
	comments, err := h.Comments(ctx, pull.Number)
	if err != nil && !github.IsGone(err) {
		return nil, err
	}
	replies := map[string]int64{}
	for _, c := range comments {
		if _, ok := parseRound(c.Subject()); !ok {
			continue
		}
		trusted := c.Author == pull.Author
		if !trusted {
			if trusted, err = h.MayWrite(ctx, c.Author); err != nil {
				return nil, err
			}
		}
		if trusted {
			replies[c.Subject()] = c.ID
		}
	}
	return replies, nil
}
