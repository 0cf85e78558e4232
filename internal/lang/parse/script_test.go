package parse

import (
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestEsbuildStopsAfterParsing(t *testing.T) {
	result := parseOnly([]byte("f();"), api.LoaderJSX)
	if len(result.Errors) != 1 || result.Errors[0].ID != configMessageID || len(result.Code) > 0 {
		t.Fatalf("want only the tsconfig error and no output, got %+v", result)
	}
}
