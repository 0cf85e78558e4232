package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"mechanic/internal/e2e"
)

const casesFolder = "../../testdata/eval"

func TestMain(m *testing.M) { e2e.Main(m) }

func TestCasesComeInEqualPartsWithAThirdHeldOut(t *testing.T) {
	cases, err := loadCases(casesFolder)
	if err != nil || len(cases) < 45 {
		t.Fatal(len(cases), err)
	}
	all, heldOut, names := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, c := range cases {
		if all[c.kind]++; c.heldOut {
			heldOut[c.kind]++
		}
		names[c.Name] = true
	}
	for _, kind := range kinds {
		if 3*all[kind] != len(cases) || 3*heldOut[kind] != all[kind] || len(names) != len(cases) {
			t.Errorf("%d cases with %d names: %v, of which %v are held out", len(cases), len(names), all, heldOut)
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
		case e.paced:
			fmt.Fprint(w, `data: {"usage": {"prompt_tokens": 55, "completion_tokens": 1}}`+"\n\n")
			say(w, reply)
		case e.ideal || !strings.Contains(string(body), `"max_tokens":77`):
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

func TestIdealRepliesAreLabelledAndRulesCountedApart(t *testing.T) {
	e := eval{binary: e2e.Binary(t), ideal: true, tools: "mechanic,whole-file", only: "nest-shop|example-misspelt|one-example-bracket"}
	expectRows(t, evaluate(t, e, ""), "IDEAL REPLIES",
		"contract | mechanic | 1 of 1 | 0 (0) | 1 | 3 (0) | 3 |", "runtime | mechanic | 1 of 1", "runtime | whole-file | 1 of 1",
		"by rule | mechanic | 1 of 1 | 0 (0) | 0 |", "by rule | whole-file | 1 of 1 | 0 (0) | 1 |")
}

func TestPacedRepliesCostTheServerTheirTokensAndAreStillIdeal(t *testing.T) {
	e := eval{binary: e2e.Binary(t), ideal: true, paced: true, tools: "mechanic", only: "nest-shop"}
	expectRows(t, evaluate(t, e, "thrown away"), "IDEAL REPLIES", "contract | mechanic | 1 of 1 | 0 (0) | 1 | 55 (0) | 3 |")
}

func TestChangeThatOnlyPassesVerifyIsCountedWrong(t *testing.T) {
	e := eval{binary: e2e.Binary(t), tools: "mechanic,whole-file", only: "enum-shop"}
	halfOfIt := e2e.Block("", "const LABELS = {", "const LABELS = {\n  refunded: 'Refunded',")
	expectRows(t, evaluate(t, e, halfOfIt), "contract | mechanic | 0 of 1 | 1 (0) | 1 |", "contract | whole-file | 0 of 1 | 0 (0) | 2 |")
}
