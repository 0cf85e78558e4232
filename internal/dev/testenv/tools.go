package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// sharedTools is where `make tools` has mechanic install its own tools. It is read before any test can change the environment.
var sharedTools = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "mechanic", "tools")

// ToolsCache returns a new XDG_CACHE_HOME in which mechanic's tools are installed. All tests share them, so none may change them.
func ToolsCache(t testing.TB) string {
	t.Helper()
	cacheHome := t.TempDir()
	own := filepath.Join(cacheHome, "mechanic")
	if err := cmp.Or(os.Mkdir(own, 0o700), os.Symlink(sharedTools, filepath.Join(own, "tools"))); err != nil {
		t.Fatal(err)
	}
	return cacheHome
}

// UseTools gives the test's own process such a cache.
func UseTools(t testing.TB) {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", ToolsCache(t))
}
