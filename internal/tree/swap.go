package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// StaleError means that a file is no longer what a change was made from.
type StaleError struct{ Path string }

func (e *StaleError) Error() string { return e.Path + " has changed since the diff was made" }

// Swap replaces a file's Before with its After, or changes nothing. It keeps the
// file's mode, owner, ACL and attributes, and writes through a link.
//
// Comparing and then renaming would lose a save made between the two. So the new
// file is exchanged with the old in one call, and the one that came out is compared.
func (d Dir) Swap(f diff.File) error {
	real, err := d.Resolve(f.Path)
	if err != nil {
		return err
	}
	path := d.Abs(real)
	if now, err := ReadFile(path); err != nil {
		return err
	} else if !diff.Same(now, f.Before) {
		return &StaleError{f.Path}
	}
	switch {
	case !f.Changed():
		return nil
	case f.After == nil:
		err = remove(path, f.Before)
	case f.Before == nil:
		err = create(path, f.After)
	default:
		err = replace(path, f)
	}
	if errors.Is(err, errDisplaced) {
		return &StaleError{f.Path}
	} else if err != nil {
		return fmt.Errorf("write %s: %w", f.Path, cause(err))
	}
	return syncFolder(filepath.Dir(path))
}

var errDisplaced = errors.New("the file was saved meanwhile")

// spare is where the new file is written, and where the old one lands. Its name
// holds the new content's hash, so that recovery can tell which of the two it is.
func spare(path string, incoming []byte) string {
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".mechanic-%.8s-%.16s.tmp", task.HashOf([]byte(filepath.Base(path))), task.HashOf(incoming)))
}

func replace(path string, f diff.File) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only; make it writable and try again")
	}
	other := spare(path, f.After)
	if err := writeNew(other, f.After, path); err != nil {
		return err
	}
	if err := exchange(other, path); err != nil {
		os.Remove(other)
		if errors.Is(err, fs.ErrNotExist) {
			return errDisplaced
		}
		// Some network file systems cannot exchange. There, the check in Swap is all there is.
		if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
			return errors.Join(writeNew(other, f.After, path), os.Rename(other, path))
		}
		return err
	}
	// Put back a save that came out. If that brings out a newer one still, put that back too.
	var result error
	for expected, put := f.Before, f.After; ; result = errDisplaced {
		out, err := ReadFile(other)
		if err != nil {
			return err
		}
		if diff.Same(out, expected) {
			os.Remove(other)
			return result
		}
		if err := exchange(other, path); err != nil {
			return err
		}
		expected, put = put, out
	}
}

func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	other := spare(path, content)
	if err := writeNew(other, content, ""); err != nil {
		return err
	}
	defer os.Remove(other)
	// Unlike a rename, a link never replaces a file.
	if err := os.Link(other, path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return errDisplaced
}

func remove(path string, expected []byte) error {
	other := spare(path, nil)
	if err := os.Rename(path, other); err != nil {
		return err
	}
	if out, _ := ReadFile(other); !diff.Same(out, expected) {
		return errors.Join(errDisplaced, os.Rename(other, path))
	}
	return os.Remove(other)
}

// writeNew writes a durable file, which is like the one at original in all but content, if that is given.
func writeNew(path string, content []byte, original string) (err error) {
	var file *os.File
	if original == "" {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOFOLLOW, 0o666)
	} else {
		file, err = createLike(path, original)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err == nil && original != "" {
		err = copyOwnerAndMode(original, file)
	}
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		os.Remove(path)
	}
	return err
}

func copyOwnerAndMode(original string, to *os.File) error {
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	// Only root can give a file away, but anyone can keep it in a group of theirs.
	owner := info.Sys().(*syscall.Stat_t)
	_, _ = to.Chown(-1, int(owner.Gid)), to.Chown(int(owner.Uid), -1)
	return to.Chmod(info.Mode())
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return nil // the file is written; only its durability is in doubt
	}
	_ = folder.Sync() // not every file system can
	return folder.Close()
}

// cause drops the spare file's name from an error.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

// TryExchange exchanges two new files in dir, as a write does, and says why that failed.
func TryExchange(dir string) error {
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	if err := errors.Join(writeNew(a, []byte("a"), ""), writeNew(b, []byte("b"), "")); err != nil {
		return err
	}
	if err := exchange(a, b); err != nil {
		return err
	}
	inA, errA := os.ReadFile(a)
	inB, errB := os.ReadFile(b)
	if string(inA) != "b" || string(inB) != "a" {
		return errors.Join(errors.New("the call succeeded, but they did not change places"), errA, errB)
	}
	return nil
}

// Recover deals with the spare files that a crash left while f was being written or
// taken back. One that holds a person's save goes back in place.
func (d Dir) Recover(f diff.File) error {
	real, err := d.Resolve(f.Path)
	if err != nil {
		return err
	}
	path := d.Abs(real)
	entries, _ := os.ReadDir(filepath.Dir(path)) // no folder, no spare
	prefix := strings.TrimSuffix(filepath.Base(spare(path, nil)), ".tmp")
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		other := filepath.Join(filepath.Dir(path), entry.Name())
		now, _ := ReadFile(path)
		out, _ := ReadFile(other)
		exchanged := other == spare(path, now)
		if exchanged && !diff.Same(out, f.Before) && !diff.Same(out, f.After) {
			err = os.Rename(other, path)
		} else {
			err = os.Remove(other)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// SwapAll swaps each file in turn, and takes none back if one fails. It is for a tree that can be thrown away.
func (d Dir) SwapAll(files []diff.File) error {
	for _, f := range files {
		if err := d.Swap(f); err != nil {
			return err
		}
	}
	return nil
}
