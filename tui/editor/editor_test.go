package editor

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/api"
)

// useEditor sets an editor that runs script with the draft's path in $file, and returns the folder for drafts.
func useEditor(t *testing.T, script string) string {
	program, drafts := filepath.Join(t.TempDir(), "my editors", "vim"), t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Dir(program), 0o700),
		os.WriteFile(program, []byte("#!/bin/sh\nfor file; do :; done\n"+script), 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", drafts)
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "'"+program+"' -n")
	return drafts
}

func edit(t *testing.T, send func([]api.File) error) error {
	return Edit(t.Context(), []api.File{{Path: "-src/é b.js", Base: "abc", Content: []byte("a\r\n"), Line: 7}}, nil, io.Discard, send)
}

func TestWhatIsSavedIsSent(t *testing.T) {
	drafts := useEditor(t, `printf '%s %s %s' "$1" "$2" "${file##*/}" >> "$file"`)
	var sent api.File
	err := edit(t, func(files []api.File) error { sent = files[0]; return nil })
	if err != nil || string(sent.Content) != "a\r\n-n +7 é b.js" || sent.Base != "abc" {
		t.Fatalf("sent %q, %v", sent.Content, err)
	}
	if left, _ := os.ReadDir(drafts); len(left) > 0 {
		t.Fatalf("%s was left behind", left[0])
	}
}

func TestTextSurvivesAFailure(t *testing.T) {
	for script, why := range map[string]string{`echo typed > "$file"`: "too late", `echo typed > "$file"; exit 3`: "exit status 3"} {
		useEditor(t, script)
		err := edit(t, func([]api.File) error { return errors.New("too late") })
		kept, ok := errors.AsType[*KeptError](err)
		if !ok || !strings.Contains(err.Error(), why) {
			t.Fatalf("got %v, want %q and where the text is", err, why)
		}
		if text, _ := os.ReadFile(kept.Path); string(text) != "typed\n" {
			t.Fatalf("%s holds %q", kept.Path, text)
		}
	}
}

func TestNothingIsSentUnlessSaved(t *testing.T) {
	useEditor(t, "")
	send := func([]api.File) error { return errors.New("sent") }
	if err := edit(t, send); !errors.Is(err, ErrUnchanged) {
		t.Fatal(err)
	}
	t.Setenv("VISUAL", "no-such-editor")
	if err := edit(t, send); err == nil || !strings.Contains(err.Error(), "no-such-editor") {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), []api.File{{Path: "../out.js"}}); err == nil {
		t.Fatal("a draft was written outside its folder")
	}
}
