package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

func TestEachFolderUnderTreesGetsARow(t *testing.T) {
	b := bench{scratch: t.TempDir(), trees: t.TempDir()}
	testenv.Write(t, b.trees, map[string]string{"notes.txt": "", "good/a.json": "{}", "bad/a.json": "{"})
	rows, err := b.localFindings()
	if want := "[[local bad 1 0 1] [local good 1 0 0]]"; err != nil || fmt.Sprint(rows) != want {
		t.Errorf("got %v, %v; want %s", rows, err, want)
	}
	for _, name := range []string{"missing", "good"} {
		wrong := bench{trees: filepath.Join(b.trees, name)}
		if _, err := wrong.localFindings(); err == nil || !strings.Contains(err.Error(), wrong.trees) {
			t.Errorf("-trees %s gave %v, want an error that names it", name, err)
		}
	}
}
