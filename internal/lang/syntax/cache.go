package syntax

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"sync"

	"mechanic/internal/lang/parse"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// The cache is a log of fixed-size records, so that one save appends 32 bytes however
// large the tree is. Each record is a fact about one version of one file and stays
// true, so processes need no lock: losing or reordering records costs only time.
type cache struct {
	path string
	seed uint64 // identifies this build, so that another build's records fail their checksum

	mu         sync.Mutex
	entries    map[uint64]record // by the hash of the file's path
	records    int               // in the log, counting the outdated ones
	appendable bool
	pending    []byte
}

type record struct {
	stamp   uint64 // zero if the next write might not change it
	content uint64
	state   state
}

type state uint8

const (
	unseen state = iota
	parses
	recheck // broken or skipped: parsed again each time, since an interpreter may have changed
	exempt  // plus a parse.Exemption
)

func exemptAs(why parse.Exemption) state { return exempt + state(why) }

const (
	recordSize = 32
	maxLogSize = 32 << 20 // Deleted files leave records behind, so past this it starts again.
)

func loadCache(dir string, maxSize int) *cache {
	program, _ := os.Executable()
	build, _ := statAt(unix.AT_FDCWD, program)
	c := &cache{path: filepath.Join(dir, "verdicts"), seed: build.stamp}
	log, err := os.ReadFile(c.path)
	c.appendable = err == nil && len(log)%recordSize == 0 && len(log) <= maxSize
	if !c.appendable {
		log = nil
	}
	c.entries = make(map[uint64]record, len(log)/recordSize)
	for ; len(log) > 0; log = log[recordSize:] {
		word := func(n int) uint64 { return binary.LittleEndian.Uint64(log[8*n:]) }
		if word(3)>>8 != c.checksum(log[:25]) {
			c.appendable = false
			continue
		}
		c.entries[word(0)] = record{word(1), word(2), state(log[24])}
		c.records++
	}
	return c
}

func (c *cache) checksum(fields []byte) uint64 { return (xxhash.Sum64(fields) ^ c.seed) >> 8 }

func (c *cache) appendRecord(log []byte, key uint64, e record) []byte {
	for _, word := range []uint64{key, e.stamp, e.content, uint64(e.state)} {
		log = binary.LittleEndian.AppendUint64(log, word)
	}
	fields := log[len(log)-recordSize:]
	binary.LittleEndian.PutUint64(fields[24:], c.checksum(fields[:25])<<8|uint64(e.state))
	return log
}

func (c *cache) get(path string) record {
	key := xxhash.Sum64String(path)
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries[key]
}

func (c *cache) put(path string, e record) {
	key := xxhash.Sum64String(path)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[key] != e {
		c.entries[key] = e
		c.pending = c.appendRecord(c.pending, key, e)
	}
}

// flush reports no failure: a check is as right without a cache.
func (c *cache) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.pending) == 0 {
		return
	}
	c.records += len(c.pending) / recordSize
	c.appendable = c.appendable && c.records <= 2*len(c.entries)+1024
	if c.appendable {
		c.appendable = appendFile(c.path, c.pending) == nil
	}
	if !c.appendable {
		log := make([]byte, 0, len(c.entries)*recordSize)
		for key, e := range c.entries {
			log = c.appendRecord(log, key, e)
		}
		c.records, c.appendable = len(c.entries), replaceFile(c.path, log) == nil
	}
	c.pending = nil
}
