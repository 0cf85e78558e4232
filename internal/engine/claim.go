package engine

import "context"

// Claimed is a step that needs a claim on something which other machines share, such as an issue.
type Claimed struct {
	// Claim takes the claim and keeps it until ctx ends, which it does after Then.
	// If the claim is refused, it returns the step to take instead.
	Claim func(ctx context.Context) Step
	Then  Step
}

func (s Claimed) take(ctx context.Context, r *Run) error {
	held, release := context.WithCancel(ctx)
	defer release()
	if instead := s.Claim(held); instead != nil {
		return instead.take(ctx, r)
	}
	return s.Then.take(ctx, r)
}
