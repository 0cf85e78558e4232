package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

func TestTypeCheckersAreFoundWithNoConfig(t *testing.T) {
	const ts5, ts7 = "node_modules/typescript/lib/tsserver.js", "node_modules/typescript/bin/tsc"
	const needsVue = `{"dependencies": {"vue": "3"}}`
	const gopls = `gobin/gopls=#!/bin/sh` + "\n" + `echo '{"GoVersion": "go1.25.4", "Main": {"Version": "v0.20.0"}}'`
	for name, c := range map[string]struct {
		files []string // each a path, then "=content" or "->target"
		want  []string // each a folder, a name and a protocol
	}{
		"hoisted":         {[]string{ts5, "a/tsconfig.json", "b/tsconfig.json"}, []string{". tsc tsserver"}},
		"one for each":    {[]string{ts5, "b/" + ts7, "a/tsconfig.json", "b/tsconfig.json"}, []string{". tsc tsserver", "b tsc tsc"}},
		"linked to one":   {[]string{"store/" + ts5, "p/a/node_modules/typescript->store/node_modules/typescript", "p/b/node_modules/typescript->store/node_modules/typescript", "p/a/tsconfig.json", "p/b/tsconfig.json"}, []string{"p tsc tsserver"}},
		"no typescript":   {[]string{"web/tsconfig.json", "js/jsconfig.json", "testdata/tsconfig.json"}, []string{"web tsc missing"}},
		"an example":      {[]string{ts5, "tsconfig.json", "demo/tsconfig.json", "demo/package.json=" + needsVue}, []string{". tsc tsserver, not demo"}},
		"installed since": {[]string{ts5, "tsconfig.json", "demo/tsconfig.json", "demo/package.json=" + needsVue, "demo/node_modules/a"}, []string{". tsc tsserver"}},
		"a workspace":     {[]string{ts5, `package.json={"workspaces": ["web"]}`, "web/tsconfig.json", "web/package.json=" + needsVue}, []string{". tsc tsserver"}},
		"gopls":           {[]string{"bin/go", gopls, "go.mod=go 1.25.9", "tools/go.mod"}, []string{". gopls gopls"}},
		"an old gopls":    {[]string{"bin/go", gopls, "go.mod=go 1.26.0"}, []string{". go build go build"}},
		"a broken gopls":  {[]string{"bin/go", "gobin/gopls", "go.mod"}, []string{". go build go build"}},
		"go alone":        {[]string{"bin/go", "go.mod", "tools/go.mod"}, []string{". go build go build", "tools go build go build"}},
		"configured":      {[]string{"bin/ty", ".venv/bin/pyrefly", "pyproject.toml=[tool.pyrefly]"}, []string{". pyrefly pyrefly"}},
		"not installed":   {[]string{"bin/ty", "pyrefly.toml", "pyproject.toml"}, []string{". pyrefly missing"}},
		"mypy":            {[]string{"bin/ty", "bin/mypy", "mypy.ini", "pyproject.toml"}, []string{". mypy mypy"}},
		"a fork":          {[]string{"bin/basedpyright-langserver", "pyrightconfig.json"}, []string{". basedpyright pyright"}},
		"any server":      {[]string{"bin/pyright-langserver", "api/setup.py"}, []string{"api pyright pyright"}},
		"no server":       {[]string{"pyproject.toml"}, nil},
		"a mere script":   {[]string{"bin/ty", "package.json", "release.py"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			p := In(t.TempDir())
			t.Setenv("PATH", filepath.Join(p.Root, "bin"))
			t.Setenv("GOBIN", filepath.Join(p.Root, "gobin"))
			for _, file := range c.files {
				file, content, _ := strings.Cut(file, "=")
				file, target, isLink := strings.Cut(file, "->")
				p.Files = append(p.Files, file)
				testenv.Write(t, p.Root, map[string]string{file: content})
				file = filepath.Join(p.Root, file)
				err := os.Chmod(file, 0o755)
				if isLink {
					err = errors.Join(os.Remove(file), os.Symlink(filepath.Join(p.Root, target), file))
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			var got []string
			for _, tool := range p.Tools(Types) {
				if tool.Missing != "" {
					tool.Protocol = "missing"
				}
				for _, dir := range tool.Uninstalled {
					if !tool.Covers(dir + "/a.ts") {
						tool.Protocol += ", not " + dir
					}
				}
				got = append(got, tool.Dir+" "+tool.Name+" "+tool.Protocol)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
