package files

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/text/pathname"
)

// repository holds the little of git's own state that decides what is ignored.
type repository struct {
	dir          string
	excludeFiles []string // Weakest first.
	ignoreCase   bool
	tracked      func() []string // Sorted. Read only once a rule has matched something.
}

func openRepository(top string) *repository {
	gitDir := filepath.Join(top, ".git")
	if elsewhere, ok := strings.CutPrefix(readText(gitDir), "gitdir:"); ok { // A submodule or a linked work tree.
		gitDir = pathname.Abs(top, strings.TrimSpace(elsewhere))
	}
	common := pathname.Abs(gitDir, strings.TrimSpace(readText(filepath.Join(gitDir, "commondir"))))
	userDir := pathname.Abs(top, filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git"))
	configs := []string{filepath.Join(userDir, "config"), pathname.Abs(top, "~/.gitconfig")}
	if only := os.Getenv("GIT_CONFIG_GLOBAL"); only != "" {
		configs = []string{only}
	}
	config := readConfig(append(configs, filepath.Join(common, "config")))
	r := &repository{
		dir: gitDir,
		excludeFiles: []string{
			pathname.Abs(top, cmp.Or(config["excludesfile"], filepath.Join(userDir, "ignore"))),
			filepath.Join(common, "info", "exclude"),
		},
		ignoreCase: config["ignorecase"] == "true",
	}
	r.tracked = sync.OnceValue(func() []string {
		hashSize := 20
		if config["objectformat"] == "sha256" {
			hashSize = 32
		}
		index, _ := os.ReadFile(filepath.Join(gitDir, "index"))
		names := indexNames(index, hashSize)
		if r.ignoreCase {
			for i, name := range names {
				names[i] = strings.ToLower(name)
			}
			slices.Sort(names)
		}
		return names
	})
	return r
}

// tracks reports whether the index holds name, or anything under it.
func (r *repository) tracks(name string) bool {
	names := r.tracked()
	if _, found := slices.BinarySearch(names, name); found {
		return true
	}
	i, _ := slices.BinarySearch(names, name+"/")
	return i < len(names) && strings.HasPrefix(names[i], name+"/")
}

// readConfig ignores sections: the keys wanted here occur in only one each.
func readConfig(names []string) map[string]string {
	config := map[string]string{}
	for _, name := range names {
		for line := range strings.Lines(readText(name)) {
			if key, value, ok := strings.Cut(line, "="); ok {
				config[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(value, " \t\r\n\"")
			}
		}
	}
	return config
}

// indexNames reads the paths in an index of version 2, 3 or 4: see gitformat-index(5).
func indexNames(index []byte, hashSize int) (names []string) {
	const headerSize, statSize, extendedFlag = 12, 40, 0x40
	if len(index) < headerSize || string(index[:4]) != "DIRC" {
		return nil
	}
	compressed := binary.BigEndian.Uint32(index[4:]) == 4
	rest, previous := index[headerSize:], ""
	for range binary.BigEndian.Uint32(index[8:]) {
		at := statSize + hashSize + 2
		if at < len(rest) && rest[at-2]&extendedFlag != 0 {
			at += 2
		}
		shared := 0
		if compressed && at < len(rest) {
			dropped, size := offsetVarint(rest[at:])
			shared, at = len(previous)-dropped, at+size
		}
		length := bytes.IndexByte(rest[min(at, len(rest)):], 0)
		if length < 0 || shared < 0 || shared > len(previous) {
			break
		}
		previous = previous[:shared] + string(rest[at:at+length])
		names = append(names, previous)
		end := at + length + 1
		if !compressed {
			end = (end + 7) &^ 7
		}
		rest = rest[min(end, len(rest)):]
	}
	return names
}

func offsetVarint(b []byte) (value, size int) {
	for value = -1; size < len(b); {
		value = (value+1)<<7 | int(b[size]&0x7f)
		size++
		if b[size-1] < 0x80 {
			break
		}
	}
	return value, size
}
