package gate

import (
	"context"
	"errors"
	"slices"

	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// Format returns some changes as the project's formatter would lay them out. Lines that they do not touch stay as
// they are. A file that cannot be formatted is left for the lint gate to judge. It holds the copy, so the caller must not.
func (c Copy) Format(ctx context.Context, files []diff.File) []diff.File {
	files = slices.Clone(files)
	if len(files) == 0 || !c.g.Confined() { // a formatter's settings may be code, and the change may have added some
		return files
	}
	release, err := c.Hold(ctx)
	if err != nil {
		return files
	}
	defer release()
	for i, f := range files {
		files[i].After = c.g.formatChange(ctx, f)
	}
	return files
}

// formatChange formats the file with and without the change, and carries only the difference between those over.
func (g *Gates) formatChange(ctx context.Context, f diff.File) []byte {
	after := g.format(ctx, f.Path, f.After)
	if f.Before == nil || diff.Same(after, f.After) {
		return after
	}
	before := g.format(ctx, f.Path, f.Before)
	merged, ok := diff.Merge(before, f.Before, after)
	if !ok || !follows(f.Before, before) {
		return f.After
	}
	return merged
}

// follows reports whether a file is mostly as its formatter would have it. A project may keep one for its docs alone.
func follows(content, formatted []byte) bool {
	lines, changed := diff.Shown(content), 0
	for _, span := range diff.Lines(lines, diff.Shown(formatted)) {
		changed += span.End - span.Start
	}
	return changed <= max(2, len(lines)/20)
}

// format returns content as the first installed formatter rewrites it, were it in a file of that name.
func (g *Gates) format(ctx context.Context, name string, content []byte) []byte {
	dir := tree.Dir(g.Tree.Root())
	now, err := dir.Read(name)
	if err != nil || content == nil || dir.Swap(diff.File{Path: name, Before: now, After: content}) != nil {
		return content
	}
	commands := []toolchain.Command{{Line: g.cfg.Gates.Format}}
	if g.cfg.Gates.Format == "" {
		commands = toolchain.In(string(dir)).Formatters(name)
	}
	for _, c := range commands {
		// Any other error may only mean that a linter found more than layout.
		if _, err := g.Run(ctx, shell.Command{Line: c.Line, Dir: c.Dir}); !errors.Is(err, shell.ErrNotFound) {
			break
		}
	}
	if formatted, _ := dir.Read(name); len(formatted) > 0 {
		return formatted
	}
	return content
}
