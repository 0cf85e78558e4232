package service

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

func TestTheLogStaysSmall(t *testing.T) {
	t.Setenv("MECHANIC_STATE_DIR", t.TempDir())
	if BoundLog(os.Stderr) != os.Stderr {
		t.Error("another file would be truncated")
	}
	file, err := os.OpenFile(logFile(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	fmt.Fprint(file, strings.Repeat("\n", 3*logLimit), "inherited")
	log := BoundLog(file)
	if old := testenv.Read(t, "", logFile()+".1"); len(old) != logLimit || !strings.HasSuffix(old, "inherited") {
		t.Errorf("%d bytes of an inherited log were kept", len(old))
	}

	for i := range 13 {
		fmt.Fprintln(log, strings.Repeat("x", logLimit/5), i)
	}
	old, now := testenv.Read(t, "", logFile()+".1"), testenv.Read(t, "", logFile())
	if !strings.HasSuffix(old, " 9\n") || strings.Count(now, "\n") != 3 || !strings.HasSuffix(now, " 12\n") {
		t.Errorf("the log has %d bytes, and the one before %d", len(now), len(old))
	}
}
