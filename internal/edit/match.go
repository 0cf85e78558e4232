package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/secret"
)

// replaceIn matches exactly, then with whitespace normalised, then as part of a
// line. The first way that matches at all must match once.
func replaceIn(content []byte, search, replace []string) ([]byte, error) {
	doc := parseDocument(content)
	if !slices.ContainsFunc(search, isCode) {
		if strings.TrimSpace(strings.Join(doc.seen(), "")) != "" {
			return nil, errors.New("SEARCH is empty: copy the lines to change, or those next to the new ones")
		}
		return doc.splice(0, len(doc.lines), replace), nil
	}
	seen := doc.seen()
	if starts := findRuns(seen, search); len(starts) > 0 {
		if len(starts) > 1 {
			return nil, ambiguous(len(starts))
		}
		return doc.splice(starts[0], starts[0]+len(search), replace), nil
	}

	have, haveAt := normalised(seen)
	want, wantAt := normalised(search)
	if starts := findRuns(have, want); len(starts) > 0 {
		if len(starts) > 1 {
			return nil, ambiguous(len(starts))
		}
		var pairs []pair
		for i := range want {
			pairs = append(pairs, pair{said: search[wantAt[i]], real: seen[haveAt[starts[0]+i]]})
		}
		replace = trimLike(replace, wantAt[0], len(search)-1-wantAt[len(want)-1])
		return doc.splice(haveAt[starts[0]], haveAt[starts[0]+len(want)-1]+1, reindent(replace, pairs)), nil
	}
	return replacePart(doc, seen, strings.Join(search, "\n"), strings.Join(replace, "\n"))
}

func replacePart(doc document, seen []string, search, replace string) ([]byte, error) {
	text := strings.Join(seen, "\n")
	at := strings.Index(text, search)
	if at < 0 {
		return nil, noMatch(text, search)
	}
	if strings.LastIndex(text, search) != at {
		return nil, ambiguous(max(2, strings.Count(text, search)))
	}
	before, after := text[:at], text[at+len(search):]
	// "count = 1" is not a match for "discount = 10", nor "log()" for "audit.log()".
	if (endsInWord(before) || strings.HasSuffix(before, ".")) && startsInWord(search) || endsInWord(search) && startsInWord(after) {
		return nil, noMatch("", search)
	}
	first := strings.Count(before, "\n")
	after, _, _ = strings.Cut(after, "\n")
	lines := before[strings.LastIndexByte(before, '\n')+1:] + replace + after
	return doc.splice(first, first+strings.Count(search, "\n")+1, strings.Split(lines, "\n")), nil
}

func isWord(c byte) bool {
	return c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
func startsInWord(s string) bool { return s != "" && isWord(s[0]) }
func endsInWord(s string) bool   { return s != "" && isWord(s[len(s)-1]) }

var errAmbiguous = errors.New("SEARCH is ambiguous")

func ambiguous(n int) error {
	return fmt.Errorf("%w: it matches in %d places; add the lines around it", errAmbiguous, n)
}

func noMatch(text, search string) error {
	for line := range strings.Lines(search) {
		if line = strings.TrimSpace(line); !strings.Contains(text, line) {
			return fmt.Errorf("no match for SEARCH: the file has no line %q; copy lines exactly", secret.Cut(line, 200))
		}
	}
	return errors.New("no match for SEARCH: the file does not have those lines together; copy them exactly, leaving none out")
}

// findRuns returns each index at which lines holds run.
func findRuns(lines, run []string) (starts []int) {
	for i := 0; i+len(run) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(run)], run) {
			starts = append(starts, i)
		}
	}
	return starts
}

func isCode(line string) bool { return strings.TrimSpace(line) != "" }

func squeeze(line string) string { return strings.Join(strings.Fields(line), " ") }

// squeezed is a file as it was shown, with all whitespace evened out.
func squeezed(content []byte) string { return squeeze(strings.Join(Shown(content), "\n")) }

// normalised drops blank lines and evens out spaces. It also returns where each line was.
func normalised(lines []string) (text []string, at []int) {
	for i, line := range lines {
		if isCode(line) {
			text, at = append(text, squeeze(line)), append(at, i)
		}
	}
	return text, at
}

// trimLike drops as many blank lines from each end of REPLACE as were dropped from SEARCH.
func trimLike(lines []string, lead, trail int) []string {
	for ; lead > 0 && len(lines) > 0 && !isCode(lines[0]); lead-- {
		lines = lines[1:]
	}
	for ; trail > 0 && len(lines) > 0 && !isCode(lines[len(lines)-1]); trail-- {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// pair is a line as the model wrote it in SEARCH, and as it is in the file.
type pair struct{ said, real string }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// reindent moves REPLACE from the model's whitespace into the file's.
func reindent(replace []string, pairs []pair) []string {
	result := slices.Clone(replace)
	next := 0 // the pair that the next line most likely stands in for
	for i, line := range replace {
		if j := slices.IndexFunc(pairs[next:], func(p pair) bool { return p.said == line }); j >= 0 {
			result[i], next = pairs[next+j].real, next+j+1
		} else if isCode(line) {
			result[i] = shifted(line, pairs, next)
		}
	}
	return result
}

// shifted indents a new line like the deepest line it could sit under, the nearest of those.
func shifted(line string, pairs []pair, near int) string {
	best, depth := -1, -1
	for i, p := range pairs {
		indent := indentOf(p.said)
		if strings.HasPrefix(line, indent) && (len(indent) > depth || len(indent) == depth && i <= near) {
			best, depth = i, len(indent)
		}
	}
	if best < 0 {
		return line
	}
	return indentOf(pairs[best].real) + line[depth:]
}
