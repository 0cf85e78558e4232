package files

import (
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
)

// Spelling returns an absolute path as its folders list it. A Mac opens a name
// in any letter case, and with accents composed or not, so one file has many paths.
func Spelling(absolute string) string {
	if runtime.GOOS != "darwin" {
		return absolute
	}
	return "/" + spelling(os.DirFS("/"), absolute[1:])
}

func spelling(disk fs.FS, typed string) (stored string) {
	for name := range strings.SplitSeq(typed, "/") {
		entries, _ := fs.ReadDir(disk, path.Join(".", stored)) // in a folder that cannot be listed, the name stays as typed
		exact := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
		for i := 0; !exact && i < len(entries); i++ {
			if fold(entries[i].Name()) == fold(name) {
				name, exact = entries[i].Name(), true
			}
		}
		stored = path.Join(stored, name)
	}
	return stored
}
