package syntax

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"sync"

	"mechanic/internal/shell"
)

//go:embed compile.py
var pythonScript string

// newPython isolates the interpreter, so that a project's own json.py is not imported.
func newPython() *interpreter {
	return &interpreter{program: "python3", find: shell.LookPath, args: []string{"-I", "-S", "-W", "ignore", "-c", pythonScript}}
}

func parsePython(ctx context.Context, py *interpreter, src []byte) (*Problem, error) {
	a, err := py.ask(ctx, src)
	needs := func(minor int) error {
		return fmt.Errorf("it seems to need Python 3.%d, and python3 is 3.%d", minor, a.Minor)
	}
	switch {
	case a.GaveUp != "":
		return nil, fmt.Errorf("python3 gave up with a %s", a.GaveUp)
	case err != nil || a.Message == "":
		return nil, err
	case a.Minor < 12 && hasModernFString(src):
		return nil, needs(12)
	}
	problem := Problem{max(a.Line, 1), max(a.Column, 1), a.Message}
	line, _ := lineOf(src, problem)
	for _, feature := range pythonFeatures() {
		if feature.minor > a.Minor && (feature.sign.Match(line) || feature.sign.MatchString(a.Message)) {
			return nil, needs(feature.minor)
		}
	}
	return &problem, nil
}

// A pythonFeature is syntax that arrived in 3.minor, and its sign on the line that an
// older interpreter rejects or in the message it gives.
type pythonFeature struct {
	minor int
	sign  *regexp.Regexp
}

var pythonFeatures = sync.OnceValue(func() []pythonFeature {
	re := regexp.MustCompile
	return []pythonFeature{
		{10, re(`^\s*match\s.*:\s*(#.*)?$`)},
		{11, re(`^\s*except\s*\*|[\w\]]\[(.*, *)?\*\w|\*\w+: \*\w`)},
		{12, re(`^\s*type\s+\w+\s*[=\[]|^\s*(async\s+)?(def|class)\s+\w+\s*\[`)},
		{12, re(`^f-string expression part cannot`)},
		{14, re(`^multiple exception types must be|(^|[\s(\[=,])(r?t|tr)("[^"]*"|'[^']*')`)},
		{15, re(`^\s*lazy\s+(import|from)\s|unpacking cannot be used in (dict )?comprehension`)},
	}
})
