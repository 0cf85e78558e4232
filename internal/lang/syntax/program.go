package syntax

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
)

// Program returns text that is equal for two versions of a file when they differ only
// in layout, comments, redundant parentheses and trailing commas. src must pass Strict.
func Program(path string, src []byte) string {
	src = bytes.TrimPrefix(src, bom)
	switch languageOf(path) {
	case golang:
		return goProgram(src)
	case jsonData:
		return spelling(src, lex.JSON)
	case javaScript:
		return compiled(path, src)
	}
	dialect, _ := Dialect(path)
	return compiled(path, src) + spelling(src, dialect) // Compiling erases the types.
}

func compiled(path string, src []byte) string {
	result := api.Transform(string(src), api.TransformOptions{
		Loader: Loader(path), MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, IgnoreAnnotations: true,
		TsconfigRaw: TSConfig,
	})
	if len(result.Errors) > 0 {
		return string(src) // Equal to no other version, which is the safe side.
	}
	return string(result.Code)
}

// spelling is the tokens of src without its parentheses and commas.
func spelling(src []byte, dialect lex.Dialect) string {
	var out []byte
	for t := range lex.All(src, dialect) {
		if t.Kind != lex.Comment && !t.Is(src, "(") && !t.Is(src, ")") && !t.Is(src, ",") {
			out = append(append(out, src[t.Start:t.End]...), 0)
		}
	}
	return string(out)
}

func goProgram(src []byte) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		return string(src)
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
	return shape.String() + spelling(src, lex.Go)
}
