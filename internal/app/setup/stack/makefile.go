package stack

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/lazy"
)

var (
	makeAssignment = lazy.Regexp(`^(?:export +|override +)?([\w.-]+)\s*(:{0,2}|[?+])=\s*(.*)`)
	makeRule       = lazy.Regexp(`^([^\s:=#][^:=#]*)::?([^=]*)$`)
	makeReference  = lazy.Regexp(`\$(\$|[@<]|\([\w.-]+\)|\{[\w.-]+\})`)
	makeSpaces     = lazy.Regexp(`\s*\\\n\s*`)
)

// makefile is what can be told of one without running make, which would run its $(shell …).
type makefile struct {
	variables     map[string]string
	prerequisites map[string]string
	recipes       map[string][]string
}

func (p *Project) makeTargets() (tasks []*task) {
	for _, name := range p.named("Makefile makefile GNUmakefile") {
		dir, m := path.Dir(name), readMakefile(string(p.read(name)))
		for _, target := range slices.Sorted(maps.Keys(m.prerequisites)) {
			needs := strings.Fields(m.expand(m.prerequisites[target]))
			m.variables["@"], m.variables["<"] = target, strings.Join(needs[:min(1, len(needs))], "")
			t := &task{kind: makeTarget, name: m.expand(target), dir: dir}
			// Make passes over a target that is a file, unless it is phony or out of date.
			t.line = "make " + shell.Word(t.name)
			if file := path.Join(dir, t.name); (p.has(file) || len(p.under(file)) > 0) && !slices.Contains(strings.Fields(m.prerequisites[".PHONY"]), target) {
				t.line = "make -B " + shell.Word(t.name)
			}
			for _, need := range strings.Fields(m.prerequisites[target]) {
				if m.recipes[need] != nil || m.prerequisites[need] != "" {
					t.own = append(t.own, call{dir: dir, args: []string{"make", m.expand(need)}})
				}
			}
			for _, line := range m.recipes[target] {
				t.own = append(t.own, p.parse(dir, "", strings.TrimLeft(m.expand(line), "@-+ \t"))...)
			}
			if strings.ContainsAny(t.name, "$% ") || among(".[A-Z]* -*", t.name) {
				t.line = ""
			}
			tasks = append(tasks, t)
		}
	}
	return tasks
}

func readMakefile(text string) makefile {
	m := makefile{map[string]string{"MAKE": "make", "CURDIR": "$$PWD", "PWD": "$$PWD"}, map[string]string{}, map[string][]string{}}
	var targets []string
	for line := range strings.SplitSeq(makeSpaces().ReplaceAllString(text, " "), "\n") {
		if recipe, ok := strings.CutPrefix(line, "\t"); ok {
			for _, target := range targets {
				m.recipes[target] = append(m.recipes[target], recipe)
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(strings.ReplaceAll(line, "$(shell pwd)", "$$PWD"))
		if set := makeAssignment().FindStringSubmatch(line); set != nil {
			if set[2] == "+" {
				set[3] = m.variables[set[1]] + " " + set[3]
			}
			m.variables[set[1]], targets = set[3], nil
		} else if rule := makeRule().FindStringSubmatch(line); rule != nil {
			targets = strings.Fields(rule[1])
			for _, target := range targets {
				m.prerequisites[target] += rule[2] + " "
			}
		}
	}
	return m
}

// expand leaves a function or an unknown variable as it is, which a shell's parser then takes for something to be run.
func (m makefile) expand(text string) string {
	const deepest = 5 // a variable may name itself
	room := longestText
	for range deepest {
		text = makeReference().ReplaceAllStringFunc(text, func(reference string) string {
			value, known := m.variables[strings.Trim(reference, "$(){}")]
			if !known || len(value) > room {
				return reference
			}
			room -= len(value)
			return value
		})
	}
	return strings.ReplaceAll(text, "$$", "$")
}
