package parse

import (
	"strings"
	"testing"

	"mechanic/internal/lang/lex"
)

func TestOnlyTheCommaOperatorMakesAChain(t *testing.T) {
	items := "a" + strings.Repeat(",a", maxCommas+1)
	if CheckNesting([]byte(items), lex.JSX) == nil || CheckNesting([]byte("["+items+"]"), lex.JSX) != nil {
		t.Error("want an expression refused, and an array allowed")
	}
}
