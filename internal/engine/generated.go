package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/text/diff"
)

const asideIn = "what its generated files held is in "

// beginProducing hands the generated files over to the producers.
func (x editing) beginProducing(ctx context.Context, files []diff.File) error {
	if err := x.stillOurs(ctx, files); err != nil {
		return err
	}
	claimed, err := x.writtenByChecks(ctx, files)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	return x.e.Live.BeginProducing(&x.task, claimed)
}

// writtenByChecks lists the generated files that the checks before the producers have written.
func (x editing) writtenByChecks(ctx context.Context, files []diff.File) ([]string, error) {
	paths, aside, err := x.e.Live.WrittenBy(func() {
		for _, c := range x.Checks {
			if !c.Produces && ctx.Err() == nil && x.e.Live.Undisturbed(ctx) == nil {
				c.Name += " again, to see if it writes " + strings.Join(x.Generated, ", ")
				x.runCheck(ctx, c, check.Target{Dir: x.e.Live.Dir, Files: files})
			}
		}
	})
	if aside != "" {
		x.event("a generated file changed during the checks; that version is in " + aside)
	}
	return paths, err
}

// rollBack is Run.rollBack, with whatever the checks wrote to the generated files.
func (x editing) rollBack() error {
	// If they cannot be told from saves, they stay. The edit goes either way.
	if paths, err := x.writtenByChecks(x.ctx, nil); err == nil {
		_ = x.e.Live.Claim(paths)
	}
	return x.Run.rollBack()
}

// stillOurs makes sure that the checks judged the edit, and not another branch or something saved over it.
func (x editing) stillOurs(ctx context.Context, files []diff.File) error {
	if err := x.e.Live.Undisturbed(ctx); err != nil {
		return err
	}
	return inPlace(x.e.Live.Dir, files)
}

// produced returns what the step did to the generated files, given as they were at its write.
func (x editing) produced(atWrite []diff.File) (generated []diff.File, err error) {
	if len(atWrite) > 0 {
		if generated, err = x.e.Live.Generated(); err != nil {
			return nil, err
		}
	}
	for i := range generated {
		f := &generated[i]
		if f.After, err = x.dir().Read(f.Path); err != nil {
			return nil, fmt.Errorf("read %s: %w", f.Path, err)
		}
		// What was there already when the producer wrote the same came from verify, not from a person.
		if !f.Changed() {
			f.Before = atWrite[diff.Index(atWrite, f.Path)].Before
		}
	}
	regenerated, err := x.Load(x.enter(x.Name).Regenerated)
	return append(regenerated, generated...), err
}

// paths lists the files that the step may write.
func (s Edit) paths() []string { return slices.Concat(s.Rules.Editable, s.Generated) }
