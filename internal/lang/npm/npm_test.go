package npm

import (
	"path/filepath"
	"testing"

	"mechanic/internal/dev/testenv"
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
		if got := In(root).Command("tests", "."); got != c.want {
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
