// Package editor lets a person change a draft in their own editor. The draft stays
// on disk until mechanic has taken it, because typed text cannot be made again.
package editor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"mvdan.cc/sh/v3/shell"

	"mechanic/internal/api"
)

// ErrUnchanged means that the editor closed with nothing saved.
var ErrUnchanged = errors.New("nothing was changed (an editor with its own window needs its wait flag, as in EDITOR='code -w')")

// Edit opens files in $VISUAL or $EDITOR, and hands what was saved to send.
// If anything fails after a save, the error says where the text is.
func Edit(ctx context.Context, files []api.File, in io.Reader, out io.Writer, send func([]api.File) error) error {
	draft, err := Open(ctx, files)
	if err != nil {
		return err
	}
	draft.Editor.Stdin, draft.Editor.Stdout, draft.Editor.Stderr = in, out, out
	return draft.Finish(draft.Editor.Run(), send)
}

// Draft is a private copy of some files, under their real names so that the editor knows their language.
type Draft struct {
	// Editor is ready to run once its streams are set.
	Editor *exec.Cmd
	dir    string
	files  []api.File
}

// Open writes the draft. The caller runs its Editor and then calls Finish.
func Open(ctx context.Context, files []api.File) (*Draft, error) {
	if len(files) == 0 {
		return nil, errors.New("this task has no file to edit")
	}
	words, err := command()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "mechanic-edit-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the draft: %w", err)
	}
	d := &Draft{dir: dir, files: files}
	args := slices.Concat(words[1:], lineFlag(words[0], files[0].Line))
	for _, f := range files {
		if err := d.write(f); err != nil {
			return nil, errors.Join(fmt.Errorf("write the draft of %s: %w", f.Path, err), os.RemoveAll(dir))
		}
		args = append(args, d.path(f))
	}
	d.Editor = exec.CommandContext(ctx, words[0], args...)
	// An editor that is asked to stop restores the terminal and keeps its swap file.
	d.Editor.Cancel = func() error { return d.Editor.Process.Signal(syscall.SIGTERM) }
	return d, nil
}

// Finish takes the editor's result, hands the saved files to send, and removes the draft.
// If the editor or send failed, a changed draft stays and the error says where.
func (d *Draft) Finish(editorErr error, send func([]api.File) error) error {
	if editorErr != nil {
		editorErr = fmt.Errorf("the editor %s failed: %w (set $VISUAL or $EDITOR to choose another)", d.Editor.Args[0], editorErr)
	}
	saved, changed, err := d.read()
	if err == nil && !changed {
		return errors.Join(cmp.Or(editorErr, ErrUnchanged), os.RemoveAll(d.dir))
	}
	err = cmp.Or(editorErr, err)
	if err == nil {
		err = send(saved)
	}
	if err != nil {
		return &KeptError{Path: d.where(), Err: err}
	}
	return os.RemoveAll(d.dir)
}

// Abandon is Finish for a caller that must stop first.
func (d *Draft) Abandon() error {
	return d.Finish(nil, func([]api.File) error { return errors.New("the edit was interrupted") })
}

// KeptError is a failure that left a person's text on disk.
type KeptError struct {
	Path string
	Err  error
}

func (e *KeptError) Error() string { return fmt.Sprintf("%v; your text is in %s", e.Err, e.Path) }
func (e *KeptError) Unwrap() error { return e.Err }

func (d *Draft) path(f api.File) string { return filepath.Join(d.dir, filepath.FromSlash(f.Path)) }

func (d *Draft) where() string {
	if len(d.files) == 1 {
		return d.path(d.files[0])
	}
	return d.dir
}

func (d *Draft) write(f api.File) error {
	if !filepath.IsLocal(f.Path) {
		return errors.New("it is outside the project")
	}
	if err := os.MkdirAll(filepath.Dir(d.path(f)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(d.path(f), f.Content, 0o600)
}

func (d *Draft) read() (saved []api.File, changed bool, err error) {
	saved = slices.Clone(d.files)
	for i, f := range saved {
		content, err := os.ReadFile(d.path(f))
		if err != nil {
			return nil, false, fmt.Errorf("read the draft back: %w", err)
		}
		// A file that does not exist yet, and was left empty, goes back as no file.
		if !bytes.Equal(content, f.Content) {
			saved[i].Content, changed = content, true
		}
	}
	return saved, changed, nil
}

// command splits the person's choice of editor into words, as a shell would.
func command() ([]string, error) {
	choice := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	if _, err := exec.LookPath(choice); err == nil {
		return []string{choice}, nil // Its path may hold spaces.
	}
	words, err := shell.Fields(choice, nil)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("cannot read the editor command %q: check the quotes in $VISUAL and $EDITOR", choice)
	}
	return words, nil
}

// lineFlag opens the first file at a line, in the editors known to take +N.
// Any other would open a file of that name.
func lineFlag(program string, line int) []string {
	known := []string{"vi", "vim", "nvim", "gvim", "mvim", "nano", "pico", "emacs", "emacsclient", "micro", "kak", "hx", "joe", "mg"}
	if line < 1 || !slices.Contains(known, filepath.Base(program)) {
		return nil
	}
	return []string{"+" + strconv.Itoa(line)}
}
