package parse

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
)

// NormalJSON is a JSON file's tokens.
func NormalJSON(f File) string { return spelling(f.Src, lex.JSON) }

// NormalTS adds the tokens to NormalJS, because compiling erases the types.
func NormalTS(f File) string { return NormalJS(f) + spelling(f.Src, f.Dialect) }

// NormalJS is a script as esbuild prints it.
func NormalJS(f File) string {
	result := api.Transform(string(f.Src), api.TransformOptions{
		Loader: f.Loader, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, IgnoreAnnotations: true,
		TsconfigRaw: TSConfig,
	})
	if len(result.Errors) > 0 {
		return string(f.Src) // Equal to no other version, which is the safe side.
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
	return shape.String() + spelling(f.Src, lex.Go)
}
