package snapshot

import (
	"encoding/binary"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// stamp is what a stat says of a file. Every write moves changed, and no program can set it back.
type stamp struct {
	inode, size, mode, links uint64
	modified, changed        int64
}

// stat returns the zero stamp for a file that is not there.
func stat(dir int, name string, follow bool) stamp {
	flags := unix.AT_SYMLINK_NOFOLLOW
	if follow {
		flags = 0
	}
	var s unix.Stat_t
	err := unix.Fstatat(dir, name, &s, flags)
	for err == unix.EINTR {
		err = unix.Fstatat(dir, name, &s, flags)
	}
	if err != nil {
		return stamp{}
	}
	return stamp{s.Ino, uint64(s.Size), uint64(s.Mode), uint64(s.Nlink), s.Mtim.Nano(), s.Ctim.Nano()} //nolint:unconvert // Nlink's type depends on the system
}

func (s stamp) is(kind uint64) bool { return s.mode&unix.S_IFMT == kind }

func (s stamp) permissions() fs.FileMode { return fs.FileMode(s.mode).Perm() }

// settles is the time from which another write is sure to change the stamp. File systems read a coarse clock.
func (s stamp) settles() int64 {
	if s.changed%int64(time.Second) == 0 {
		return s.changed + int64(2*time.Second)
	}
	return s.changed + int64(20*time.Millisecond)
}

// stamps remembers which files were equal to their copies, as one hash of both stamps for each.
// Any other file is compared by content, so a record that is lost or stale costs only time.
type stamps struct {
	started int64
	before  map[uint64]struct{}

	mu  sync.Mutex
	now []equalPair
}

type equalPair struct {
	hash        uint64
	copySettles int64
}

func readStamps(path string) *stamps {
	record, _ := os.ReadFile(path)
	s := &stamps{started: time.Now().UnixNano(), before: make(map[uint64]struct{}, len(record)/8), now: make([]equalPair, 0, len(record)/8)}
	for hash := range slices.Chunk(record[:len(record)&^7], 8) {
		s.before[binary.LittleEndian.Uint64(hash)] = struct{}{}
	}
	return s
}

func hashOf(from, to stamp) uint64 {
	fields := make([]byte, 0, 80)
	for _, s := range [...]stamp{from, to} {
		for _, field := range [...]uint64{s.inode, s.size, s.mode, uint64(s.modified), uint64(s.changed)} {
			fields = binary.LittleEndian.AppendUint64(fields, field)
		}
	}
	return xxhash.Sum64(fields)
}

func (s *stamps) known(from, to stamp) bool {
	_, ok := s.before[hashOf(from, to)]
	return ok
}

// add notes that a file equals its copy, unless it is so fresh that a save since might not show.
func (s *stamps) add(from, to stamp) {
	if from.settles() > s.started || !to.is(unix.S_IFREG) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = append(s.now, equalPair{hashOf(from, to), to.settles()})
}

// write leaves out copies so fresh that the holder's first write might not show.
// An update that did not finish keeps the old record too, for the files that it did not reach.
func (s *stamps) write(path string, finished bool) error {
	if finished {
		clear(s.before)
	}
	now := time.Now().UnixNano()
	record := make([]byte, 0, 8*len(s.now))
	for _, pair := range s.now {
		if pair.copySettles <= now {
			record = binary.LittleEndian.AppendUint64(record, pair.hash)
			delete(s.before, pair.hash)
		}
	}
	for hash := range s.before {
		record = binary.LittleEndian.AppendUint64(record, hash)
	}
	os.Remove(path) // ext4 would flush a file that is emptied and rewritten
	return os.WriteFile(path, record, 0o600)
}
