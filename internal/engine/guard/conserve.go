package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/diff"
)

func (g *Guard) conserves(ctx context.Context, f diff.File) error {
	before, after := syntax.SurfaceOf(f.Path, f.Before), syntax.SurfaceOf(f.Path, f.After)
	for _, name := range before.Exports {
		if _, kept := slices.BinarySearch(after.Exports, name); !kept {
			return fmt.Errorf("would lose its export %q", name)
		}
	}
	needs := after.Imports
	if path.Base(f.Path) == "package.json" {
		needs = dependencies(f.After)
	}
	for _, name := range needs {
		// The old text may not parse, so its own list of imports may be short.
		_, had := slices.BinarySearch(before.Imports, name)
		had = had || bytes.Contains(f.Before, []byte(`"`+name+`"`)) || bytes.Contains(f.Before, []byte(`'`+name+`'`))
		if !had && !g.available(ctx, f.Path, name) {
			return fmt.Errorf("would gain a new dependency, %q", name)
		}
	}
	if after.EmptyCatches > before.EmptyCatches {
		return errors.New("would gain an empty catch, which hides the error and does not fix it")
	}
	return nil
}
