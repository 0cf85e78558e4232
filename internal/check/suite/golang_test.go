package suite

import (
	"strings"
	"testing"

	"mechanic/internal/lang/diagnostic"
)

func goExample(t *testing.T) *example {
	t.Helper()
	return newExample(t, "", map[string]string{
		"go.mod":     "module example.com/m\ngo 1.22\n",
		"sum/sum.go": "package sum\nfunc Add(a, b int) int { return a - b }\nfunc Boom() { panic(\"boom\") }\n",
		"sum/a_test.go": `package sum
import "testing"
func TestAdd(t *testing.T) {
	t.Run("one two", func(t *testing.T) { t.Log("a note")
		t.Errorf("Not equal:\nexpected: 3\nactual  : %d", Add(1, 2)) })
	t.Run("fine", func(t *testing.T) {})
}`,
		"sum/b_test.go": `package sum
import "testing"
func TestBoom(t *testing.T) { t.Run("inner", func(t *testing.T) { Boom() }) }
func TestHidden(t *testing.T) {}
func TestLoops(t *testing.T) { for {} }`,
		"bill/bill.go":        "package bill\nimport \"example.com/m/sum\"\nvar Total = sum.Gone\n",
		"bill/bill_test.go":   "package bill\n",
		"shop/shop_test.go":   "package shop\nimport _ \"example.com/m/bill\"\n",
		"other/other_test.go": "//go:build never\n\npackage other\n",
	})
}

func TestGoTest(t *testing.T) {
	e := goExample(t)
	e.want(e.run(Selection{Changed: []string{"sum/sum.go", "other/other_test.go"}}), 1,
		"sum/a_test.go:5 TestAdd/one_two: want 3, got -1", "sum/b_test.go:3 TestBoom/inner in sum/sum.go:3",
		"bill/bill_test.go did not load in bill/bill.go:3", "shop/shop_test.go did not load in bill/bill.go:3")

	e.stopWhen(`"Action":"run"`)
	r := e.run(Selection{Tests: []diagnostic.Diagnostic{{File: "sum/b_test.go", Test: "TestLoops"}}})
	e.want(r, 0, "sum/b_test.go:5 TestLoops")
}

func TestGoRunsTheImportersOfAChange(t *testing.T) {
	e := goExample(t)
	for changed, want := range map[string]string{
		"sum/sum.go": "'./sum' './bill' './shop'", "sum/deleted.go": "'./sum' './bill' './shop'", "bill/bill.go": "'./bill' './shop'",
		"sum/a_test.go": "'./sum'", "sum/testdata/in.txt": "./...", "go.mod": "./...", "README.md": "", "web/app.ts": "",
	} {
		if got := strings.TrimPrefix(e.command(changed), "go test -json -vet=off "); got != want {
			t.Errorf("%s ran %q, want %q", changed, got, want)
		}
	}
}
