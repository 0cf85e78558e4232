package parse

import (
	"strings"
	"testing"

	"mechanic/internal/lang/lex"

	"github.com/evanw/esbuild/pkg/api"
)

func TestEsbuildStopsAfterParsing(t *testing.T) {
	result := parseOnly([]byte("f();"), api.LoaderJSX)
	if len(result.Errors) != 1 || result.Errors[0].ID != configMessageID || len(result.Code) > 0 {
		t.Fatalf("want only the tsconfig error and no output, got %+v", result)
	}
}

func TestOnlyTheCommaOperatorMakesAChain(t *testing.T) {
	items := "a" + strings.Repeat(",a", maxCommas+1)
	if CheckNesting([]byte(items), lex.JSX) == nil || CheckNesting([]byte("["+items+"]"), lex.JSX) != nil {
		t.Error("want an expression refused, and an array allowed")
	}
}
