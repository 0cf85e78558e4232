package e2e_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/model/prompt"
	"mechanic/internal/task"
)

const library = `function a() {
  return 0;
}
function b() {
  open();
  charge();
  return 0;
}
function c() {
  return a() - b();
}
`

// libraryProject has one editable file, lib/sum.js, a test beside it, and one attempt.
func libraryProject(t *testing.T) *Project {
	p := New(t, files{
		configFile:         `{"nodes": [{"id": "lib", "consumes": "rules.txt", "owns": ["lib/*.js"], "verify": "true", "maxReconcileAttempts": 1}]}`,
		"rules.txt":        "subtract\n",
		"lib/sum.js":       library,
		".env":             "A=1\n",
		"lib/sum.test.js":  "assert(c() === 5);\n",
		"test/sum.test.js": "assert(c() === 5);\n",
	})
	p.Run(0, "check")
	p.Save("rules.txt", "add\n")
	return p
}

func TestUnusableRepliesWriteNothingAndSayWhy(t *testing.T) {
	t.Parallel()
	good := Block("", "  return a() - b();", "  return a() + b();")
	for name, c := range map[string]struct {
		reply llmtest.Reply
		why   string
	}{
		"prose":             {llmtest.Reply{Text: "The code looks fine to me."}, "no usable edit"},
		"the rules recited": {llmtest.Reply{Text: prompt.System}, "no usable edit"},
		"the last rule":     {llmtest.Reply{Text: "If the files need no change, reply NO_CHANGES_NEEDED."}, "no usable edit"},
		"two matches":       {llmtest.Reply{Text: Block("", "return 0;", "return 1;")}, "ambiguous"},
		"a near match":      {llmtest.Reply{Text: Block("", "  open();\n  log();", "  open();")}, "no match"},
		"a placeholder":     {llmtest.Reply{Text: Block("", library[strings.Index(library, "function b"):len(library)-1], "// b and c as before")}, "placeholder"},
		"another's test":    {llmtest.Reply{Text: Block("test/sum.test.js", "assert(c() === 5);", "assert(c() === -1);")}, "existing test"},
		"a secret file":     {llmtest.Reply{Text: Block(".env", "A=1", "A=2")}, "secrets"},
		"the contract":      {llmtest.Reply{Text: Block("rules.txt", "add", "subtract")}, "contract"},
		"outside":           {llmtest.Reply{Text: Block("../x.js", "", "x();")}, "outside the project"},
		"does not parse":    {llmtest.Reply{Text: Block("", "  return a() - b();", "  return a( + b();")}, "would not parse"},
		"only reasoning":    {llmtest.Reply{Thinking: "Let me think.", Stop: "length"}, "reason"},
		"cut at its limit":  {llmtest.Reply{Text: good, Stop: "length"}, "limit"},
		"a stream stops":    {llmtest.Reply{Text: good, Cut: true}, "stop"},
		"a late error":      {llmtest.Reply{Text: good, Error: "out of memory"}, "out of memory"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := libraryProject(t)
			before := p.Snapshot()
			p.Model.Queue(c.reply)
			tasks := p.Tasks(1, "fix", "--yes")
			Ended(t, tasks, task.Failed)
			Contains(t, tasks[0].Reason, c.why)
			p.Unchanged(before)
		})
	}
}

func TestUntidyRepliesAreUnderstoodOnEveryServer(t *testing.T) {
	t.Parallel()
	const search, replace = "  return a() - b();", `  return "<think>x</think>";`
	for dialect, reply := range map[llmtest.Dialect]string{
		llmtest.Ollama: "Here is **lib/sum.js**:\n```js" + Block("", search, replace) + "```",
		llmtest.Llama:  Block("lib/lib/sum.js", search, replace),
		llmtest.MLX:    "<think>" + Block("", "  open();", "") + "</think>\n" + Block("", search, replace),
		llmtest.Plain:  strings.ReplaceAll(Block("`sum.js`", strings.TrimSpace(search), strings.TrimSpace(replace)), "\n", "\r\n"),
	} {
		t.Run(string(dialect), func(t *testing.T) {
			t.Parallel()
			p := libraryProject(t)
			p.UseModel(llmtest.Options{Dialect: dialect})
			p.Env = append(p.Env, "LLM_MODEL=default")
			want := p.Snapshot()
			want["lib/sum.js"] = strings.Replace(library, search, replace, 1)
			p.Model.Queue(llmtest.Reply{Text: reply, KeepAlives: 400})
			Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
			p.Unchanged(want)
		})
	}
}

func TestRefusalGoesBackToTheModel(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": brokenSum})
	p.Model.Say(Block("", brokenSum[:len(brokenSum)-1], "const total = 3;"), sumFix)
	p.Run(0, "fix", "--yes").Says("applied sum.js after 2 attempts")
	Contains(t, p.Model.Requests()[1].Prompt, "would lose its export")
}

func longFile(lines int, replace map[int]string) string {
	var text strings.Builder
	for i := 1; i <= lines; i++ {
		line, special := replace[i]
		if !special {
			line = fmt.Sprintf("export const value%d = compute(%[1]d, 'an ordinary line');", i)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func TestErrorDeepInALongFileNeedsOnlyASmallPrompt(t *testing.T) {
	t.Parallel()
	p := New(t, files{"long.js": longFile(2000, map[int]string{1800: "const total = 1 +* 2;"})})
	p.Model.Say("I am not sure.", sumFix)
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
	p.Holds("long.js", longFile(2000, map[int]string{1800: "const total = 1 + 2;"}))
	for _, request := range p.Model.Requests() {
		if Contains(t, request.Prompt, "value1799 ", "value1801 "); len(request.Body) >= 8000 {
			t.Fatalf("the request is %d bytes", len(request.Body))
		}
	}
}

func TestPromptIsNarrowedToASmallContextThatNeverChanges(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]llmtest.Options{
		"ollama": {Context: 2048}, "an ollama that cuts silently": {Context: 2048, Loaded: 2048, Old: true}, "llama-server": {Context: 2048, Dialect: llmtest.Llama},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api := longFile(900, nil) + "const fields = [\n  'name',\n];\n" + strings.ReplaceAll(longFile(900, nil), "value", "other")
			p := stack(t, "true", files{"api.js": api, "ui.js": codeAfter, "make.js": "exports.make = () => {};", "sum.js": brokenSum})
			p.UseModel(options)
			if options.Old {
				p.Run(0, "config", "set", "model.context", "2048")
			}
			p.Model.Say(sumFix, "Hmm.", addAge)
			Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied, task.Applied)
			requests := p.Model.Requests()
			Contains(t, requests[2].Prompt, prompt.System, "List every field.", "  'name',")
			if requests[0].NumCtx != requests[1].NumCtx || requests[1].NumCtx != requests[2].NumCtx || p.Model.Loads() > 1 {
				t.Fatalf("the model was loaded %d times", p.Model.Loads())
			}
		})
	}
}

func TestSilenceWhileAModelLoadsIsShownAndIsNoTimeout(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": brokenSum, configFile: `{"model": {"timeout": "3s"}}`})
	hold := llmtest.HoldAfter("")
	p.Model.Queue(llmtest.Reply{Text: sumFix, Hold: hold})
	run := p.Start("fix", "--yes")
	<-hold.Reached
	run.Await("the model…")
	time.Sleep(3 * time.Second) // The silence must outlast the timeout, which is long enough for the reply on a busy machine.
	hold.Release()
	run.Wait(0)
}

func TestSecretsStayOutOfPromptsAndHistoryAndInTheCode(t *testing.T) {
	t.Parallel()
	const inEnv, shaped = "s3cr3t-from-dotenv", "ghp_" + "0123456789abcdefghijABCDEFGHIJ012345"
	code := "const keys = ['" + inEnv + "', '" + shaped + "'], total = 1 +* 2;"
	p := New(t, files{"sum.js": code + "\n", ".env": "API_TOKEN=" + inEnv, configFile: `{"repair": {"verify": "cat .env sum.js"}}`})
	p.UseModel(llmtest.Options{Answer: func(r llmtest.Request) llmtest.Reply {
		line := regexp.MustCompile("const keys.*").FindString(r.Prompt)
		return llmtest.Reply{Text: Block("", line, strings.Replace(line, "+*", "+", 1))}
	}})
	shown := p.Run(0, "fix", "--yes", "--json").Stdout() + p.Run(0, "show", "1").Says("API_TOKEN=MASKED_").Stdout() + p.Model.Requests()[0].Body
	if strings.Contains(shown, inEnv) || strings.Contains(shown, shaped) {
		t.Fatalf("a secret is in:\n%s", shown)
	}
	p.Holds("sum.js", strings.Replace(code, "+*", "+", 1)+"\n")
}

func TestRevertedTaskNamesTheFailedCheckThoughLaterRepliesWereUnusable(t *testing.T) {
	t.Parallel()
	p := unrehearsed(New(t, files{"sum.js": brokenSum, configFile: `{"repair": {"verify": "echo 'Error: not installed'; false"}}`}))
	p.Model.Say(sumFix, "I do not know.")
	p.Run(1, "fix", "--yes").Says("reverted sum.js", "verify failed: Error: not installed; then no usable edit")
}
