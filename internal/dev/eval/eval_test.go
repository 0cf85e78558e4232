package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/e2e"
)

const casesFolder = "../../../testdata/eval"

func TestMain(m *testing.M) { e2e.Main(m) }

func TestCasesComeInEqualPartsWithAThirdHeldOut(t *testing.T) {
	cases, err := loadCases(casesFolder)
	if err != nil || len(cases) < 45 {
		t.Fatal(len(cases), err)
	}
	cases = slices.DeleteFunc(cases, func(c testCase) bool { return c.set != tuning && c.set != heldOut })
	all, held, names := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, c := range cases {
		if all[c.kind]++; c.set == heldOut {
			held[c.kind]++
		}
		names[c.Name] = true
	}
	for _, kind := range kinds {
		if 3*all[kind] != len(cases) || 3*held[kind] != all[kind] || len(names) != len(cases) {
			t.Errorf("%d cases with %d names: %v, of which %v are held out", len(cases), len(names), all, held)
		}
	}
}

// evaluate runs cases that need no download against a server that always gives one reply.
func evaluate(t *testing.T, e eval, reply string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path == "/tokenize":
			fmt.Fprint(w, `{"tokens": [1, 2, 3]}`)
		case !strings.Contains(string(body), `"max_tokens":77`):
			t.Errorf("the model was asked %s", body)
		default:
			say(w, reply)
		}
	}))
	defer server.Close()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	e.model = model{root: server.URL, context: 8192, maxTokens: 77}
	e.cases, e.set, e.attempts, e.limit = casesFolder, "all", 2, time.Minute
	var out strings.Builder
	if err := e.run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expectRows(t *testing.T, report string, rows ...string) {
	t.Helper()
	for _, row := range rows {
		if !regexp.MustCompile(`(?m)^\|? ?` + regexp.QuoteMeta(row)).MatchString(report) {
			t.Errorf("no row starts with %q in\n%s", row, report)
		}
	}
}

func TestRulesAreMeasuredOnAndOffAndARunIsNotRepeated(t *testing.T) {
	e := eval{binary: e2e.Binary(t), tools: "mechanic,no-rules", only: "step-retype-api", results: t.TempDir()}
	want := []string{"contract | mechanic | 1 of 1 | 0 | 0 (0) | 0 |", "contract | no-rules | 1 of 1 | 0 | 0 (0) | 1 | 3 (0) | 3 |"}
	expectRows(t, evaluate(t, e, e2e.Block("", "  active: 'boolean',", "  active: 'string',")), want...)
	expectRows(t, evaluate(t, e, "A second run would fail on this."), want...)
}

func TestChangeThatOnlyPassesVerifyIsCountedWrong(t *testing.T) {
	e := eval{binary: e2e.Binary(t), tools: "no-rules,whole-file", only: "enum-shop"}
	halfOfIt := e2e.Block("", "const LABELS = {", "const LABELS = {\n  refunded: 'Refunded',")
	expectRows(t, evaluate(t, e, halfOfIt), "contract | no-rules | 0 of 1 | 0 | 1 (0) | 1 |", "contract | whole-file | 0 of 1 | 0 | 0 (0) | 2 |")
}
