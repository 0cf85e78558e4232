package e2e_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/task"
)

const person = "const fields = ['name', 'status'];\nexports.show = (p) => [p.name, p.status];\n"

// renamed is a project whose contract has just renamed status to state.
func renamed(t *testing.T, code, verify string) *Project {
	p := New(t, files{
		configFile:    `{"nodes": [{"id": "api", "consumes": "schema.json", "owns": ["api.js"], "verify": "` + verify + `"}]}`,
		"schema.json": `{"name": "string", "status": "string"}`,
		"api.js":      code,
	})
	p.Commit()
	p.Save("schema.json", `{"name": "string", "state": "string"}`)
	return p
}

func TestRuleThatTheCheckProvesIsKeptWithNoModel(t *testing.T) {
	t.Parallel()
	p := renamed(t, person, "grep -q p.state api.js")
	p.Run(0, "fix", "--yes").Says("applied api", task.ByRule)
	p.Holds("api.js", strings.ReplaceAll(person, "status", "state"))
}

func TestRuleThatNothingProvesWaitsForAPersonOrGoesToTheModel(t *testing.T) {
	t.Parallel()
	const other = "exports.failed = (response) => response.status > 399;\n"
	for why, c := range map[string]struct{ code, verify string }{
		"no check fails without it": {person, "true"},
		"another edit passes too":   {person + other, "grep -q p.state api.js"},
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			p := renamed(t, c.code, c.verify)
			tasks := p.Tasks(1, "fix", "--yes", "--no-model")
			Ended(t, tasks, task.Waiting)
			Contains(t, tasks[0].Reason, why)
			p.Holds("api.js", c.code)
			tasks = p.Tasks(0, "approve", tasks[0].ID.String())
			p.Holds("api.js", strings.Replace(c.code, person, strings.ReplaceAll(person, "status", "state"), 1))
			if slices.Contains(tasks[0].Labels, task.Unproven) != (c.verify == "true") {
				t.Errorf("the labels are %v", tasks[0].Labels)
			}

			p = renamed(t, c.code, c.verify)
			p.Model.Say(Block("", "[p.name, p.status]", "[p.name, p.state]"))
			Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
			p.Holds("api.js", strings.Replace(c.code, "p.status", "p.state", 1))
		})
	}
}

func TestContractChangedBackByHandIsNotTakenForAPull(t *testing.T) {
	t.Parallel()
	p := renamed(t, person, "true")
	for _, want := range []string{strings.ReplaceAll(person, "status", "state"), person} {
		Ended(t, p.Tasks(0, "approve", p.Tasks(1, "fix", "--yes", "--no-model")[0].ID.String()), task.Applied)
		p.Holds("api.js", want)
		p.Git("checkout", "--", "schema.json")
	}
}

func TestRuleIsOfferedAgainWhenTheModelDoesNoBetter(t *testing.T) {
	t.Parallel()
	p := unrehearsed(renamed(t, person, "true"))
	p.Model.Say("I do not know.", "Nor do I now.")
	tasks := p.Tasks(1, "fix", "--yes")
	Ended(t, tasks, task.Waiting)
	Ended(t, p.Tasks(1, "fix", "--yes"), task.Waiting)
	Ended(t, p.Tasks(0, "approve", tasks[0].ID.String()), task.Applied)
	p.Holds("api.js", strings.ReplaceAll(person, "status", "state"))
}

func TestRuleThatFailsItsCheckCostsTheModelNoAttempt(t *testing.T) {
	t.Parallel()
	p := renamed(t, person, "grep -q VERSION api.js")
	p.Model.Say("I do not know.", Block("", "const fields", "const VERSION = 2, fields"))
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
	p.Holds("api.js", strings.Replace(person, "const", "const VERSION = 2,", 1))
}

var fenced = regexp.MustCompile("(?s)```\\w*\n(.*)\n```")

// writesBack is a small model that returns the code that it is shown, with some replacements.
func writesBack(pairs ...string) llmtest.Options {
	return llmtest.Options{Models: []string{"sample:3b"}, Answer: func(r llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Text: "```js\n" + strings.NewReplacer(pairs...).Replace(fenced.FindStringSubmatch(r.Prompt)[1]) + "\n```\nI hope that this helps."}
	}}
}

func TestSmallModelIsAskedForEachPlaceInOneAttempt(t *testing.T) {
	t.Parallel()
	code := strings.Replace(person, "\n", "\n\nconst unrelated = 1;\n\n", 1)
	p := renamed(t, code, "grep -q p.state api.js")
	p.UseModel(writesBack("status", "state", ", ", " , ", "'", `"`))
	tasks := p.Tasks(0, "fix", "--yes", "--no-rules")
	p.Holds("api.js", strings.ReplaceAll(code, "status", "state"))
	requests := p.Model.Requests()
	if len(requests) != 2 || tasks[0].Attempts != 1 || strings.Contains(requests[0].Prompt+requests[1].Prompt, "unrelated") {
		t.Fatalf("%d attempts, with the requests %+v", tasks[0].Attempts, requests)
	}
	Contains(t, requests[1].Prompt, "p.status];\n```\nRename `status` to `state`")
}

func TestNoRequestForASpanIsRepeated(t *testing.T) {
	t.Parallel()
	p := renamed(t, person, "false")
	p.UseModel(writesBack())
	Ended(t, p.Tasks(1, "fix", "--yes", "--no-rules"), task.Failed)
	seen := map[string]bool{}
	for _, request := range p.Model.Requests() {
		if seen[request.Body] {
			t.Fatalf("asked twice: %s", request.Body)
		}
		seen[request.Body] = true
	}
	if len(seen) != 4 {
		t.Fatalf("%d requests, want two wordings at two temperatures", len(seen))
	}
}

func TestSmallModelMendsSyntaxErrorsOneAtATime(t *testing.T) {
	t.Parallel()
	const good = "function half(n) {\n  return n / 2;\n}\n\nconst limit = 10;\n\nfunction twice(n) {\n  return n * 2;\n}\n"
	p := New(t, files{"a.js": strings.NewReplacer("function half", "functon half", "return n * 2", "retrun n * 2").Replace(good)})
	p.UseModel(writesBack("functon", "function", "retrun n * 2", "return n * 200"))
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
	p.Holds("a.js", good)
}

func TestSmallModelIsShownTheDeclarationOfAMisspeltName(t *testing.T) {
	t.Parallel()
	const good = "const prices = [1];\n\nconst first = () => prices[0];\nconsole.log(first(), prices.length);\n"
	p := New(t, files{configFile: `{"repair": {"logs": ["app.log"], "verify": "node a.js"}}`, "a.js": strings.Replace(good, "prices", "price", 1)})
	p.Save("app.log", "ReferenceError: prices is not defined\n    at first ("+p.Dir+"/a.js:3:21)\n")
	p.UseModel(writesBack("price ", "prices "))
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
	p.Holds("a.js", good)
}
