package improve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/diff"
)

// limitsOf is what any edit for a suggestion must pass: the guard's rules, and keeping to its function.
func (j *Job) limitsOf(s suggestion, base string) engine.Edit {
	return engine.Edit{
		Name: stepSuggest, Branch: j.Gates.Copy(base, base), Rules: guard.Rules{Editable: []string{s.File}, Conservative: true},
		Vet: func(files []diff.File) error {
			if len(files) == 0 {
				return nil
			}
			return keepsToItself(s, files[0])
		},
	}
}

// form is the first gate. It returns the edit even when it refuses it, for the record.
func (g gating) form(ctx context.Context, s suggestion) (diff.File, error) {
	content, err := g.dir().Read(s.File)
	if err != nil {
		return diff.File{}, err
	}
	file, err := g.editOf(s, content)
	switch {
	case err != nil:
		return file, err
	case s.Pass != "" && !slices.Contains(g.Config.Improve.Passes, s.Pass):
		return file, fmt.Errorf("%q is not among improve.passes", s.Pass)
	}
	return file, g.engine.Vet(ctx, g.limitsOf(s, g.base), []diff.File{file}, false)
}

// silencers would get a change past the later gates without its being right.
var silencers = []string{"@ts-ignore", "@ts-nocheck", "@ts-expect-error", "eslint-disable", "biome-ignore", "oxlint-disable", "as any"}

// keepsToItself holds an edit to the one function that the gates and the commit will name. Around it, it may only add.
func keepsToItself(s suggestion, file diff.File) error {
	for _, word := range silencers {
		if bytes.Count(file.After, []byte(word)) > bytes.Count(file.Before, []byte(word)) {
			return fmt.Errorf("it adds %q, which silences a gate", word)
		}
	}
	before, _ := outline.Of(file.Path, file.Before)
	after, err := outline.Of(file.Path, file.After)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(before, func(f outline.Function) bool { return f.Name == s.Function })
	k := slices.IndexFunc(after, func(f outline.Function) bool { return f.Name == s.Function })
	if i < 0 || k < 0 {
		return fmt.Errorf("it removes or renames %s", s.Function)
	}
	own := before[i]
	for _, other := range before {
		if apart := other.End <= own.Start || own.End <= other.Start; apart && !bytes.Contains(file.After, file.Before[other.Start:other.End]) {
			return fmt.Errorf("it changes %s too", other.Name)
		}
	}
	kept := linesAround(file.Path, file.After, after[k].Span)
	for _, line := range linesAround(file.Path, file.Before, own.Span) {
		at := slices.Index(kept, line)
		if at < 0 {
			return fmt.Errorf("it changes code outside %s, where it may only add lines", s.Function)
		}
		kept = kept[at+1:]
	}
	if slices.Equal(code(file.Path, own.In(file.Before)), code(file.Path, after[k].In(file.After))) {
		return errors.New("it changes no code in " + s.Function)
	}
	return nil
}

// linesAround lists the lines of code that hold no part of a function. Equivalence
// would miss a change to one that only other code reads.
func linesAround(path string, src []byte, function outline.Span) (lines []string) {
	dialect, _ := outline.Dialect(path)
	var line []string
	shared := false
	for tokens := lex.Code(src, dialect); len(tokens) > 0; {
		line = append(line, tokens[0].In(src))
		shared = shared || function.Start <= tokens[0].Start && tokens[0].Start < function.End
		if tokens = tokens[1:]; len(tokens) == 0 || tokens[0].First {
			if !shared {
				lines = append(lines, strings.Join(line, " "))
			}
			line, shared = nil, false
		}
	}
	return lines
}

func code(path, text string) (tokens []string) {
	dialect, _ := outline.Dialect(path)
	src := []byte(text)
	for _, token := range lex.Code(src, dialect) {
		tokens = append(tokens, token.In(src))
	}
	return tokens
}
