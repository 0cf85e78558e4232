package syntax

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// Limits on the store of last good versions. It has what git lacks: the save just before a mistake.
const (
	maxGoodFiles = 2 * fewFiles
	maxGoodSize  = 512 << 10
)

// History reads a file at a revision of git, or from its index if rev is empty.
type History interface {
	Show(ctx context.Context, rev, path string) ([]byte, error)
}

// LastGood returns the latest version of a file known to parse: the one last seen here,
// else the one in git's index, else at HEAD. It is nil if there is none.
func (c *Checker) LastGood(ctx context.Context, history History, path string) []byte {
	good := func(src []byte, err error) bool {
		if err != nil || len(src) == 0 || len(src) > MaxSize {
			return false
		}
		problem, err := parseFile(ctx, c.interpreters, path, src)
		return problem == nil && err == nil
	}
	if src, err := os.ReadFile(c.goodPath(path)); good(src, err) {
		return src
	}
	for _, rev := range []string{"", "HEAD"} {
		if src, err := history.Show(ctx, rev, path); good(src, err) {
			return src
		}
	}
	return nil
}

func (c *Checker) goodDir() string { return filepath.Join(c.cacheDir, "good") }

func (c *Checker) goodPath(path string) string {
	return filepath.Join(c.goodDir(), strconv.FormatUint(xxhash.Sum64String(path), 16))
}

// keepGood stores src, or drops the older version if src is not to be stored. Failure
// goes unreported: a repair only has less to go on.
func (c *Checker) keepGood(path string, src []byte, store bool) {
	switch {
	case len(bytes.TrimSpace(src)) == 0: // An editor empties a file on its way to saving it.
	case store && len(src) <= maxGoodSize:
		_ = replaceFile(c.goodPath(path), src)
	default:
		_ = os.Remove(c.goodPath(path))
	}
}

// pruneGood halves a full store, oldest first.
func (c *Checker) pruneGood() {
	entries, _ := os.ReadDir(c.goodDir())
	if len(entries) <= maxGoodFiles {
		return
	}
	var kept []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			kept = append(kept, info)
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range kept[min(len(kept), maxGoodFiles/2):] {
		_ = os.Remove(filepath.Join(c.goodDir(), info.Name()))
	}
}
