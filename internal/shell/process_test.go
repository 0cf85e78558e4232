package shell

import (
	"fmt"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"mechanic/internal/dev/testenv"
)

func TestAProcessIsTalkedToAndStoppedWithItsChildren(t *testing.T) {
	p, err := Start(Command{Line: `trap '' TERM; sleep 600 & read word; echo "$word" $!; wait`})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Stop()
	var word string
	var child process.Process
	fmt.Fprintln(p, "hello")
	if _, err := fmt.Fscanln(p, &word, &child.Pid); err != nil || word != "hello" {
		t.Fatalf("it said %q (%v)", word, err)
	}
	p.Stop()
	testenv.Eventually(t, "its child to end", func() bool {
		status, err := child.Status()
		return err != nil || status[0] == process.Zombie
	})
}
