package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/lang"
	"mechanic/internal/lang/module"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/files"
)

// conserves refuses an edit that drops an export, needs a new package or swallows an error.
func (g *Guard) conserves(ctx context.Context, f diff.File) error {
	before, after := lang.Summarize(f.Path, f.Before), lang.Summarize(f.Path, f.After)
	for _, name := range before.Exports {
		if _, kept := slices.BinarySearch(after.Exports, name); !kept {
			return fmt.Errorf("would lose its export %q", name)
		}
	}
	for _, name := range after.Imports {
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

// available reports whether a file can import name with nothing new installed.
func (g *Guard) available(ctx context.Context, file, name string) bool {
	sources := func() []string {
		all, _ := files.Set{Root: g.root}.List(ctx)
		return all
	}
	return lang.Of(file).CanImport(module.Project{Root: g.root, Exists: g.exists, Sources: sources}, file, name)
}
