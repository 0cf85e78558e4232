package improve

import (
	"context"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/task"
)

// review decides about a suggestion. Reviewers see only what passed every gate. They can
// stop an intended difference, or what could not be run, but only a person can approve it.
func (c child) review(ctx context.Context, e *engine.Run, a task.Attempt) (decision engine.Decision, err error) {
	defer func() { decision.Score = score(a, decision) }()
	if doubt := unclearIn(a.Checks); doubt != nil {
		return engine.Decision{Verdict: task.Quarantine, Reason: doubt.Name + ": " + doubt.Summary}, nil
	}
	files, err := e.Load(a.Changes)
	if err != nil || len(files) == 0 {
		return engine.Decision{Verdict: task.Reject, Reason: "the model now suggests no change"}, err
	}
	if len(c.reviewers) < 2 {
		return engine.Decision{Reason: "it passed the gates; with fewer than two reviewers configured, a person reviews"}, nil
	}
	decision, err = c.askReviewers(ctx, e, c.question(c.suggestion, files, a.Option))
	if why := needsPerson(a.Option); decision.Verdict == task.Approve && why != "" {
		decision.Verdict, decision.Reason = "", decision.Reason+", but a person decides: "+why
	}
	return decision, err
}

// needsPerson says why reviewers alone cannot approve an edit that passed its gates, or returns "".
func needsPerson(edit task.Option) string {
	var reasons []string
	for _, c := range edit.Checks {
		if c.Name == task.Equivalence && c.Status != task.Pass {
			reasons = append(reasons, c.Summary)
		}
	}
	if edit.Flag != "" {
		reasons = append(reasons, edit.Flag)
	}
	return strings.Join(reasons, "; ")
}

// score ranks what a person has to decide: by whether every gate could judge it,
// then by its reviewers' approval and confidence, and then the shortest first.
func score(a task.Attempt, decision engine.Decision) float64 {
	if decision.Verdict == task.Approve || decision.Verdict == task.Reject {
		return 0
	}
	total := 0.1 / float64(1+strings.Count(a.Diff, "\n+")+strings.Count(a.Diff, "\n-"))
	if unclearIn(a.Checks) == nil {
		total++
	}
	for _, review := range decision.Reviews {
		if review.Verdict == task.Approve {
			total += 2 + review.Confidence
		}
	}
	return total
}
