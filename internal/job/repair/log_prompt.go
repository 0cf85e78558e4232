package repair

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"mechanic/internal/job/repair/logs"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
	"mechanic/internal/text/lazy"
	"mechanic/internal/tree/git"
)

// crash is a logged failure, beside the file that threw it.
type crash struct {
	logs.Failure
	*loose.File
	line  string // that failed
	spans []reply.Span
}

// diagnoses turn an error message into a line and an exact instruction, which is all that a small model can
// follow. The cause is often not on the line that failed, but where one of its names is declared.
var diagnoses = []struct {
	message string
	// ask is given what the pattern's group matched.
	ask func(c *crash, name string)
}{
	{`([\w$]+)'? is not (?:defined|a function|a constructor|iterable)`, (*crash).misspelt},
	{`(?:has no attribute|cannot import name|export named|KeyError:) '(\w+)'`, (*crash).misspelt},
	{`of (?:undefined|null) \((?:reading|setting) '(.*)'\)`, (*crash).missingObject},
	{`Assignment to constant variable()`, (*crash).constant},
}

// failurePlaces returns where a failure may be mended: by its diagnosis, else around the line that threw, else in a caller.
func failurePlaces(f logs.Failure, editable []string) func(map[string][]byte) []prompt.Place {
	return func(files map[string][]byte) []prompt.Place {
		lines := diff.Shown(files[f.File])
		if f.Line < 1 || f.Line > len(lines) {
			return nil
		}
		c := &crash{Failure: f, File: loose.Parse(f.File, files[f.File]), line: lines[f.Line-1]}
		for _, d := range diagnoses {
			if match := regexp.MustCompile(d.message).FindStringSubmatch(f.Message); match != nil {
				d.ask(c, match[1])
			}
		}
		const mostFrames, mostLines = 2, 12
		for depth, frame := range f.Frames[:min(len(f.Frames), mostFrames)] {
			task := fmt.Sprintf("The code above fails with `%.200s`. %sFix the cause.", f.Message, strings.TrimLeft(f.Hint+" ", " "))
			if depth > 0 {
				task = fmt.Sprintf("What the code above calls fails with `%.200s`. Correct what it is given.", f.Message)
			}
			if around := prompt.Around(frame.File, files[frame.File], frame.Line); slices.Contains(editable, frame.File) && around != nil {
				span := prompt.Widest(around, mostLines)
				span.Task = task
				c.spans = append(c.spans, span)
			}
		}
		return []prompt.Place{{Spans: c.spans, Guessed: true}}
	}
}

// ask adds a span of the line that holds an offset, once for each wording.
func (c *crash) ask(at int, wanted func(removed, added string) bool, wordings ...string) {
	span, fits := prompt.Lines(c.Failure.File, c.Src, at, at)
	for _, wording := range wordings {
		if fits {
			span.Task, span.Wanted = wording, wanted
			c.spans = append(c.spans, span)
		}
	}
}

// swap asks for one word in the place of another.
func (c *crash) swap(at int, wrong, right string) {
	c.ask(at, reply.Swaps(wrong, right),
		fmt.Sprintf("Replace `%s` with `%s` in the code above.", wrong, right), fmt.Sprintf("Rename `%s` to `%s` in the code above.", wrong, right))
}

// words returns where each identifier of the file is.
func (c *crash) words() map[string][]int {
	all := map[string][]int{}
	for _, t := range c.Tokens {
		if word := strings.Trim(t.In(c.Src), `'"`); t.Kind == lex.Word || t.Kind == lex.String && c.Dialect == lex.Python {
			all[word] = append(all[word], t.Start)
		}
	}
	return all
}

// misspelt looks for a name similar to the one that failed. Whichever of the two occurs only once is taken for the typo.
func (c *crash) misspelt(name string) {
	words := c.words()
	distance := func(word string) int {
		return levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name))
	}
	near := slices.DeleteFunc(slices.Sorted(maps.Keys(words)), func(word string) bool {
		return word == name || distance(word) > min(len(name)/3, 2) || min(len(words[word]), len(words[name])) != 1
	})
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	for _, word := range near[:min(len(near), 2)] {
		wrong, right := name, word
		if len(words[name]) > 1 {
			wrong, right = word, name
		}
		c.swap(words[wrong][0], wrong, right)
	}
}

// missingObject handles a property read from undefined or null: an argument was left out, or a name is misspelt.
func (c *crash) missingObject(key string) {
	objects := regexp.MustCompile(`([\w$]+)(?:\.`+regexp.QuoteMeta(key)+`\b|\[)`).FindAllStringSubmatchIndex(c.line, -1)
	if objects == nil {
		return
	}
	// The column is that of the property.
	nearest := slices.MinFunc(objects, func(a, b []int) int { return max(a[3]-c.Column, c.Column-a[3]) - max(b[3]-c.Column, c.Column-b[3]) })
	object := c.line[nearest[2]:nearest[3]]
	c.misspelt(object)
	if at, found := c.declaration(object, `(?m)\bfunction\b[^(\n]*\([^)\n]*\b%[1]s\)|\b%[1]s\) *(=>|\{ *$)`); found && !strings.HasSuffix(c.line[:nearest[2]], ".") {
		c.ask(at, func(removed, added string) bool { return removed == "" && strings.ReplaceAll(added, " ", "") == "={}" },
			fmt.Sprintf("Give the parameter `%s` the default value `{}` in the code above.", object), fmt.Sprintf("Replace `%s` with `%[1]s = {}` in the code above.", object))
	}
}

func (c *crash) constant(string) {
	assigned := regexp.MustCompile(`([\w$]+) *(?:[-+*/|&?]*=[^=>]|\+\+|--)`).FindAllStringSubmatch(c.line, -1)
	for _, match := range assigned {
		if at, found := c.declaration(match[1], `\bconst\b[^=\n]*\b%s\b`); found {
			c.swap(at, "const", "let")
		}
	}
}

// declaration returns the last place, no later than the line that failed, where a pattern matches with a name in it.
func (c *crash) declaration(name, pattern string) (at int, found bool) {
	all := regexp.MustCompile(fmt.Sprintf(pattern, regexp.QuoteMeta(name))).FindAllIndex(c.Src[:loose.StartOfLine(c.Src, c.Line+1)], -1)
	if all == nil {
		return 0, false
	}
	return all[len(all)-1][0], true
}

func (j *Logs) brief(ctx context.Context, f logs.Failure, editable []string) prompt.Brief {
	const traceRoom, codeRoom = 1500, 4000
	brief := prompt.Brief{Room: codeRoom, Places: failurePlaces(f, editable)}
	trace := strings.ReplaceAll(nodeInternals().ReplaceAllString(f.Trace, ""), j.Config.Root+"/", "")
	brief.Task = fmt.Sprintf("%s fails at line %d when it runs:\n%s", f.File, f.Line, fence.Code("", fmt.Sprintf("%.*s", traceRoom, trace)))
	brief.Task += strings.TrimSpace(f.Hint + " Fix the cause with the smallest change. Do not hide the error, and do not add a dependency.")
	for depth, frame := range f.Frames {
		i := slices.IndexFunc(brief.Files, func(shown prompt.File) bool { return shown.Path == frame.File })
		switch {
		case i >= 0 && depth == 1: // only the nearest caller, to leave room for the cause
			brief.Files[i].Lines = append(brief.Files[i].Lines, frame.Line)
		case i < 0 && slices.Contains(suspects(f), frame.File) && j.Guard.Forbids(frame.File, []string{frame.File}) == nil:
			shown := prompt.File{Path: frame.File, Lines: []int{frame.Line}, Column: frame.Column, ReadOnly: !slices.Contains(editable, frame.File)}
			if depth == 0 {
				shown.Terms = j.names(f)
			}
			if depth == 0 && f.IsUndefinedName() {
				shown.Lines = append(shown.Lines, 1) // the imports
			}
			brief.Files = append(brief.Files, shown)
		}
	}
	brief.Changes = j.uncommitted(ctx, brief.Files)
	return brief
}

// uncommitted returns what has changed in some files since the last commit, unless it is too much to point to a cause.
func (j *Logs) uncommitted(ctx context.Context, files []prompt.File) string {
	const small = 2000 // bytes
	var changes []diff.File
	for _, f := range files {
		committed, err := git.Open(j.Config.Root).CheckedOut(ctx, "HEAD", f.Path)
		if now := j.read(f.Path); err == nil && !diff.Same(committed, now) {
			changes = append(changes, masked(j.Masker, diff.File{Path: f.Path, Before: committed, After: now}))
		}
	}
	if unified := diff.Unified(changes); len(unified) <= small {
		return unified
	}
	return ""
}

var nodeInternals = lazy.Regexp(`\n\s+at .*\bnode:internal/.*`)

// names returns the identifiers on the line that failed, starting with those in the message. The
// cause is often where one of them is declared or set, which may be far away.
func (j *Logs) names(f logs.Failure) []string {
	lines := diff.Shown(j.read(f.File))
	if f.Line < 1 || f.Line > len(lines) {
		return nil
	}
	var named, others []string
	for _, name := range prompt.Names(fmt.Sprintf("%.200s", lines[f.Line-1])) {
		if strings.Contains(f.Message, name) {
			named = append(named, name)
		} else {
			others = append(others, name)
		}
	}
	return append(named, others...)
}
