package issue

import (
	"context"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/model/lookup"
	"mechanic/internal/model/prompt"
	"mechanic/internal/ops/github"
	"mechanic/internal/text/clip"
)

// failure is a red check, with the part of its output that explains it.
type failure struct {
	name, output string
	// places are where in the project the output points.
	places []lookup.Mention
}

// diagnose reads the output of the checks that mechanic's change may have broken. If there are none, idle says why.
func (w *work) diagnose(ctx context.Context, hub *hub, now reading, asked bool) (failures []failure, idle string, err error) {
	const mostRead, longest = 10, 1500
	if !now.ownTip && !asked {
		return nil, "its failed checks are on a person's commit", nil
	}
	old, _, err := hub.FailedChecks(ctx, now.fork)
	if err != nil {
		return nil, "", err
	}
	fresh := slices.DeleteFunc(slices.Clone(now.failed), func(c github.FailedCheck) bool {
		return slices.ContainsFunc(old, func(other github.FailedCheck) bool { return other.Name == c.Name })
	})
	if len(fresh) == 0 {
		return nil, "its failed checks fail on " + now.pull.Base + " too", nil
	}
	for _, c := range fresh[:min(len(fresh), mostRead)] {
		errs, output, err := hub.Diagnose(ctx, c)
		if err != nil {
			return nil, "", err
		}
		output = clip.Chars(w.Masker.Mask(strings.Join(errs, "\n")), longest) + "\n" + diagnostic.Excerpt(w.Masker.Mask(output), longest)
		failures = append(failures, failure{name: c.Name, output: strings.TrimSpace(output)})
	}
	return failures, "", nil
}

// explained keeps the first few failures that name a cause: a line of the project, or a file that the
// pull request changes. A lost runner, a missing secret or a coverage figure is nothing for a model to guess at.
func (c code) explained(failures []failure) (kept []failure) {
	const most = 3
	for _, f := range failures {
		if f.places = c.project.InOutput(f.output); f.places == nil {
			for _, changed := range c.changed {
				if strings.Contains(f.output, changed.Path) {
					f.places = append(f.places, lookup.Mention{Excerpt: prompt.Excerpt{Path: changed.Path}})
				}
			}
		}
		// Each job of a matrix fails in the same place.
		repeats := slices.ContainsFunc(kept, func(other failure) bool { return slices.Equal(other.places, f.places) })
		if f.places != nil && !repeats && len(kept) < most {
			kept = append(kept, f)
		}
	}
	return kept
}
