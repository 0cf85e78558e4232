package snapshot

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// workspaceMarks are the files at the top of a monorepo, each with a text that it must hold.
var workspaceMarks = map[string]string{
	"package.json": `"workspaces"`, "pnpm-workspace.yaml": "", "go.work": "", "go.mod": "", "pyproject.toml": "[tool.uv.workspace]",
}

// checkoutOf finds the top of what a project's code may refer to: its repository, or outside git its
// outermost workspace. The home folder never counts, nor does a folder that ignores the project.
func checkoutOf(project string) string {
	home, top := pathname.Real(pathname.Abs("", "~/")), project
	for dir := project; dir != home && dir != "/"; dir = filepath.Dir(dir) {
		repository := tree.Dir(dir).Exists(".git")
		if (repository || isWorkspace(dir)) && lists(dir, project) {
			top = dir
		}
		if repository {
			break
		}
	}
	return top
}

func isWorkspace(dir string) bool {
	for name, text := range workspaceMarks {
		if content, _ := tree.ReadFile(filepath.Join(dir, name)); content != nil && bytes.Contains(content, []byte(text)) {
			return true
		}
	}
	return false
}

// lists reports whether the files of top take in those of a folder below it.
func lists(top, dir string) bool {
	return files.Set{Root: top}.Keep(context.Background(), []string{filepath.Join(dir, config.FileName)}) != nil
}

// Admitted lists the files that gates.copy names, relative to the project. They must lie in checkout.
func Admitted(cfg *config.Config, checkout string) ([]string, error) {
	names, err := files.Within(cfg.Root, cfg.Gates.Copy)
	for i, name := range names {
		if !filepath.IsAbs(name) {
			continue
		}
		if !filepath.IsLocal(pathname.Rel(checkout, name)) {
			return nil, fmt.Errorf("gates.copy: %s is outside the project", name)
		}
		names[i], _ = filepath.Rel(cfg.Root, name) // both are absolute
	}
	return names, err
}

// ofNodes lists the project's contracts and generated files, which its checks need even if git ignores them.
func ofNodes(cfg *config.Config) (names []string) {
	for _, n := range cfg.Nodes {
		found, _ := files.Within(cfg.Root, slices.Concat(n.Consumes, n.Generates)) // the contract job reports a bad pattern
		names = append(names, found...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := tree.Dir(cfg.Root).Resolve(name)
		return err != nil || slices.Contains(strings.Split(name, "/"), modulesName)
	})
}
