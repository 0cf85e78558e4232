package parse

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"regexp"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/lazy"
)

//go:embed compile.py
var pythonScript string

// Python has python3 compile a file. Syntax that is newer than that python3 gets no verdict.
func Python(ctx context.Context, f File) (*Problem, error) {
	a, err := f.Interpreters.python.ask(ctx, f.Src)
	needs := func(minor int) error {
		return fmt.Errorf("it seems to need Python 3.%d, and python3 is 3.%d", minor, a.Minor)
	}
	switch {
	case a.GaveUp != "":
		return nil, fmt.Errorf("python3 gave up with a %s", a.GaveUp)
	case err != nil || a.Message == "":
		return nil, err
	case a.Minor < 12 && hasModernFString(f.Src):
		return nil, needs(12)
	}
	problem := Problem{max(a.Line, 1), max(a.Column, 1), a.Message}
	line, _ := LineOf(f.Src, problem)
	for _, feature := range pythonFeatures {
		if feature.minor > a.Minor && (feature.sign().Match(line) || feature.sign().MatchString(a.Message)) {
			return nil, needs(feature.minor)
		}
	}
	return &problem, nil
}

// A pythonFeature is syntax that arrived in 3.minor, and its sign on the line that an
// older interpreter rejects or in the message it gives.
type pythonFeature struct {
	minor int
	sign  func() *regexp.Regexp
}

var pythonFeatures = []pythonFeature{
	{10, lazy.Regexp(`^\s*match\s.*:\s*(#.*)?$`)},
	{11, lazy.Regexp(`^\s*except\s*\*|[\w\]]\[(.*, *)?\*\w|\*\w+: \*\w`)},
	{12, lazy.Regexp(`^\s*type\s+\w+\s*[=\[]|^\s*(async\s+)?(def|class)\s+\w+\s*\[`)},
	{12, lazy.Regexp(`^f-string expression part cannot`)},
	{14, lazy.Regexp(`^multiple exception types must be|(^|[\s(\[=,])(r?t|tr)("[^"]*"|'[^']*')`)},
	{15, lazy.Regexp(`^\s*lazy\s+(import|from)\s|unpacking cannot be used in (dict )?comprehension`)},
}

var fstringStart = lazy.Regexp(`(?i)(?:^|[\s(\[{=,+:])(?:r?f|fr)("""|'''|"|')`)

// hasModernFString reports whether src holds a well-formed f-string that only Python 3.12
// reads. An older one calls it unterminated, in the same words as it does a real mistake.
func hasModernFString(src []byte) bool {
	for _, m := range fstringStart().FindAllSubmatchIndex(src, -1) {
		if isModernFString(src[m[1]:min(len(src), m[1]+4<<10)], src[m[2]:m[3]]) {
			return true
		}
	}
	return false
}

// isModernFString reads what follows an opening quote, by the rules of PEP 701.
func isModernFString(text, quote []byte) (modern bool) {
	var open []byte // the closers that are due; none outside a field
	for i := 0; i < len(text); i++ {
		c, endsLine := text[i], text[i] == '\n' && len(quote) == 1
		switch inField := len(open) > 0; {
		case !inField && bytes.HasPrefix(text[i:], quote):
			return modern
		case !inField && endsLine:
			return false
		case !inField && (c == '\\' || bytes.HasPrefix(text[i:], []byte("{{"))):
			i++
		case c == '{', inField && (c == '(' || c == '['):
			open = append(open, lex.Closer(c))
		case !inField:
		case c == '}', c == ')', c == ']':
			if c != open[len(open)-1] {
				return false
			}
			open = open[:len(open)-1]
		case c == '"', c == '\'':
			length := bytes.IndexAny(text[i+1:], string(c)+"\n")
			if length < 0 || text[i+1+length] == '\n' {
				return false
			}
			modern = modern || bytes.HasPrefix(text[i:], quote)
			i += 1 + length
		case endsLine:
			modern = true
		}
	}
	return false
}
