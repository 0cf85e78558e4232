package scripts

import (
	"bytes"
	"context"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/parse"
	"mechanic/internal/lang/toolchain"
)

// Toy is a language in which every line ends with a full stop. These two entries are
// all that mechanic is told of it, and testdata/tables.txtar shows what they are enough for.
func init() {
	lang.Table = append(lang.Table, &lang.Language{Extensions: []string{".toy"}, Parse: parseToy})
	toolchain.Table = append(toolchain.Table, toolchain.Toolchain{
		Name: "Toy", Manifests: []string{"toy.mod"}, Script: toyScript, Readers: []diagnostic.Reader{readToy},
		Tools: map[toolchain.Check]func(toolchain.Project) []toolchain.Tool{toolchain.Lint: func(p toolchain.Project) []toolchain.Tool {
			if !p.Has("toy.mod") {
				return nil
			}
			return []toolchain.Tool{{Name: "toy", Check: toolchain.Lint, Dir: ".", Scope: toolchain.Whole, Protocol: "command", Args: []string{"sh", "toy-lint.sh"}}}
		}},
		Plan: func(p toolchain.Project) toolchain.Plan {
			if !p.Has("toy.mod") {
				return toolchain.Plan{}
			}
			return toolchain.Plan{Checks: map[toolchain.Check][]toolchain.Command{toolchain.Lint: {toyScript(p, toolchain.Lint)}}}
		},
	})
}

func parseToy(_ context.Context, f parse.File) (*parse.Problem, error) {
	for i, line := range bytes.Split(bytes.TrimSpace(f.Src), []byte("\n")) {
		if !bytes.HasSuffix(line, []byte(".")) {
			return &parse.Problem{Line: i + 1, Column: len(line) + 1, Message: "a full stop is missing"}, nil
		}
	}
	return nil, nil
}

func toyScript(_ toolchain.Project, check toolchain.Check) toolchain.Command {
	return toolchain.Command{Dir: ".", Line: "sh toy-" + check + ".sh"}
}

// readToy reads "toy dislikes FILE".
func readToy(r *diagnostic.Reading) {
	for _, line := range r.Lines {
		if file, ok := strings.CutPrefix(line, "toy dislikes "); ok {
			r.Add(diagnostic.Diagnostic{Tool: "toy", File: file, Line: 1, Message: "it is too loud", Title: line, Detail: line})
			r.Counted++
		}
	}
}
