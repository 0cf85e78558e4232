package e2e_test

import (
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/task"
)

const oneAttempt = `{"repair": {"maxAttempts": 1}}`

func TestRepliesGoOnToSyntaxErrorsThatWereOutOfView(t *testing.T) {
	t.Parallel()
	broken := map[int]string{100: "one(1 +* 2);", 500: "two(1 +* 2);", 900: "three(1 +* 2);"}
	p := New(t, files{"long.js": longFile(1000, broken), configFile: oneAttempt})
	p.Model.Say(Block("", broken[100], "one(\n  3,\n);"), Block("", broken[500], "two(3);"), Block("", broken[900], "three(3);"))
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
	p.Holds("long.js", longFile(1000, map[int]string{100: "one(\n  3,\n);", 500: "two(3);", 900: "three(3);"}))
	Contains(t, p.Model.Requests()[2].Prompt, "Line 902", "value899 ")
}

func TestReplyThatLeavesABracketOpenIsNotClosedUpAtTheEnd(t *testing.T) {
	t.Parallel()
	text := strings.ReplaceAll(longFile(1000, map[int]string{100: "one(1 +* 2);"}), "export ", "")
	p := New(t, files{"long.js": text, configFile: oneAttempt})
	p.Model.Say(Block("", "one(1 +* 2);", "if (one(3)) {"))
	tasks := p.Tasks(1, "fix", "--yes")
	Contains(t, tasks[0].Reason, "would not parse")
	p.Holds("long.js", text)
}

func TestReplyThatLoopsIsStoppedAndTheRetrySaysSo(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": brokenSum})
	loop := strings.Repeat("The file has been updated to fix the error.\n", 20)
	// The server never ends this reply: only mechanic can.
	p.Model.Queue(llmtest.Reply{Text: loop + sumFix, Hold: llmtest.HoldAfter(loop)})
	p.Model.Say(sumFix)
	p.Run(0, "fix", "--yes").Says("applied sum.js after 2 attempts")
	Contains(t, p.Model.Requests()[1].Prompt, "began to repeat itself")
}
