package pathname

import (
	"testing"
	"testing/fstest"
)

func TestAPathIsSpeltAsItsFoldersListIt(t *testing.T) {
	disk := fstest.MapFS{"Users/Code/cafe\u0301/a.js": {}, "both/App/a.js": {}, "both/app/a.js": {}}
	for typed, want := range map[string]string{
		"users/code/CAFÉ": "Users/Code/cafe\u0301", "both/app": "both/app", "both/App": "both/App", "users/unlisted/X": "Users/unlisted/X", "": "",
	} {
		if got := spelling(disk, typed); got != want {
			t.Errorf("%q is spelt %q, want %q", typed, got, want)
		}
	}
}
