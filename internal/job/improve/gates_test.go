package improve

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestForm(t *testing.T) {
	t.Parallel()
	const file = "\ufeffexport function a(n) {\r\n  return n;\r\n}\r\nexport function b(n) {\r\n  return n;\r\n}"
	j := jobIn(t, testenv.Repository(t, texts{"-é b.js": file}).Dir, func(c *config.Config) { c.Improve.Passes = []string{"dry", "efficiency"} })
	g, one := gatingOf(t, j, texts{"b": "any"})
	for reply, want := range (texts{
		idea("dry", "  return n;", "  return +n;"):                                       "",
		`{"original": "return n;", "improved": "return +n;", "reason": "in JSON"}`:       "",
		idea("resilience", "  return n;", "  return +n;"):                                "not among improve.passes",
		idea("dry", "  return m;", "  return +n;"):                                       "no match",
		idea("dry", "  return n;", "  return n; // the same"):                            "changes no code",
		idea("dry", "function b(n)", "function c(n)"):                                    "lose its export",
		idea("dry", "function a(n)", "function a(n, m)"):                                 "changes no code in b",
		idea("dry", "  return n;", "  return n == 1; // eslint-disable-line"):            "silences a check",
		idea("dry", "  return n;", "  try { return +n; } catch {}"):                      "empty catch",
		idea("dry", "  return n;", `  return require("left-pad")(n);`):                   "new dependency",
		"This function looks as if it could be improved by making it better, in places.": "no usable edit",
	}) {
		s := one[0]
		s.Pass, s.Reply = readAnswer(reply).Pass, reply
		candidates, err := g.makeEdits(t.Context(), []suggestion{s})
		must(t, err)
		e := candidates[0]
		if got := e.Checks[formGate].Summary; e.passing() != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s\ngot %q, want %q", reply, got, want)
		}
		if clean := strings.TrimSuffix(file, "n;\r\n}") + "+n;\r\n}"; want == "" && string(e.files[0].After) != clean {
			t.Errorf("%s\nmade %q", reply, e.files[0].After)
		}
	}
}

func TestAnEditMayAddCodeAroundItsFunctionButChangeNone(t *testing.T) {
	t.Parallel()
	// No input of the function's would show a change to the limit.
	const file = "/** Doubles. */\nexports.double = function (n) {\n  return n * 2 * 1;\n};\nexports.limit = 5;\n"
	g, one := gatingOf(t, jobIn(t, testenv.Repository(t, texts{"math.js": file}).Dir, func(*config.Config) {}), oneIdea)
	for also, want := range (texts{
		e2e.Block("", "exports.limit = 5;", "exports.limit = 50;"):    "form",
		e2e.Block("", "exports.limit = 5;", "exports.limit = 5 + 1;"): "form",
		e2e.Block("", "/** Doubles. */", "const two = 2;\n// Twice."): "passed",
	}) {
		s := one[0]
		s.Reply += also
		verdicts, err := g.gateAll(t.Context(), []suggestion{s})
		must(t, err)
		if got := verdicts[0].fate(); got != want {
			t.Errorf("%s\ngot %s, want %s: %+v", also, got, want, verdicts[0].Checks)
		}
	}
}

func TestASecretIsMaskedBeforeAnInputIsCut(t *testing.T) {
	t.Parallel()
	file := `exports.known = (key) => key === "` + strings.Repeat("x", 90) + " " + sampleToken + `" ? 1 : 0;`
	j := jobIn(t, testenv.Repository(t, texts{"keys.js": file}).Dir, func(*config.Config) {})
	g, batch := gatingOf(t, j, texts{"known": idea("dry", "? 1 : 0", "? 2 : 0")})
	verdicts, err := g.gateAll(t.Context(), batch)
	must(t, err)
	if record := string(task.Encode(verdicts)); verdicts[0].fate() != "equivalence" || strings.Contains(record, sampleToken[:10]) {
		t.Errorf("got %s", record)
	}
}

func TestAComplaintInTheWrongPlaceConvictsNobody(t *testing.T) {
	t.Parallel()
	// As when a changed return type shows as an error in a caller.
	repo := testenv.Repository(t, texts{"math.js": small, "check.sh": `grep -qF '3 * 1' math.js || { echo 'math.js(2,3): error TS1: no'; exit 1; }`})
	g, batch := gatingOf(t, jobIn(t, repo.Dir, func(c *config.Config) { c.Gates.Types = "sh check.sh" }), twoIdeas)
	verdicts, err := g.gateAll(t.Context(), batch)
	must(t, err)
	if got := verdicts[0].fate() + " " + verdicts[1].fate(); got != "passed types" {
		t.Errorf("got %s", got)
	}
}

func TestARunOutOfTimeLeavesTheRestForTheNext(t *testing.T) {
	t.Parallel()
	model := llmtest.New(t, llmtest.Options{})
	j := jobIn(t, testenv.Repository(t, texts{"math.js": small}).Dir, func(c *config.Config) { c.Improve.Model = model.Config() })
	do := engineFor(t, j)
	until := func(end time.Time) string {
		return do(api.Command{Op: api.Request, Kind: task.Improve, Name: end.Format(time.RFC3339), Mode: task.Mode{Yes: true}}).Task.Reason
	}
	e2e.Contains(t, until(time.Now().Add(-time.Second)), "2 left for the next run")
	model.Say("NO_CHANGES_NEEDED", "NO_CHANGES_NEEDED")
	e2e.Contains(t, until(time.Now().Add(time.Hour)), "asked about 2 of 2")
}

// BenchmarkGating gates 30 suggestions, 21 of them bad, with the real tsc, ESLint and
// Vitest: as a run does, and then one at a time through the five gates in order.
func BenchmarkGating(b *testing.B) {
	repo := testenv.Workspaces(b)
	files, ideas := thirtySuggestions()
	repo.Push(files)
	g, batch := gatingOf(b, jobIn(b, repo.Dir, func(c *config.Config) { c.Gates.Setup = testenv.WorkspacesSetup }), ideas)
	_, err := g.Gates.Baseline(b.Context(), g.base, nil)
	must(b, err)

	var together, singly time.Duration
	for b.Loop() {
		started := time.Now()
		timed := g
		timed.tell = func(gate int, _ []verdict) { b.Logf("%s begins after %s", gateNames[gate], time.Since(started)) }
		verdicts, err := timed.gateAll(b.Context(), batch)
		must(b, err)
		together += time.Since(started)
		fates := map[string]int{}
		for i, s := range batch {
			started := time.Now()
			alone := g.alone(b, s)
			singly += time.Since(started)
			if fates[alone.fate()]++; alone.fate() != verdicts[i].fate() {
				b.Errorf("%s: %s alone, and %s in the batch", s, alone.fate(), verdicts[i].fate())
			}
		}
		b.Log(fates)
	}
	b.ReportMetric(together.Seconds()/float64(b.N), "s-batched")
	b.ReportMetric(singly.Seconds()/float64(b.N), "s-singly")
	b.ReportMetric(together.Seconds()/singly.Seconds(), "ratio")
}

// alone runs the gates in order on one suggestion, and stops at the first that fails.
func (g gating) alone(b *testing.B, s suggestion) verdict {
	candidates, err := g.makeEdits(b.Context(), []suggestion{s})
	must(b, err)
	for gate := typesGate; gate <= testsGate; gate++ {
		must(b, g.bisection(gate, unlimited).test(b.Context(), passing(candidates)))
	}
	if len(passing(candidates)) > 0 {
		must(b, g.compareAll(b.Context(), candidates))
	}
	candidates[0].Outcome = candidates[0].outcome()
	return candidates[0].verdict
}

// thirtySuggestions are three to a file, with the bad ones spread over the five gates.
func thirtySuggestions() (files, ideas texts) {
	const original = "values.filter((value) => value > limit).length > 0"
	cycle := []string{"good", "form", "types", "good", "lint", "tests", "equivalence"}
	improved := texts{
		"good": "values.some((value) => value > limit)", "form": "values.some((value) => value > limit", "types": "values.find((value) => value > limit)",
		"lint": "values.filter((value) => value > limit).length != 0", "tests": "values.every((value) => value > limit)", "equivalence": "values.some((value) => value >= limit)",
	}
	files, ideas = texts{}, texts{}
	for i := range 30 {
		name, stem := fmt.Sprint("exceeds", i), fmt.Sprint("packages/core/src/part", i/3)
		if i%3 == 0 {
			files[stem+".test.ts"] = fmt.Sprintf("import { expect, test } from 'vitest';\nimport * as part from './part%d';\n", i/3)
		}
		files[stem+".ts"] += fmt.Sprintf("export function %s(values: number[], limit: number): boolean {\n  return %s;\n}\n", name, original)
		files[stem+".test.ts"] += fmt.Sprintf("\ntest('finds one, %d', () => {\n  expect(part.%s([1, 9], 5)).toBe(true);\n});\n", i, name)
		ideas[name] = idea("efficiency", original, improved[cycle[i%len(cycle)]])
	}
	return files, ideas
}
