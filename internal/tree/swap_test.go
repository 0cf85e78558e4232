package tree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/diff"
)

func scratch(t *testing.T, files map[string]string) Dir {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	testenv.Write(t, root, files)
	return Dir(root)
}

func holdsOnly(t *testing.T, d Dir, want string) {
	t.Helper()
	entries, _ := os.ReadDir(string(d))
	if got := testenv.Read(t, string(d), "f"); got != want || len(entries) != 1 {
		t.Fatalf("f holds %q, want %q, among %v", got, want, entries)
	}
}

func TestSaveBetweenTheCheckAndTheExchangeIsPutBack(t *testing.T) {
	d := scratch(t, map[string]string{"f": "saved"})
	for name, err := range map[string]error{
		"replace": replace(d.Abs("f"), diff.File{Before: []byte("old"), After: []byte("new")}),
		"create":  create(d.Abs("f"), []byte("new")),
		"remove":  remove(d.Abs("f"), []byte("old")),
	} {
		if !errors.Is(err, errDisplaced) {
			t.Errorf("%s: %v", name, err)
		}
	}
	holdsOnly(t, d, "saved")
}

func TestLastSaveAlwaysWinsARaceWithSwap(t *testing.T) {
	d := scratch(t, map[string]string{"f": "0"})
	saves := t.TempDir()
	for i := 1; i <= 200; i++ {
		old, saved := fmt.Sprint(i-1), fmt.Sprint(i)
		testenv.Write(t, saves, map[string]string{"f": saved})
		done := make(chan error)
		go func() { done <- d.Swap(diff.File{Path: "f", Before: []byte(old), After: []byte("edit")}) }()
		for range i % 20 { // vary who gets there first
			_, _ = d.Read("f")
		}
		if err := os.Rename(filepath.Join(saves, "f"), d.Abs("f")); err != nil {
			t.Fatal(err)
		}
		if err := <-done; err != nil && !errors.As(err, new(*StaleError)) {
			t.Fatal(err)
		}
		holdsOnly(t, d, saved)
	}
}

func TestSpareFilesLeftByACrash(t *testing.T) {
	f := diff.File{Path: "f", Before: []byte("old"), After: []byte("new")}
	for _, c := range []struct{ file, spare, want string }{
		{"old", "ne", "old"},      // it was half written
		{"new", "old", "new"},     // it was exchanged
		{"new", "saved", "saved"}, // it was exchanged with a save
	} {
		d := scratch(t, map[string]string{"f": c.file, filepath.Base(spare("f", f.After)): c.spare})
		if err := d.Recover(f); err != nil {
			t.Fatal(err)
		}
		holdsOnly(t, d, c.want)
	}
}
