package npm

import (
	"path/filepath"
	"testing"

	"mechanic/internal/testenv"
)

func TestTheTestCommandOfAFolder(t *testing.T) {
	const jest = `{"scripts": {"test": "jest"}}`
	for _, c := range []struct {
		files map[string]string
		want  string
	}{
		{map[string]string{"package.json": "\ufeff" + jest, "../yarn.lock": ""}, "npm run test"},
		{map[string]string{"package.json": jest, "pnpm-lock.yaml": ""}, "pnpm run test"},
		{map[string]string{"package.json": `{"packageManager": "yarn@4.0.0", "scripts": {"test": "jest"}}`, "package-lock.json": ""}, "yarn run test"},
		{map[string]string{"package.json": `{"scripts": {"test": "npm run dev", "dev": "jest --watch"}}`}, ""},
		{map[string]string{"package.json": `{"scripts": {"test": "echo no test specified"}}`}, ""},
		{map[string]string{"package.json": "{"}, ""},
	} {
		root := filepath.Join(t.TempDir(), "project")
		testenv.Write(t, root, c.files)
		if got := In(root).Command(Test, "."); got != c.want {
			t.Errorf("got %q, want %q, for %q", got, c.want, c.files)
		}
	}
}

func TestExpand(t *testing.T) {
	m := Manifest{Scripts: map[string]string{"pretest": "yarn build", "build": "tsc", "test": "npm run -s unit", "unit": "jest", "loop": "npm run loop"}}
	for line, want := range map[string]string{
		"npm test": "tsc && jest", "pnpm run unit": "jest", "npm run loop": "npm run loop", "npm run none": "", "make test": "", "npm test -- a": "",
	} {
		if got := m.Expand(line); got != want {
			t.Errorf("%s came to %q", line, got)
		}
	}
}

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
