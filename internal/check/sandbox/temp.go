package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"mechanic/internal/text/pathname"
)

// Temp is the temporary folder of one command.
type Temp struct{ Dir string }

// appleTemp is where Apple's programs keep temporary files, whatever TMPDIR says. It is "" on Linux.
var appleTemp = sync.OnceValue(func() string {
	if runtime.GOOS != "darwin" {
		return ""
	}
	dir, _ := exec.Command("/usr/bin/getconf", "DARWIN_USER_TEMP_DIR").Output() // without it, TMPDIR is the best guess
	return strings.TrimSpace(string(dir))
})

// NewTemp makes an empty one.
func NewTemp() (Temp, error) {
	dir, err := os.MkdirTemp(appleTemp(), "mechanic")
	return Temp{pathname.Real(dir)}, err
}

// Env sends a command's temporary files there. Apple's mktemp, and the cache of the
// stubs in /usr/bin, can be moved only to a folder inside their usual one, by its name.
func (t Temp) Env() []string {
	if appleTemp() == "" {
		return []string{"TMPDIR=" + t.Dir}
	}
	return []string{"TMPDIR=" + t.Dir, "DIRHELPER_USER_DIR_SUFFIX=" + filepath.Base(t.Dir), "xcrun_db=" + filepath.Join(t.Dir, "xcrun_db")}
}

// Remove deletes it, and the folders that macOS makes under the same name for caches and data.
func (t Temp) Remove() {
	os.RemoveAll(t.Dir)
	if appleTemp() != "" {
		for _, kind := range []string{"C", "0"} {
			os.RemoveAll(filepath.Join(t.Dir, "..", "..", kind, filepath.Base(t.Dir)))
		}
	}
}
