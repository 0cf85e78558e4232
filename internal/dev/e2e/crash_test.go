package e2e_test

import (
	"os"
	"syscall"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestKillDuringAProducerIsRolledBackByTheNextRun(t *testing.T) {
	t.Parallel()
	p := stack(t, "", files{configFile: producing(`echo '["half' > spec.json; ` + held)})
	before := p.Snapshot()
	p.Model.Say(addAge)
	run := p.Start("fix", "--yes")
	verify := awaitHeld(p)
	run.Kill()
	p.Holds("api.js", codeAfter)
	testenv.Eventually(t, "verify to end", func() bool { return !Alive(verify) })
	p.Run(1, "check").Says("interrupted")

	p.Run(1, "fix", "--yes", "--no-model")
	p.Unchanged(before)
	Ended(t, p.Tasks(0, "history"), task.Skipped, task.Reverted)
}

func TestCancelledVerifyLeavesNoProcessAndNoEdit(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		p := stack(t, `grep -q age api.js || exit 1; sleep 600 & echo $! > "$HOME/held.new"; mv "$HOME/held.new" "$HOME/held"; wait`, nil)
		before := p.Snapshot()
		p.Model.Say(addAge)
		run := p.Start("fix", "--yes")
		sleeper := awaitHeld(p)
		run.Signal(signal)
		run.Wait(1).Says("stopped")
		p.Unchanged(before)
		testenv.Eventually(t, "sleep to end", func() bool { return !Alive(sleeper) })
	}
}

func TestWaitingProposalIsApprovedAfterARestartWithNoModelCall(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Model.Say(addAge)
	server := p.Serve()
	id := p.AwaitTask(task.Waiting).ID.String()
	server.Kill()
	p.Run(1, "approve", id, "--attempt", "2").Says("no longer on offer")
	Ended(t, p.Tasks(0, "approve", id), task.Applied)
	p.Holds("api.js", codeAfter)
	p.Run(1, "approve", id).Says("applied already")
}

func TestSecondMechanicNeverWritesBesideTheFirst(t *testing.T) {
	t.Parallel()
	p := stack(t, heldWithEdit, nil)
	p.Model.Say(addAge, addAge)
	first := p.Start("fix", "--yes")
	awaitHeld(p)
	during := p.Snapshot()
	p.Run(1, "fix", "--yes").Says("another mechanic")
	p.Unchanged(during)
	Ended(t, p.Tasks(0, "history"), task.Running)
	release(p)
	first.Wait(0)
}
