package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// replaceIn matches exactly, then with whitespace normalised, then as part of a
// line. The first way that matches at all must match once.
func replaceIn(content []byte, search, replace []string) ([]byte, error) {
	doc := diff.Parse(content)
	seen := doc.Shown()
	if !slices.ContainsFunc(search, isCode) {
		if slices.ContainsFunc(seen, isCode) {
			return nil, errors.New("SEARCH is empty: copy the lines to change, or those next to the new ones")
		}
		return doc.Splice(0, len(seen), replace), nil
	}
	if start, err := findRun(seen, search); err != nil {
		return nil, err
	} else if start >= 0 {
		return doc.Splice(start, start+len(search), replace), nil
	}

	have, haveAt := normalised(seen)
	want, wantAt := normalised(search)
	if start, err := findRun(have, want); err != nil {
		return nil, err
	} else if start >= 0 {
		var pairs []pair
		for i := range want {
			pairs = append(pairs, pair{said: search[wantAt[i]], real: seen[haveAt[start+i]]})
		}
		replace = trimLike(replace, wantAt[0], len(search)-1-wantAt[len(want)-1])
		return doc.Splice(haveAt[start], haveAt[start+len(want)-1]+1, reindent(replace, pairs)), nil
	}
	return replacePart(doc, seen, strings.Join(search, "\n"), strings.Join(replace, "\n"))
}

func replacePart(doc diff.Document, seen []string, search, replace string) ([]byte, error) {
	text := strings.Join(seen, "\n")
	at, err := findOnce(text, search)
	if err != nil {
		return nil, err
	} else if at < 0 {
		return nil, noMatch(text, search)
	}
	before, after := text[:at], text[at+len(search):]
	// "count = 1" is not a match for "discount = 10", nor "log()" for "audit.log()".
	if (endsInWord(before) || strings.HasSuffix(before, ".")) && startsInWord(search) || endsInWord(search) && startsInWord(after) {
		return nil, noMatch("", search)
	}
	first := strings.Count(before, "\n")
	after, _, _ = strings.Cut(after, "\n")
	lines := before[strings.LastIndexByte(before, '\n')+1:] + replace + after
	return doc.Splice(first, first+strings.Count(search, "\n")+1, strings.Split(lines, "\n")), nil
}

func startsInWord(s string) bool { return s != "" && lex.IsWordByte(s[0]) }
func endsInWord(s string) bool   { return s != "" && lex.IsWordByte(s[len(s)-1]) }

var errAmbiguous = errors.New("SEARCH is ambiguous")

// findOnce returns where text holds search, or -1. Two places are an error, even if they overlap.
func findOnce(text, search string) (at int, err error) {
	at = strings.Index(text, search)
	if at >= 0 && strings.Contains(text[at+1:], search) {
		return -1, fmt.Errorf("%w: it matches in %d places; add the lines around it", errAmbiguous, max(2, strings.Count(text, search)))
	}
	return at, nil
}

func noMatch(text, search string) error {
	const mostLines = 200 // each costs a pass over the file
	lines := slices.Collect(strings.Lines(search))
	for _, line := range lines[:min(len(lines), mostLines)] {
		if line := strings.TrimSpace(line); !strings.Contains(text, line) {
			return fmt.Errorf("no match for SEARCH: the file has no line %q; copy lines exactly", clip.Words(line, 200))
		}
	}
	return errors.New("no match for SEARCH: the file does not have those lines together; copy them exactly, leaving none out")
}

// findRun is findOnce for whole lines. Searching them as text stays linear however they repeat.
func findRun(lines, run []string) (start int, err error) {
	// A line has a break of its own on each side, and a mark that keeps an empty one from matching between two.
	join := func(lines []string) string { return "\n>" + strings.Join(lines, "\n\n>") + "\n" }
	text := join(lines)
	at, err := findOnce(text, join(run))
	if at < 0 {
		return -1, err
	}
	return strings.Count(text[:at], "\n") / 2, nil
}

func isCode(line string) bool { return strings.TrimSpace(line) != "" }

func squeeze(line string) string { return strings.Join(strings.Fields(line), " ") }

// squeezed is a file as it was shown, with all whitespace evened out.
func squeezed(content []byte) string { return squeeze(strings.Join(diff.Shown(content), "\n")) }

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
	bySaid, byIndent := map[string][]int{}, map[string][]int{}
	for i, p := range pairs {
		bySaid[p.said] = append(bySaid[p.said], i)
		byIndent[indentOf(p.said)] = append(byIndent[indentOf(p.said)], i)
	}
	result := slices.Clone(replace)
	next := 0 // the pair that the next line most likely stands in for
	for i, line := range replace {
		if j, _ := slices.BinarySearch(bySaid[line], next); j < len(bySaid[line]) {
			result[i], next = pairs[bySaid[line][j]].real, bySaid[line][j]+1
		} else if isCode(line) {
			result[i] = shifted(line, pairs, byIndent, next)
		}
	}
	return result
}

// shifted indents a new line like the deepest line it could sit under, the nearest of those.
func shifted(line string, pairs []pair, byIndent map[string][]int, near int) string {
	for depth := len(indentOf(line)); depth >= 0; depth-- {
		if alike := byIndent[line[:depth]]; alike != nil {
			past, _ := slices.BinarySearch(alike, near+1)
			return indentOf(pairs[alike[max(past-1, 0)]].real) + line[depth:]
		}
	}
	return line
}

// keepIndent gives REPLACE the margin of SEARCH if it has lost its own altogether, and its first
// line is a version of SEARCH's. Where indentation means something, that would move the code.
func keepIndent(path string, search, replace []string) []string {
	margin := marginOf(search)
	if margin == "" || len(replace) == 0 || indentOf(replace[0]) != "" || indentOf(search[0]) != margin || squeeze(strings.Join(search, " ")) == squeeze(strings.Join(replace, " ")) {
		return replace
	}
	if !indentMatters(lang.Of(path).Dialect) && len(replace) > 1 || !newRevision(clip.Words(search[0], 200), clip.Words(replace[0], 200), lex.Plain).related() {
		return replace
	}
	// It may be only the first line that lost it.
	rest := replace[1:]
	if len(search) > 1 && slices.ContainsFunc(rest, func(line string) bool { return isCode(line) && slices.Contains(search, line) }) {
		return append([]string{margin + replace[0]}, rest...)
	}
	kept := slices.Clone(replace)
	for i, line := range kept {
		if isCode(line) {
			kept[i] = margin + line
		}
	}
	return kept
}
