package watch

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// identity tells one file or folder from another under the same name.
type identity struct{ device, inode uint64 }

// stamp changes whenever its file does. The zero value is a missing file.
type stamp struct {
	identity
	size, modified, changed int64
	regular                 bool
}

func stampAt(dirFD int, name string) stamp {
	var st unix.Stat_t
	err := unix.Fstatat(dirFD, name, &st, 0)
	for err == unix.EINTR {
		err = unix.Fstatat(dirFD, name, &st, 0)
	}
	if err != nil {
		return stamp{}
	}
	id := identity{uint64(st.Dev), st.Ino} //nolint:unconvert // Dev is narrower on macOS.
	return stamp{id, st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Mode&unix.S_IFMT == unix.S_IFREG}
}

func stampOf(path string) stamp { return stampAt(unix.AT_FDCWD, path) }

// recent reports whether the file system's clock may not have ticked between the
// stamp and now, so that one more write could leave the same stamp.
func (s stamp) recent(now time.Time) bool {
	tick := 20 * time.Millisecond
	if s.changed%int64(10*time.Millisecond) == 0 { // HFS+ or FAT
		tick = 2 * time.Second
	}
	return now.Sub(time.Unix(0, s.changed)).Abs() < tick
}

// largestHashed spares a busy log. A larger file cannot be rewritten within one tick.
const largestHashed = 5 << 20

// version is a stamp and, while that is recent, a hash of the content.
type version struct {
	stamp
	sum uint64
}

// update stores s, which was taken after now, and reports whether the file has changed.
func (v *version) update(s stamp, now time.Time, dir, name string) (differs bool) {
	differs = s != v.stamp
	var sum uint64
	recent := s.recent(now)
	if s.regular && s.size <= largestHashed && (recent || !differs && v.sum != 0) {
		sum = hashFile(filepath.Join(dir, name))
		differs = differs || v.sum != 0 && sum != v.sum
	}
	*v = version{stamp: s}
	if recent {
		v.sum = sum
	}
	return differs
}

func hashFile(path string) uint64 {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	hash := xxhash.New()
	_, _ = io.Copy(hash, io.LimitReader(file, largestHashed)) // A short read shows as a change, which is the safe side.
	return hash.Sum64()
}
