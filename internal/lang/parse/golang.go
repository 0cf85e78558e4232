package parse

import (
	"context"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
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
