package repair

import (
	"strings"
	"testing"

	"mechanic/internal/lang/diagnostic"
)

func TestASymptomQuotesOnlyAnAssertion(t *testing.T) {
	test := []byte("it('adds', () => {\n  equal(add(1, 1), 2);\n});\n")
	for want, d := range map[string]diagnostic.Diagnostic{
		"`equal(add(1, 1), 2);` fails with `no`.": {Line: 2, Trace: []diagnostic.Frame{{File: "a.test.js", Line: 2}}},
		"the test `adds` fails with `no`.":        {Line: 1},
	} {
		d.File, d.Test, d.Message = "a.test.js", "adds", "no"
		if got := symptomOf(d, test, strings.Clone); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
