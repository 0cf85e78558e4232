package gate

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/snapshot"
)

// python is an interpreter and its packages.
type python struct {
	needs
	sitePackages []string
}

// pythonNeeds are those of a command that runs in dir.
func (g *Gates) pythonNeeds(at site, dir, home string) needs {
	if !at.extensions[".py"] {
		return needs{}
	}
	var chosen python
	if venv := at.venv(dir); venv != "" {
		chosen = openVenv(venv)
	} else {
		chosen = g.pathPython()
	}
	// Bytecode is matched to its source by size and whole seconds, so it could outlive an edit.
	return merge(chosen.needs, at.editables(chosen.sitePackages, home), needs{env: []string{"PYTHONDONTWRITEBYTECODE=1"}})
}

// venv finds the environment nearest to dir, or else the active one. It never looks at what a command could have left.
func (at site) venv(dir string) string {
	for ; pathname.IsAtOrUnder(dir, at.top); dir = filepath.Dir(dir) {
		for _, name := range snapshot.VenvNames {
			if own := filepath.Join(dir, name); slices.Contains(at.venvs, own) {
				return own
			}
			if users := filepath.Join(at.checkout, dir[len(at.top):], name); isVenv(users) {
				return pathname.Real(users)
			}
		}
	}
	if active := os.Getenv("VIRTUAL_ENV"); active != "" && isVenv(active) {
		return pathname.Real(active)
	}
	return ""
}

func isVenv(dir string) bool { return isFile(filepath.Join(dir, "pyvenv.cfg")) }

var venvHome = regexp.MustCompile(`(?m)^home\s*=\s*(/.*\S)`)

// openVenv reads an environment without running it: its .pth files are code, and this is outside the sandbox.
func openVenv(dir string) (p python) {
	p.path, p.env = []string{filepath.Join(dir, "bin")}, []string{"VIRTUAL_ENV=" + dir}
	p.readable = append(interpreter(filepath.Join(dir, "bin", "python")), dir)
	settings, _ := tree.ReadFile(filepath.Join(dir, "pyvenv.cfg"))
	if base := venvHome.FindSubmatch(settings); base != nil {
		p.readable = append(p.readable, interpreter(filepath.Join(string(base[1]), "python3"))...)
	}
	found, _ := fs.Glob(os.DirFS(dir), "lib/*/site-packages")
	for _, name := range found {
		p.sitePackages = append(p.sitePackages, filepath.Join(dir, name))
	}
	return p
}

// interpreter lists what a Python needs in order to run, at each link on the way to it.
func interpreter(program string) (readable []string) {
	real := pathname.Real(program)
	if !isFile(real) || !strings.HasPrefix(strings.ToLower(filepath.Base(real)), "py") {
		return nil
	}
	home := homeDir()
	for {
		readable = append(readable, installation(program, home)...)
		target, err := os.Readlink(program)
		if err != nil {
			return append(readable, installation(real, home)...)
		}
		program = pathname.Abs(filepath.Dir(program), target)
	}
}

// wherePython drops the working folder from the path first, so that it imports nothing of the project's.
const wherePython = `import sys; sys.path[:] = filter(None, sys.path); import json, site
print(json.dumps([sys.executable, site.getuserbase(), site.getusersitepackages()] + site.getsitepackages()))`

// findPython asks the python3 on PATH where it is. A version manager's shim needs the home folder to find that out.
func (g *Gates) findPython() (p python) {
	var paths []string
	answer := g.ask([]string{"PYTHONPATH="}, "python3", "-c", wherePython)
	if json.Unmarshal([]byte(shell.LastLine(answer)), &paths) != nil || len(paths) < 3 {
		return p
	}
	program, userBase := paths[0], paths[1]
	if venv := filepath.Dir(filepath.Dir(program)); isVenv(venv) {
		return openVenv(pathname.Real(venv))
	}
	p.sitePackages = paths[2:]
	p.env = []string{"PYTHONUSERBASE=" + userBase}
	p.readable = slices.Concat(interpreter(program), p.sitePackages, []string{filepath.Join(userBase, "bin", "pytest")})
	// A folder such as /usr/bin would bring its other programs to the front too.
	if pathname.Real(g.programs().find("python3")) != pathname.Real(program) {
		p.path = []string{filepath.Dir(program)}
	}
	return p
}

// editables points the packages that were installed from the checkout with `pip install -e` at the site's
// code. Such an install is a .pth file that names a folder, or a module of paths that a .pth file imports.
// That module's rewritten copy is found first. The user's own PYTHONPATH is treated alike.
func (at site) editables(sitePackages []string, home string) needs {
	const rewritten = ".mechanic/python"
	n := needs{home: map[string]string{}}
	dirs := filepath.SplitList(os.Getenv("PYTHONPATH"))
	for _, packages := range sitePackages {
		installed, _ := os.ReadDir(packages) // it need not exist
		for _, file := range installed {
			name := file.Name()
			isFinder := strings.Contains(name, "_editable_") && strings.HasSuffix(name, ".py")
			if !isFinder && !strings.HasSuffix(name, ".pth") {
				continue
			}
			content, _ := tree.ReadFile(filepath.Join(packages, name))
			if !isFinder {
				for line := range strings.Lines(string(content)) {
					if line = strings.TrimSpace(line); filepath.IsAbs(line) || strings.HasPrefix(line, "../") {
						dirs = append(dirs, pathname.Abs(packages, line))
					}
				}
			} else if moved := at.moveQuoted(string(content)); moved != string(content) {
				n.home[filepath.Join(rewritten, name)] = moved
			}
		}
	}
	var path []string
	for _, dir := range dirs {
		if moved, ok := at.move(pathname.Abs(at.checkout+at.root[len(at.top):], dir)); ok {
			path = append(path, moved)
		}
	}
	if len(n.home) > 0 {
		path = append(path, filepath.Join(home, rewritten))
	}
	if path != nil {
		n.env = []string{"PYTHONPATH=" + strings.Join(path, ":")}
	}
	return n
}

// move returns the site's path for one in the checkout.
func (at site) move(path string) (string, bool) {
	if pathname.IsAtOrUnder(path, at.top) { // installed in the site itself, which may lie in a home folder that is the checkout
		return path, false
	}
	if !pathname.IsAtOrUnder(path, at.checkout) {
		path = pathname.Real(path)
	}
	return at.top + strings.TrimPrefix(path, at.checkout), pathname.IsAtOrUnder(path, at.checkout)
}

var quotedPath = regexp.MustCompile(`'/[^'\n]+'`)

func (at site) moveQuoted(source string) string {
	return quotedPath.ReplaceAllStringFunc(source, func(quoted string) string {
		if moved, ok := at.move(strings.Trim(quoted, "'")); ok {
			return strconv.Quote(moved)
		}
		return quoted
	})
}
