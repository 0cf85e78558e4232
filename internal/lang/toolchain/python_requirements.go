package toolchain

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/text/lazy"
)

// requirementSet is a list of packages that a project names: an extra, a group or a file.
type requirementSet struct {
	kind         setKind
	name         string
	requirements []string
}

type setKind uint8

const (
	groupSet setKind = iota
	extraSet
	fileSet
	looseSet // no installer knows it by name
)

// requirementSets lists them all, in a steady order.
func (py pythonProject) requirementSets() (sets []requirementSet) {
	m := py.manifest
	for _, name := range slices.Sorted(maps.Keys(m.Groups)) {
		sets = append(sets, requirementSet{groupSet, name, m.group(name, nil)})
	}
	if uv := m.Tool.UV; uv != nil && uv.Dev != nil {
		sets = append(sets, requirementSet{groupSet, "dev", uv.Dev})
	}
	if poetry := m.Tool.Poetry; poetry != nil {
		for _, name := range slices.Sorted(maps.Keys(poetry.Group)) {
			sets = append(sets, requirementSet{groupSet, name, slices.Sorted(maps.Keys(poetry.Group[name].Dependencies))})
		}
		if poetry.Dev != nil {
			sets = append(sets, requirementSet{groupSet, "dev", slices.Sorted(maps.Keys(poetry.Dev))})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Project.Extras)) {
		sets = append(sets, requirementSet{extraSet, name, m.Project.Extras[name]})
	}
	for name, values := range iniSection(py.text("setup.cfg"), "options.extras_require") {
		sets = append(sets, requirementSet{extraSet, name, values})
	}
	// setup.py is a program, so only the names of its extras can be had.
	if _, extras, found := strings.Cut(strings.ToLower(py.text("setup.py")), "extras"); found {
		for _, key := range regexp.MustCompile(`["'](\w+)["']\s*(?::|\]\s*=)`).FindAllStringSubmatch(extras, -1) {
			sets = append(sets, requirementSet{extraSet, key[1], nil})
		}
	}
	for _, name := range py.own {
		if isRequirementsFile(name) && (path.Dir(name) == "." || among("requirements test tests", path.Dir(name))) {
			sets = append(sets, requirementSet{fileSet, name, py.requirementsIn(name, nil)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Tool.Hatch.Envs)) {
		sets = append(sets, requirementSet{looseSet, strings.Replace(name, "default", "dev", 1), m.Tool.Hatch.Envs[name].Dependencies})
	}
	return sets
}

// group follows the groups that one includes, except those it is within.
func (m pyproject) group(name string, within []string) (requirements []string) {
	for _, entry := range m.Groups[name] {
		switch entry := entry.(type) {
		case string:
			requirements = append(requirements, entry)
		case map[string]any:
			if other, _ := entry["include-group"].(string); !slices.Contains(within, other) {
				requirements = append(requirements, m.group(other, append(within, name))...)
			}
		}
	}
	return requirements
}

func isRequirementsFile(name string) bool {
	return named(name, "*requirements*.txt") || path.Base(path.Dir(name)) == "requirements" && path.Ext(name) == ".txt"
}

// requirementsIn follows the files that one includes, except those it is within.
func (py pythonProject) requirementsIn(name string, within []string) (requirements []string) {
	for line := range strings.Lines(py.text(name)) {
		line = strings.TrimSpace(line)
		if other, includes := strings.CutPrefix(line, "-r"); includes && !slices.Contains(within, name) {
			requirements = append(requirements, py.requirementsIn(path.Join(path.Dir(name), strings.TrimSpace(other)), append(within, name))...)
		} else if packageOf(line) != "" {
			requirements = append(requirements, line)
		}
	}
	return requirements
}

// toxSets are what tox installs for the tests, apart from what only some of its environments get.
func (py pythonProject) toxSets(all []requirementSet) (sets []requirementSet) {
	pick := func(kind setKind, name string) {
		if at := slices.IndexFunc(all, func(s requirementSet) bool { return s.kind == kind && s.name == name }); at >= 0 {
			sets = append(sets, all[at])
		}
	}
	for key, values := range iniSection(py.text("tox.ini"), "testenv") {
		for _, value := range values {
			value = strings.ReplaceAll(value, "{toxinidir}/", "")
			switch file, isFile := strings.CutPrefix(value, "-r"); {
			case key == "extras", key == "dependency_groups":
				for name := range strings.SplitSeq(value, ",") {
					pick(map[string]setKind{"extras": extraSet, "dependency_groups": groupSet}[key], strings.TrimSpace(name))
				}
			case key == "deps" && isFile:
				pick(fileSet, strings.TrimSpace(file))
			case key == "deps" && packageOf(value) != "" && !strings.ContainsAny(value, ":{"):
				sets = append(sets, requirementSet{looseSet, "test", []string{value}})
			}
		}
	}
	return sets
}

var packageName = lazy.Regexp(`^[A-Za-z0-9][\w.-]*`)

// packageOf is the package that a requirement names, or "" for a comment or an option.
func packageOf(requirement string) string {
	return strings.ReplaceAll(strings.ToLower(packageName().FindString(requirement)), "_", "-")
}
