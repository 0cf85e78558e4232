package shell

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestOutcomes(t *testing.T) {
	if result, err := Run(t.Context(), Command{Line: "echo out; echo err >&2; exit 3"}); err == nil || result.Status != 3 || result.Output != "out\nerr\n" {
		t.Errorf("%+v, %v", result, err)
	}
	for _, cmd := range []Command{{Line: "no-such-program"}, {Args: []string{"no-such-program"}}} {
		if _, err := Run(t.Context(), cmd); !errors.Is(err, ErrNotFound) {
			t.Errorf("%v: %v", cmd, err)
		}
	}
	if _, err := Run(t.Context(), Command{Args: []string{"sh", "-c", "no-such-program", "job.sh"}}); err == nil || errors.Is(err, ErrNotFound) {
		t.Errorf("a script's own fault: %v", err)
	}
	if _, err := Run(t.Context(), Command{Line: "trap '' TERM; sleep 600 & wait", Timeout: 50 * time.Millisecond}); !errors.Is(err, ErrTimeout) {
		t.Error(err)
	}
	if _, err := Run(t.Context(), Command{Line: "sleep 600 &"}); err != nil {
		t.Errorf("a command that left a child behind: %v", err)
	}
}

func TestOutputIsBoundedAndKeepsBothEnds(t *testing.T) {
	result, err := Run(t.Context(), Command{Line: "echo first; yes filler | head -c 5000000; echo last"})
	if out := result.Output; err != nil || len(out) > headSize+tailSize+100 || !strings.HasPrefix(out, "first") || !strings.HasSuffix(out, "last\n") {
		t.Fatalf("%d bytes, %v", len(out), err)
	}
}
