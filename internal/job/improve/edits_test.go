package improve

import (
	"fmt"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
)

func TestTwoSuggestionsChangeOneImportLine(t *testing.T) {
	const imports = "import { one } from './n.js';"
	also := func(name string) string { return e2e.Block("", imports, "import { one, "+name+" } from './n.js';") }
	p := openSmall(t, approving(t), texts{
		"a": idea("dry", "one + n * 2", "one + twice(n)") + also("twice"), "b": idea("dry", "one + n * 3", "one + thrice(n)") + also("thrice"),
	}, texts{
		"math.js": imports + "\nexport const a = (n) => one + n * 2;\nexport const b = (n) => one + n * 3;\n",
		"n.js":    "export const one = 1;\nexport const twice = (n) => n * 2;\nexport const thrice = (n) => n * 3;\n",
	})
	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Applied, task.Applied, task.Applied)
	e2e.Contains(t, testenv.Git(t, p.repo.Origin, "show", today()+":math.js"), "import { one, thrice, twice } from")
	p.Run(0, "undo", "2")
	e2e.Contains(t, testenv.Git(t, p.repo.Origin, "show", today()+":math.js"), "import { one, thrice } from", "one + n * 2", "thrice(n)")
}

func TestEveryFunctionThatAnEditTouchesIsRun(t *testing.T) {
	t.Parallel()
	g, one := gatingOf(t, jobIn(t, testenv.Repository(t, texts{"math.js": small, "page.js": "function taken() {}"}).Dir, func(*config.Config) {}), oneIdea)
	helper := idea("dry", "exports.double = function (n) {\n  return n * 2 * 1;", "const times = (n, k) => n * k;\nexports.double = function (n) {\n  return times(n, 2);")
	for also, want := range (texts{
		e2e.Block("", "n * 3 * 1", "times(n, 3)"): "passed",
		e2e.Block("", "n * 3 * 1", "times(n, 4)"): "equivalence",
		e2e.Block("", "n * 3 * 1", "times(n, 3)") + e2e.Block("", "=> n * k;", "=> {\n  if (k === 7) return 0;\n  return n * k;\n};"): "unclear",
		e2e.Block("../out.js", "", "const x = 1;"):    "form",
		e2e.Block("math.test.js", "", "const x = 1;"): "form",
	}) {
		s := one[0]
		s.Reply = helper + also
		verdicts, err := g.gateAll(t.Context(), []suggestion{s, s})
		must(t, err)
		if got := verdicts[0].fate(); got != want || verdicts[1].fate() != "form" {
			t.Errorf("%s\ngot %s, want %s: %+v", also, got, want, verdicts)
		}
	}
}

func TestADifferenceOnlyOnACrashGoesToAPerson(t *testing.T) {
	t.Parallel()
	const unused = "  const unused = user.account.name;\n"
	repo := testenv.Repository(t, texts{"user.js": "exports.f = function (user, save) {\n" + unused + "  return save(user.id);\n};\n"})
	g, one := gatingOf(t, jobIn(t, repo.Dir, func(*config.Config) {}), texts{"f": "any"})
	for improved, want := range (texts{
		"  return save(user.id);":  "recovers",
		"  return save(user.key);": "equivalence",
		unused + "  try { return save(user.id); } catch { return null; }": "equivalence",
	}) {
		s := one[0]
		s.Pass, s.Reply = "efficiency", idea("efficiency", unused+"  return save(user.id);", improved)
		verdicts, err := g.gateAll(t.Context(), []suggestion{s})
		must(t, err)
		if check := verdicts[0].Checks[equivalenceGate]; verdicts[0].fate() != want || check.Output == "" {
			t.Errorf("%s\ngot %s, want %s: %+v", improved, verdicts[0].fate(), want, check)
		}
	}
}

func TestAPersonIsToldEveryReason(t *testing.T) {
	offered := task.Option{Flag: "it needs another script", Checks: []task.Check{{Name: task.Equivalence, Status: task.Unclear, Summary: "it makes fewer calls"}}}
	e2e.Contains(t, needsPerson(offered), "it makes fewer calls", "it needs another script")
}

func TestANewGlobalMayNotClashWithAnotherScripts(t *testing.T) {
	t.Parallel()
	repo := testenv.Repository(t, texts{"a.js": "function f(n) { return n * 2 }\n", "b.js": "function twice() {}\n"})
	g, batch := gatingOf(t, jobIn(t, repo.Dir, func(*config.Config) {}), texts{"f": idea("dry", "return n * 2 }", "return twice(n) }\nfunction twice(n) { return n * 2 }")})
	candidates, err := g.makeEdits(t.Context(), batch)
	must(t, err)
	e2e.Contains(t, candidates[0].Checks[formGate].Summary, "b.js has a global of that name")
}

func TestTwoSuggestionsMayNotDeclareOneGlobal(t *testing.T) {
	scaled := func(by string) string {
		return idea("dry", "return n * "+by+" }", "return scale(n) }\nfunction scale(n) { return n * "+by+" }")
	}
	p := openSmall(t, approving(t), texts{"a": scaled("2"), "b": scaled("3")},
		texts{"a.js": "function a(n) { return n * 2 }\n", "b.js": "function b(n) { return n * 3 }\n"})
	tasks := p.Tasks(0, "improve", "--yes")
	e2e.Ended(t, tasks, task.Applied, task.Applied, task.Stale)
	e2e.Contains(t, tasks[2].Reason, "a.js has a global of that name")
}

func TestDuplicatesAreAskedAboutTogether(t *testing.T) {
	const body = `const priced = items.filter((item) => item.price > 0);
  return priced.reduce((sum, item) => sum + item.price * item.count, 0).toFixed(2);`
	function := func(name, body string) string { return fmt.Sprintf("export function %s(items) {\n  %s\n}", name, body) }
	shared := func(name string) string {
		return e2e.Block(name+".js", function(name, body), "import { total } from './total.js';\n"+function(name, "return total(items);"))
	}
	p := openSmall(t, approving(t), nil, texts{"cart.js": function("cart", body), "order.js": function("order", body)})
	p.UseModel(llmtest.Options{Answer: func(r llmtest.Request) llmtest.Reply {
		if !strings.Contains(r.Prompt, "- order in order.js") {
			return llmtest.Reply{Text: reply.NoChanges}
		}
		return llmtest.Reply{Text: "dry: one sum\n" + e2e.Block("total.js", "", function("total", body)) + shared("cart") + shared("order")}
	}})
	p.Run(0, "improve", "--yes").Says("1 group of duplicates")
	p.pushed("Improve cart in cart.js and 1 function like it")
	e2e.Contains(t, testenv.Git(t, p.repo.Origin, "show", today()), "+++ b/total.js", "(cart)", "(order)")
}

func TestANewLintWarningFailsTheGate(t *testing.T) {
	t.Parallel()
	// ESLint exits 0 for a warning.
	lint := `echo math.js; echo '  9:1  warning  an old one  no-console'; grep -qF '3 * 1' math.js || echo '  6:3  warning  a new one  eqeqeq'`
	g, batch := gatingOf(t, jobIn(t, testenv.Repository(t, texts{"math.js": small}).Dir, func(c *config.Config) { c.Gates.Lint = lint }), twoIdeas)
	verdicts, err := g.gateAll(t.Context(), batch)
	must(t, err)
	if got := verdicts[0].fate() + " " + verdicts[1].fate(); got != "passed lint" {
		t.Errorf("got %s", got)
	}
}

func TestTheQuestionHasTheImportsAndTheirTypes(t *testing.T) {
	far := strings.Repeat("// a line between\n", 200)
	p := openSmall(t, `"reviewers": []`, nil, texts{
		"math.js": "", "models.ts": "export interface Product {\n  sku: number;\n}\nexport interface Unused {}\n",
		"Card.tsx": "import { useState } from 'react';\nimport { Product } from './models';\ntype Props = { product: Product };\n" + far +
			"const Card = ({ product }: Props) => <b>{product.title}</b>;\n" + far + "export default Card;\n",
	})
	p.Run(0, "improve", "--yes")
	asked := p.Model.Requests()[0].Prompt
	e2e.Contains(t, asked, "import { useState } from 'react';", "type Props", "sku: number", "export default Card;")
	if strings.Count(asked, "a line between") > 100 || strings.Contains(asked, "Unused") {
		t.Errorf("it shows too much:\n%s", asked)
	}
}
