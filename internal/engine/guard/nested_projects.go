package guard

import (
	"fmt"
	"os"
	"path/filepath"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// protectedElsewhere asks the other projects that hold a file: those inside this one, and
// those around it in the same repository. What is protected must not depend on where mechanic was started.
func (g *Guard) protectedElsewhere(name string) (why string) {
	has := func(dir, entry string) bool {
		_, err := os.Lstat(filepath.Join(dir, entry))
		return err == nil
	}
	file := filepath.Join(g.checkout, name)
	for dir := range pathname.FoldersAbove(file) {
		if dir != g.checkout && has(dir, config.FileName) {
			other := pathname.Rel(g.checkout, filepath.Join(dir, config.FileName))
			if protected, err := protectedIn(dir); err != nil {
				return fmt.Sprintf("may be protected by %s, which cannot be read (%v)", other, err)
			} else if protected.MatchFold(pathname.Rel(dir, file)) {
				return "is protected by " + other
			}
		}
		if len(dir) <= len(g.checkout) && has(dir, ".git") {
			break
		}
	}
	return ""
}

func protectedIn(root string) (files.Patterns, error) {
	cfg, err := config.Load(root)
	if err != nil {
		return files.Patterns{}, err
	}
	return files.Compile(cfg.Protected)
}
