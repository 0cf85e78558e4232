package parse

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
)

// Go parses a Go file.
func Go(_ context.Context, f File) (*Problem, error) {
	_, err := parser.ParseFile(token.NewFileSet(), "", f.Src, parser.SkipObjectResolution)
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return nil, nil
	}
	// By offset, because //line directives rewrite the lines that the list is sorted by.
	first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	return ProblemAt(f.Src, first.Pos.Offset, first.Msg), nil
}

// NormalGo is the shape of a Go file's tree, and its tokens.
func NormalGo(f File) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", f.Src, parser.SkipObjectResolution)
	if err != nil {
		return string(f.Src)
	}
	var shape strings.Builder
	var ends []string
	ast.Inspect(file, func(node ast.Node) bool {
		switch node.(type) {
		case nil:
			shape.WriteString(ends[len(ends)-1])
			ends = ends[:len(ends)-1]
		case *ast.ParenExpr:
			ends = append(ends, "")
		default:
			fmt.Fprintf(&shape, "%T(", node)
			ends = append(ends, ")")
		}
		return true
	})
	return shape.String() + tokenText(f.Src, lex.Go)
}
