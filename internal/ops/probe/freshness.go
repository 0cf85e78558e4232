package probe

import (
	"cmp"
	"context"
	"os"
	"time"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// checkFreshness tells whether a job still runs from the age of its newest output.
func checkFreshness(_ context.Context, c *checkRun) result {
	pattern := c.Path.Value
	if pattern == "" {
		return c.unconfigured(c.Path, `"path"`)
	}
	pattern = files.PatternOf(c.config.Root, pattern)
	matches, err := files.Glob(c.config.Root, []string{pattern})
	if err != nil {
		return down("bad path", "%v", err)
	}
	var newest string
	var written time.Time
	for _, name := range matches {
		// The Finder writes its file whenever someone looks at the folder.
		info, err := os.Stat(pathname.Abs(c.config.Root, name))
		if err == nil && info.Name() != ".DS_Store" && (newest == "" || info.ModTime().After(written)) {
			newest, written = name, info.ModTime()
		}
	}
	maxAge := cmp.Or(c.MaxAge.Duration, 24*time.Hour)
	if newest == "" {
		return down("missing", "no file matches %s, want one written within %s", pattern, duration(maxAge))
	}
	age := max(c.now.Sub(written), 0)
	return okIf(age <= maxAge, roughAge(age), "%s was last written %s ago, want within %s", newest, duration(age), duration(maxAge))
}
