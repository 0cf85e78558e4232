package toolchain

import (
	"iter"
	"path"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"mechanic/internal/text/bom"
)

// pythonProject is one folder of Python code, with what its files say that it needs.
type pythonProject struct {
	Project
	dir string
	// own lists its files, from dir.
	own      []string
	manifest pyproject
}

type pyproject struct {
	BuildSystem map[string]any `toml:"build-system"`
	Project     struct {
		Name         string
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV *struct {
			Dev []string `toml:"dev-dependencies"`
		}
		Poetry *struct {
			Dependencies map[string]any
			Dev          map[string]any `toml:"dev-dependencies"`
			Group        map[string]struct{ Dependencies map[string]any }
		}
		Hatch struct {
			Envs map[string]struct{ Dependencies []string }
		}
	}
}

func readPythonProject(p Project, dir string) pythonProject {
	py := pythonProject{Project: p, dir: dir}
	for _, name := range p.Files {
		if inside, found := strings.CutPrefix(name, dir+"/"); found || dir == "." {
			py.own = append(py.own, inside)
		}
	}
	_ = toml.Unmarshal([]byte(py.text("pyproject.toml")), &py.manifest) // the installer says what is wrong with it
	return py
}

func (py pythonProject) has(name string) bool { return py.Has(path.Join(py.dir, name)) }

func (py pythonProject) text(name string) string {
	return strings.ReplaceAll(bom.Trim(string(py.Read(path.Join(py.dir, name)))), "\r", "")
}

// iniSection yields a section's keys in order, each with the lines of its value.
func iniSection(text, name string) iter.Seq2[string, []string] {
	_, section, _ := strings.Cut("\n"+text, "\n["+name+"]")
	section, _, _ = strings.Cut(section, "\n[")
	section = regexp.MustCompile(`(?m)(^|[ \t])#.*`).ReplaceAllString(section, "")
	entries := regexp.MustCompile(`(?m)^([\w.-]+)[ \t]*=(.*(?:\n+[ \t].*)*)`).FindAllStringSubmatch(section, -1)
	return func(yield func(string, []string) bool) {
		for _, m := range entries {
			if !yield(m[1], regexp.MustCompile(`\S(.*\S)?`).FindAllString(m[2], -1)) {
				return
			}
		}
	}
}

// hookVersion is the version of a tool that pre-commit runs, or "".
func (py pythonProject) hookVersion(tool string) string {
	hook := regexp.MustCompile(`(?m)repo: \S+/(?:mirrors-` + tool + `|` + tool + `-pre-commit)\b.*\n(?:\s*#.*\n)*\s*rev:.*?[\s"']v?(\d+\.[\d.]+)(?:["'\s]|$)`)
	if m := hook.FindStringSubmatch(py.text(".pre-commit-config.yaml")); m != nil {
		return m[1]
	}
	return ""
}
