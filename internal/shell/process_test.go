package shell

import (
	"fmt"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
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
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if status, err := child.Status(); err != nil || status[0] == process.Zombie {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("its child is still running")
		}
	}
}
