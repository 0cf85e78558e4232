package e2e_test

import (
	"testing"

	. "mechanic/internal/dev/e2e"
)

func TestCheckSaysWhatHasNoVerdict(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.json": "1"})
	p.Run(0, "check", "--json").Says(`"findings": []`, `"skipped": []`)
	p.Write(files{"a.rb": "(", "tests/bad.json": "["})
	p.Commit()
	p.Run(0, "check", "--json").Says(`"file": "a.rb"`, `"file": "tests/bad.json"`, `"reason": "taken to be broken on purpose`)
	p.Run(0, "check").Says("skipped a.rb: mechanic has no parser", "skipped tests/bad.json")
	p.Run(0, "fix", "--yes", "tests/bad.json").Says("broken on purpose")
	p.Holds("tests/bad.json", "[")
}
