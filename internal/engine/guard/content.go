package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/module"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
	"mechanic/internal/tree/files"
)

func (g *Guard) content(ctx context.Context, rules Rules, f diff.File, trusted bool) error {
	if len(bytes.TrimSpace(f.After)) == 0 {
		return errors.New("would be empty")
	}
	if len(f.After) > syntax.MaxSize {
		return errors.New("would be over the limit of 5 MB")
	}
	if err := g.keepsParsing(ctx, f); err != nil {
		return err
	}
	if trusted {
		return nil
	}
	if len(f.After)*5 < len(f.Before) {
		return errors.New("would lose over 80% of its content")
	}
	if line := placeholder(f); line != "" {
		return fmt.Errorf("would have a placeholder in place of code: %q; write the code out", clip.Words(line, 100))
	}
	if rules.Conservative {
		return g.conserves(ctx, f)
	}
	return nil
}

var (
	comment = lazy.Regexp(`(?:^|\s|\{)(?://|/\*|#\s|<!--).*|^\s*(?:\.\.\.|…)\s*$`)
	// elision matches a comment that always stands for omitted code.
	elision = lazy.Regexp(`(?i)^\W*(\.\.\.|…)\W*$|(\.\.\.|…)\W*(existing|rest|other|remaining|previous)|` +
		`\b(rest of (the )?(code|file|function|class|method|implementation)|(existing|your) code( goes)?( here)?\W*$)`)
	// reference matches a comment that is a placeholder only where code was removed.
	reference = lazy.Regexp(`(?i)\b(as (before|above|is|they were)|unchanged|the same|same as|omitted|truncated|existing|remaining|rest of|other \w+s|todo|implementation)\b|\.\.\.`)
)

// placeholder returns a new comment that stands in for code, or "".
func placeholder(f diff.File) string {
	for _, h := range f.Hunks() {
		removed, added := h.Lines()
		old, shrinks := strings.Join(removed, ""), codeSize(added)*2 < codeSize(removed)
		for _, line := range added {
			text := strings.TrimSpace(comment().FindString(line))
			if (elision().MatchString(text) || shrinks && reference().MatchString(text)) && !strings.Contains(old, text) {
				return text
			}
		}
	}
	return ""
}

func codeSize(lines []string) (size int) {
	for _, line := range lines {
		size += len(strings.TrimSpace(comment().ReplaceAllString(line, "")))
	}
	return size
}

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
		if !had && !g.available(ctx, f, name) {
			return fmt.Errorf("would gain a new dependency, %q", name)
		}
	}
	if after.EmptyCatches > before.EmptyCatches {
		return errors.New("would gain an empty catch, which hides the error and does not fix it")
	}
	return nil
}

// available reports whether a file can import name with nothing new installed.
func (g *Guard) available(ctx context.Context, f diff.File, name string) bool {
	sources := func() []string {
		all, _ := files.Set{Root: g.root}.List(ctx)
		return all
	}
	return lang.Detect(f.Path, f.After).CanImport(module.Project{Root: g.root, Exists: g.exists, Sources: sources}, f.Path, name)
}
