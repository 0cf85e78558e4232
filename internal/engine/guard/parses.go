package guard

import (
	"context"
	"errors"
	"fmt"

	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// keepsParsing refuses a file that does not parse, and one that can no longer be checked.
// Otherwise a model could "fix" a broken script by adding Flow types to it.
func (g *Guard) keepsParsing(ctx context.Context, f diff.File) error {
	problem, noVerdict := g.parse(ctx, f.Path, f.After)
	if problem != nil {
		return fmt.Errorf("would not parse: line %d: %s", problem.Line, problem.Message)
	}
	if noVerdict == nil || f.Before == nil {
		return nil
	}
	if was, err := g.parse(ctx, f.Path, f.Before); err == nil && (was == nil || !was.Partial()) {
		return fmt.Errorf("could no longer be checked (%w); keep to the language that it is in", noVerdict)
	}
	return nil
}

// Parses is the check that Check has already made of changes that it allowed. It is skipped
// if any source file among them has no verdict, and absent if none is a source file.
func (g *Guard) Parses(changes []diff.File) (checks []task.Check) {
	const name = "parses"
	for _, f := range changes {
		switch _, err := g.parse(context.Background(), f.Path, f.After); {
		case errors.Is(err, syntax.ErrNotSource):
		case err != nil:
			return []task.Check{{Name: name, Status: task.Skip, Summary: f.Path + ": " + err.Error()}}
		default:
			checks = []task.Check{{Name: name, Status: task.Pass}}
		}
	}
	return checks
}
