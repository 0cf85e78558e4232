package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
)

// fault is a line that a fix changes, or a gap in which it inserts some. Blank lines do not count.
type fault struct {
	path  string
	lines []string // the whole file, before the fix
	// either holds the line, counted from 0, or the lines on each side of the gap. To show one is enough.
	either []int
}

// faultsOf applies a patch to copies of its files, and compares. A file that it creates has no faults.
func faultsOf(ctx context.Context, dir, patch string) (faults []fault, err error) {
	scratch, err := os.MkdirTemp("", "locate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	text, err := os.ReadFile(patch)
	if err != nil {
		return nil, err
	}
	var files []diff.File
	for line := range strings.Lines(string(text)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "--- a/"); ok && filepath.IsLocal(name) {
			before, err := os.ReadFile(filepath.Join(dir, name))
			copied := filepath.Join(scratch, name)
			if err := errors.Join(err, os.MkdirAll(filepath.Dir(copied), 0o755), os.WriteFile(copied, before, 0o644)); err != nil {
				return nil, err
			}
			files = append(files, diff.File{Path: name, Before: before})
		}
	}
	if result, err := shell.Run(ctx, shell.Command{Args: []string{"git", "apply"}, Dir: scratch, Stdin: strings.NewReader(string(text))}); err != nil {
		return nil, fmt.Errorf("apply %s: %w\n%s", patch, err, result.Output)
	}
	for _, f := range files {
		if f.After, err = os.ReadFile(filepath.Join(scratch, f.Path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		faults = append(faults, faultsIn(f)...)
	}
	if len(faults) == 0 {
		return nil, errors.New(patch + " changes no line of the project")
	}
	return faults, nil
}

func faultsIn(f diff.File) (faults []fault) {
	before, after := diff.Shown(f.Before), diff.Shown(f.After)
	hasText := func(line string) bool { return strings.TrimSpace(line) != "" }
	for _, span := range diff.Lines(before, after) {
		for line := span.Start; line < span.End; line++ {
			if hasText(before[line]) {
				faults = append(faults, fault{f.Path, before, []int{line}})
			}
		}
		if !slices.ContainsFunc(before[span.Start:span.End], hasText) && slices.ContainsFunc(after[span.ReplStart:span.ReplEnd], hasText) {
			above := span.Start - 1
			for above > 0 && !hasText(before[above]) {
				above--
			}
			below := span.End + max(slices.IndexFunc(before[span.End:], hasText), 0)
			faults = append(faults, fault{f.Path, before, []int{max(above, 0), below}})
		}
	}
	return faults
}

// missingFrom names the faults that are in none of the blocks.
func missingFrom(blocks [][]string, faults []fault) (missing []string) {
	for _, f := range faults {
		if !slices.ContainsFunc(blocks, f.isIn) {
			missing = append(missing, fmt.Sprintf("%s:%d", f.path, f.either[0]+1))
		}
	}
	return missing
}

// isIn reports whether a block is a run of the file's lines around the fault. A line that only reads the same is not enough.
func (f fault) isIn(block []string) bool {
	same := func(own, shown string) bool { return own == shown || strings.Contains(shown, "MASKED_") }
	for _, line := range f.either {
		for start := max(line-len(block)+1, 0); start <= line && start+len(block) <= len(f.lines); start++ {
			if slices.EqualFunc(f.lines[start:start+len(block)], block, same) {
				return true
			}
		}
	}
	return false
}
