package registry

import (
	"path/filepath"
	"testing"

	"mechanic/internal/dev/testenv"
)

func TestUnpackTakesEachReleaseOnce(t *testing.T) {
	source, cache := t.TempDir(), filepath.Join(t.TempDir(), "cache")
	testenv.Write(t, source, map[string]string{"package.json": `{"name": "@sample/one", "version": "1.0.0"}`})
	for name, value := range map[string]string{"npm_config_offline": "true", "npm_config_update_notifier": "false", "npm_config_cache": t.TempDir()} {
		t.Setenv(name, value)
	}
	for _, content := range []string{"first", "second"} {
		testenv.Write(t, source, map[string]string{"index.js": content})
		if err := Unpack(t.Context(), cache, source, source); err != nil {
			t.Fatal(err)
		}
		if got := testenv.Read(t, Unpacked(cache, source), "index.js"); got != "first" {
			t.Errorf("the cache holds %q", got)
		}
	}
}
