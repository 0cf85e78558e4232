package syntax

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// A tree's check is mostly system calls, and package os makes three more for each
// file than are needed. These go straight to the system, relative to an open folder.

// settleTime is the coarsest tick of a file system's clock. A file changed within it
// can change again and keep its stamp.
const settleTime = 2 * time.Second

type fileInfo struct {
	// stamp hashes size, inode and both times. No program can set the change time back.
	stamp             uint64
	size              int64
	modified, changed time.Time
	regular           bool
}

func statAt(dir int, name string) (fileInfo, error) {
	var st unix.Stat_t
	if _, err := retry(func() (int, error) { return 0, unix.Fstatat(dir, name, &st, 0) }); err != nil {
		return fileInfo{}, err
	}
	fields := make([]byte, 0, 32)
	for _, field := range [...]uint64{st.Ino, uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano())} {
		fields = binary.LittleEndian.AppendUint64(fields, field)
	}
	return fileInfo{
		stamp: xxhash.Sum64(fields), size: st.Size, regular: st.Mode&unix.S_IFMT == unix.S_IFREG,
		modified: time.Unix(st.Mtim.Unix()), changed: time.Unix(st.Ctim.Unix()),
	}, nil
}

var errTooLarge = errors.New("larger than the limit of 5 MB")

// readAt reads a file that was size bytes long a moment ago.
func readAt(dir int, name string, size int64) ([]byte, error) {
	if size > MaxSize {
		return nil, errTooLarge
	}
	fd, err := retry(func() (int, error) { return unix.Openat(dir, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0) })
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	for src := make([]byte, 0, size+1); len(src) <= MaxSize; src = slices.Grow(src, 1) {
		n, err := retry(func() (int, error) { return unix.Read(fd, src[len(src):cap(src)]) })
		if err != nil || n == 0 {
			return src, err
		}
		src = src[:len(src)+n]
	}
	return nil, errTooLarge
}

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

func appendFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(data)
	return err
}

// replaceFile is atomic, and only the owner can read the file.
func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
