package improve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// suggestion is what the model said about one function. Its text is masked: the
// edit is made again from Reply whenever it is needed.
type suggestion struct {
	ID       string `json:"id"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	Pass     string `json:"pass"`
	Reason   string `json:"reason"`
	Reply    string `json:"reply"`
}

func (j *Job) suggestionOf(at site, reply string) suggestion {
	a := readAnswer(reply)
	if passes := j.Config.Improve.Passes; len(passes) == 1 {
		a.Pass = cmp.Or(a.Pass, passes[0])
	}
	return suggestion{at.id, at.path, at.Line, at.Name, a.Pass, cmp.Or(clip.Line(a.Reason, 300), "the model gave no reason"), reply}
}

func (s suggestion) String() string { return s.Function + " in " + s.File }

// answer is a reply, whether it came as blocks or as JSON.
type answer struct {
	Pass, Reason       string
	Original, Improved string
	blocks             string
}

var passLine = lazy.Regexp(`(?i)\b(resilience|efficiency|dry)\b[\s*:-]*(?:reason[\s*:]*)?(.*)`)

func readAnswer(text string) answer {
	if head, _, found := strings.Cut(text, "<<<<<<<"); found {
		a := answer{blocks: text[len(head):]} // the reason may read like a file's name
		if match := passLine().FindStringSubmatch(head); match != nil {
			a.Pass, a.Reason = strings.ToLower(match[1]), match[2]
		} else {
			a.Reason, _, _ = strings.Cut(strings.TrimSpace(head), "\n")
		}
		return a
	}
	// Small models often answer in JSON whatever they are asked for.
	for a := range reply.Objects[answer](text) {
		if a.Original == "" {
			break
		}
		a.Pass = strings.ToLower(a.Pass)
		a.blocks = fmt.Sprintf("<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE\n", strings.TrimRight(a.Original, "\r\n"), strings.TrimRight(a.Improved, "\r\n"))
		return a
	}
	return answer{blocks: text}
}

var errNothing = errors.New("it suggests no change")

// apply makes the edit in a reply. The function's own lines are searched first,
// since the lines that it quotes may well occur elsewhere too.
func (j *Job) apply(at site, said string) (file diff.File, err error) {
	a := readAnswer(said)
	if a.Original != "" && a.Original == a.Improved {
		return file, errNothing
	}
	for _, around := range []int{0, contextLines} {
		span := at.lines(around)
		var changed []diff.File
		changed, err = reply.Apply(a.blocks, reply.Target{
			Span:     &reply.Span{Path: at.path, From: min(around, at.Line-1), To: min(around, at.Line-1) + at.LastLine - at.Line + 1},
			Editable: []string{at.path}, Unmask: j.Masker.Unmask, Exists: func(string) bool { return false },
			Open: func(path string) ([]byte, error) {
				if path != at.path {
					return nil, fmt.Errorf("only %s may be edited", at.path)
				}
				return at.content[span.Start:span.End], nil
			},
		})
		if err == nil && len(changed) == 0 || errors.Is(err, reply.ErrUnchanged) {
			return file, errNothing
		} else if err == nil {
			return diff.File{Path: at.path, Before: at.content, After: slices.Concat(at.content[:span.Start], changed[0].After, at.content[span.End:])}, nil
		}
	}
	return file, err
}

// editOf makes a suggestion's edit in the file as it is given.
func (j *Job) editOf(s suggestion, content []byte) (diff.File, error) {
	at, ok := j.find(s.File, content, s.Function)
	if !ok {
		return diff.File{}, fmt.Errorf("%s is gone", s)
	}
	return j.apply(at, s.Reply)
}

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

// keepsToItself holds an edit to the one function that the gates and the commit will name. Around it, it may only add.
func keepsToItself(s suggestion, file diff.File) error {
	if err := guard.Silences([]diff.File{file}); err != nil {
		return err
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
