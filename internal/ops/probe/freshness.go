package probe

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// checkFreshness knows that a job runs by what it writes.
func checkFreshness(_ context.Context, v *visit) result {
	pattern := v.Path.Value
	if pattern == "" {
		return v.lacking(v.Path, `"path"`)
	}
	if info, err := os.Stat(pathname.Abs(v.config.Root, pattern)); err == nil && info.IsDir() {
		pattern = filepath.Join(pattern, "**")
	}
	matches, err := files.Glob(v.config.Root, []string{pattern})
	if err != nil {
		return down("bad path", "%v", err)
	}
	var newest string
	var written time.Time
	for _, name := range matches {
		// The Finder writes its file whenever someone looks at the folder.
		info, err := os.Stat(pathname.Abs(v.config.Root, name))
		if err == nil && info.Name() != ".DS_Store" && (newest == "" || info.ModTime().After(written)) {
			newest, written = name, info.ModTime()
		}
	}
	maxAge := cmp.Or(v.MaxAge.Duration, 24*time.Hour)
	if newest == "" {
		return down("missing", "no file matches %s, want one written within %s", pattern, brief(maxAge))
	}
	age := max(v.now.Sub(written), 0)
	return judge(age <= maxAge, rough(age), "%s was last written %s ago, want within %s", newest, brief(age), brief(maxAge))
}
