// Package npm reads what a JavaScript project says of itself.
// The gates, a repair's check and a drafted config all ask here, so that
// they agree on which package manager and which script a project uses.
package npm

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"mechanic/internal/text/bom"
	"mechanic/internal/text/lazy"
)

// Project is a tree of files, on disk or in a commit. Paths are relative to it.
type Project struct {
	Has func(name string) bool
	// Read returns nil for a file that is not there.
	Read func(name string) []byte
}

// In is the project in a folder, and nothing above it.
func In(root string) Project {
	has := func(name string) bool {
		info, err := os.Stat(filepath.Join(root, name))
		return err == nil && info.Mode().IsRegular() && filepath.IsLocal(name)
	}
	return Project{has, func(name string) (content []byte) {
		if has(name) {
			content, _ = os.ReadFile(filepath.Join(root, name))
		}
		return content
	}}
}

func (p Project) text(name string) []byte { return bom.Trim(p.Read(name)) }

// Manifest is a package.json.
type Manifest struct {
	Name            string
	PackageManager  string
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
	Workspaces      json.RawMessage
	ESLintConfig    json.RawMessage
}

// Manifest returns what can be read of a folder's package.json.
func (p Project) Manifest(dir string) (m Manifest) {
	_ = json.Unmarshal(p.text(path.Join(dir, "package.json")), &m) // the package manager will say what is wrong with it
	// JSON has no comments, so people write one as a script with no name.
	delete(m.Scripts, "")
	spellOutPatterns(m.Scripts)
	return m
}

// Workspaces returns the patterns that name the project's own packages. One that starts with "!" excludes.
func (p Project) Workspaces() []string {
	var listed struct{ Packages []string }
	if declared := p.Manifest(".").Workspaces; json.Unmarshal(declared, &listed.Packages) != nil && json.Unmarshal(declared, &listed) != nil {
		_ = yaml.Unmarshal(p.text("pnpm-workspace.yaml"), &listed)
	}
	return listed.Packages
}

// Manager is a project's package manager.
type Manager struct {
	Name   string // npm, pnpm, yarn or bun
	Dir    string // the folder that it installs from
	Locked bool
}

var managers = []string{"npm", "pnpm", "yarn", "bun"}

var lockFiles = [][2]string{
	{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"},
	{"package-lock.json", "npm"}, {"npm-shrinkwrap.json", "npm"},
}

// IsLockFile reports whether a file is some package manager's lock file.
func IsLockFile(name string) bool {
	return slices.ContainsFunc(lockFiles, func(lock [2]string) bool { return lock[0] == path.Base(name) })
}

// Manager looks upward too, since the project may be one workspace of its repository.
func (p Project) Manager() Manager {
	const deepest = 8
	for dir, depth := ".", 0; depth < deepest && p.Has("package.json"); dir, depth = path.Join(dir, ".."), depth+1 {
		named, _, _ := strings.Cut(p.Manifest(dir).PackageManager, "@")
		for _, lock := range lockFiles {
			if p.Has(path.Join(dir, lock[0])) && (named == "" || named == lock[1]) {
				return Manager{lock[1], dir, true}
			}
		}
		if slices.Contains(managers, named) {
			return Manager{Name: named, Dir: dir}
		}
	}
	return Manager{Name: "npm", Dir: "."}
}

// scriptNames are the usual names of the script for each check.
var scriptNames = map[string][]string{
	"types": {"typecheck", "type-check", "check-types", "check:types", "types"},
	"lint":  {"lint"},
	"tests": {"test"},
}

// Command returns the line that runs the script for a check from dir, or "" if there is none.
// It passes over one that would never end, or would rewrite the change it is judging.
func (p Project) Command(check, dir string) string {
	m := p.Manifest(dir)
	for _, name := range scriptNames[check] {
		body := m.Expand("npm run " + name)
		unfit := slices.ContainsFunc(strings.Fields(body), func(word string) bool {
			return slices.Contains([]string{"--watch", "--watchAll", "--fix", "--write"}, word)
		})
		if m.Scripts[name] != "" && !unfit && !strings.Contains(body, "no test specified") {
			return p.Manager().Name + " run " + name
		}
	}
	return ""
}

// Expand returns what a line comes to if all it does is run a script, and otherwise "".
// That includes the script's pre and post scripts, and any that it merely hands over to.
func (m Manifest) Expand(line string) string { return m.expand(line, nil) }

func (m Manifest) expand(line string, within []string) string {
	called, args := ScriptCalledBy(strings.Fields(line))
	if m.Scripts[called] == "" || len(args) > 0 || slices.Contains(within, called) {
		return ""
	}
	var steps []string
	for _, name := range []string{"pre" + called, called, "post" + called} {
		if inner := m.expand(m.Scripts[name], append(within, called)); inner != "" {
			steps = append(steps, inner)
		} else if m.Scripts[name] != "" {
			steps = append(steps, m.Scripts[name])
		}
	}
	return strings.Join(steps, " && ")
}

var otherPackages = lazy.Regexp(`^(-ws?|-r|--recursive|--(workspace|filter|prefix).*)$`)

// ScriptCalledBy reads "npm run unit -- --flag". The name is "" for any other command, and for a script of another package.
func ScriptCalledBy(words []string) (name string, args []string) {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains([]string{"run", "run-script", "--silent", "-s", "--"}, word)
	})
	if len(words) < 2 || !slices.Contains(managers, words[0]) || slices.ContainsFunc(words, otherPackages().MatchString) {
		return "", nil
	}
	return words[1], words[2:]
}
