package snapshot

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"mechanic/internal/tree"
	"mechanic/internal/tree/files"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// updater makes the snapshot's files what was planned. Code that nobody has read has had the run of
// them, so it follows no link there, and replaces a file rather than write to it.
type updater struct {
	paths
	group  *errgroup.Group
	stamps *stamps
}

// update brings the folder above the snapshot's top into line with wanted.
func update(ctx context.Context, at paths, wanted *folder) error {
	above, record := filepath.Dir(at.top), filepath.Join(at.dir, "stamps")
	if err := os.MkdirAll(above, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(above)
	if err != nil {
		return err
	}
	u := &updater{paths: at, stamps: readStamps(record)}
	u.group, ctx = newGroup(ctx)
	u.group.Go(func() error { return u.folder(ctx, root, wanted) })
	err = u.group.Wait()
	return errors.Join(err, u.stamps.write(record, err == nil))
}

// pair is one of the user's folders and its copy, both open.
type pair struct {
	source       string
	root         *os.Root
	fromFD, toFD int
}

// folder updates one folder and those below it, and closes root.
func (u *updater) folder(ctx context.Context, root *os.Root, wanted *folder) error {
	defer root.Close()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := u.entries(root, wanted); err != nil {
		return err
	}
	for name, e := range wanted.entries {
		if e.folder == nil {
			continue
		}
		sub, err := root.OpenRoot(name)
		if err == nil {
			err = fork(u.group, func() error { return u.folder(ctx, sub, e.folder) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *updater) entries(root *os.Root, wanted *folder) error {
	to, err := root.OpenFile(".", os.O_RDONLY|unix.O_NONBLOCK, 0) // the flag saves Go four system calls
	if err != nil {
		return err
	}
	defer to.Close()
	present, err := to.Readdirnames(0)
	if err != nil {
		return err
	}
	dir := pair{source: wanted.source, root: root, toFD: int(to.Fd())}
	for _, name := range present {
		if _, keep := wanted.entries[name]; !keep {
			if err := dir.remove(name); err != nil {
				return err
			}
		}
	}
	// If the user's folder has gone, so have its files, and each stat says so.
	if dir.fromFD, err = unix.Open(wanted.source, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
		defer unix.Close(dir.fromFD)
	} else if !files.IsAbsent(err) {
		return &fs.PathError{Op: "open", Path: wanted.source, Err: err}
	}
	for name, e := range wanted.entries {
		switch {
		case e.folder != nil:
			err = dir.makeFolder(name)
		case e.link != "":
			err = dir.makeLink(name, e.link)
		default:
			err = u.file(dir, name, e.follow)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *updater) file(dir pair, name string, follow bool) error {
	from := stat(dir.fromFD, name, follow)
	if from.is(unix.S_IFLNK) {
		if target, err := os.Readlink(filepath.Join(dir.source, name)); err == nil {
			return dir.makeLink(name, u.retarget(dir.source, target, u.checkout))
		}
	}
	if !from.is(unix.S_IFREG) { // it went after it was listed
		return dir.remove(name)
	}
	to := stat(dir.toFD, name, false)
	if !u.stamps.known(from, to) && !dir.equal(name, from, to) {
		if err := dir.copy(name, from.permissions()); err != nil {
			return err
		}
		to = stat(dir.toFD, name, false)
	}
	u.stamps.add(from, to)
	return nil
}

func (d pair) remove(name string) error {
	if d.root.RemoveAll(name) == nil {
		return nil
	}
	return tree.Dir(d.root.Name()).RemoveAll(name)
}

func (d pair) makeFolder(name string) error {
	const mode = 0o755
	switch is := stat(d.toFD, name, false); {
	case !is.is(unix.S_IFDIR):
		if err := errors.Join(d.remove(name), d.root.Mkdir(name, mode)); err != nil {
			return err
		}
	case is.permissions() == mode:
		return nil
	}
	return d.root.Chmod(name, mode)
}

func (d pair) makeLink(name, target string) error {
	if is, _ := d.root.Readlink(name); is == target {
		return nil
	}
	return errors.Join(d.remove(name), d.root.Symlink(target, name))
}

// equal compares a file with its copy by content.
func (d pair) equal(name string, from, to stamp) bool {
	if !to.is(unix.S_IFREG) || to.size != from.size || to.permissions() != from.permissions() || to.links != 1 {
		return false
	}
	original, ok := digest(os.Open(filepath.Join(d.source, name)))
	copied, copyOK := digest(d.root.Open(name))
	return ok && copyOK && original == copied
}

func digest(file *os.File, err error) (sum uint64, ok bool) {
	if err != nil {
		return 0, false
	}
	defer file.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, file)
	return hash.Sum64(), err == nil
}

// copy leaves out a file that has gone, or that the user may not read.
func (d pair) copy(name string, mode fs.FileMode) error {
	if err := d.remove(name); err != nil {
		return err
	}
	from, err := os.Open(filepath.Join(d.source, name))
	if files.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer from.Close()
	to, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from) // Linux shares the blocks where the file system can
	return errors.Join(err, to.Chmod(mode), to.Close())
}
