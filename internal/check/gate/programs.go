package gate

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// needs are what a command needs of the machine, wherever it was installed.
type needs struct {
	path []string
	env  []string
	// hidden lie inside readable.
	readable, writable, hidden []string
	// home has files for the command's home folder, by name.
	home map[string]string
}

const (
	// usualPrograms are those that a script may run, besides any toolchain's.
	usualPrograms = "git make cargo ruby java"
	// usualGenerators are those that a node's generate may run through a script. protoc and buf find their plugins by name.
	usualGenerators = "sqlc buf protoc protoc-gen-* mockgen oapi-codegen openapi-generator"
	// besideBin are the folders next to a toolchain's programs that it needs. Its whole
	// prefix is not shown, since that may be ~/.local, or ~/.cargo with its token.
	besideBin = "lib lib64 libexec include versions plugins pyvenv.cfg"
)

func (g *Gates) findPrograms() needs {
	var t needs
	home := homeDir()
	dirs := filepath.SplitList(os.Getenv("PATH"))
	// A version manager's shim needs the home folder to find Node.
	if node := shell.LastLine(g.ask(nil, "node", "-p", "process.execPath")); node != "" {
		dirs = slices.Insert(dirs, 0, filepath.Dir(node))
	}
	for _, dir := range dirs {
		// The user's node_modules/.bin is on PATH under npm, and is no part of the copy.
		if real := pathname.Real(dir); filepath.IsAbs(dir) && !slices.Contains(t.path, real) && !g.inCheckout(real, home) {
			t.path = append(t.path, real)
		}
	}
	gates := g.cfg.Gates
	names := strings.Fields(strings.Join([]string{usualPrograms, gates.Types, gates.Lint, gates.Test}, " "))
	for _, entry := range toolchain.Table {
		names = append(names, entry.Programs...)
	}
	for _, n := range g.cfg.Nodes {
		names = append(names, strings.FieldsFunc(n.Generate+" "+n.Verify+" "+n.Producer.Command, func(c rune) bool { return strings.ContainsRune(" \t\n();&|", c) })...)
		if n.Generate != "" {
			names = append(names, t.expand(strings.Fields(usualGenerators))...)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if found := t.find(name); found != "" {
			t.readable = slices.Concat(t.readable, []string{found}, installation(pathname.Real(found), home))
		}
	}
	// Corepack and Yarn keep package managers and packages under the home folder.
	corepack := cmp.Or(os.Getenv("COREPACK_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "node", "corepack"))
	t.env = []string{"COREPACK_HOME=" + corepack}
	t.readable = append(t.readable, corepack, filepath.Join(home, ".yarn", "berry", "cache"))
	t.readable = slices.DeleteFunc(t.readable, func(path string) bool { return g.inCheckout(path, home) })
	// Without this pnpm 10 would fetch the version that the project pins. A variable would not do: pnpm blanks it for the scripts it runs.
	t.home = map[string]string{".config/pnpm/rc": "manage-package-manager-versions=false\n"}
	return t
}

func homeDir() string { return pathname.Real(pathname.Abs("", "~/")) }

// inCheckout makes an exception of a home folder that is itself a repository.
func (g *Gates) inCheckout(path, home string) bool {
	return pathname.IsAtOrUnder(path, g.cfg.Root) || pathname.IsAtOrUnder(path, g.Tree.Checkout()) && g.Tree.Checkout() != home
}

// ask returns what one of the user's programs prints, outside the sandbox, or "" if it fails.
func (g *Gates) ask(env []string, args ...string) string {
	if _, err := shell.LookPath(args[0]); err != nil {
		return ""
	}
	var answer strings.Builder
	ask := shell.Command{Args: args, Dir: g.cfg.Root, Env: append(os.Environ(), env...), Stdout: &answer, Timeout: time.Minute}
	if _, err := shell.Run(context.Background(), ask); err != nil {
		return ""
	}
	return answer.String()
}

func (t needs) find(name string) string {
	for _, dir := range t.path {
		if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil && !strings.Contains(name, "/") {
			return found
		}
	}
	return ""
}

// expand returns the names of the programs that match some patterns.
func (t needs) expand(patterns []string) (names []string) {
	for _, dir := range t.path {
		for _, pattern := range patterns {
			found, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are valid
			names = append(names, found...)
		}
	}
	return names
}

// installation lists what a program needs in order to run.
func installation(program, home string) []string {
	dir := filepath.Dir(program)
	prefix := filepath.Dir(dir)
	paths := []string{dir}
	switch modules, _, inPackage := strings.Cut(program, "/node_modules/"); {
	case inPackage:
		return []string{modules + "/node_modules"}
	case strings.Contains(program, "/Cellar/"): // Homebrew's packages load each other's libraries
		prefix, _, _ = strings.Cut(program, "/Cellar/")
		paths = []string{prefix + "/Cellar", prefix + "/opt"}
	case dir == home, prefix == home && filepath.Base(dir) == "bin", prefix == filepath.Join(home, ".local"):
		return []string{program} // among the user's own scripts
	case filepath.Base(program) == "go" && isFile(filepath.Join(prefix, "VERSION")):
		return []string{prefix}
	case filepath.Base(dir) != "bin" && filepath.Base(dir) != "shims":
		return paths
	}
	for _, name := range strings.Fields(besideBin) {
		paths = append(paths, filepath.Join(prefix, name))
	}
	return paths
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
