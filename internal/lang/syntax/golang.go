package syntax

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
)

func parseGo(src []byte) *Problem {
	_, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return nil
	}
	// By offset, because //line directives rewrite the lines that the list is sorted by.
	first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	return problemAt(src, first.Pos.Offset, first.Msg)
}
