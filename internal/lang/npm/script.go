package npm

import (
	"slices"
	"strings"
)

// Check is a kind of script that judges code.
type Check string

const (
	Types Check = "types"
	Lint  Check = "lint"
	Test  Check = "test"
)

var scriptNames = map[Check][]string{
	Types: {"typecheck", "type-check", "check-types", "check:types", "types"},
	Lint:  {"lint"},
	Test:  {"test"},
}

// Command returns the line that runs the script for a check from dir, or "" if there is none.
// It passes over one that would never end, or would rewrite the change it is judging.
func (p Project) Command(check Check, dir string) string {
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
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool {
		return slices.Contains([]string{"run", "run-script", "--silent", "-s"}, word)
	})
	if len(words) != 2 || !slices.Contains(managers, words[0]) || m.Scripts[words[1]] == "" || slices.Contains(within, words[1]) {
		return ""
	}
	var steps []string
	for _, name := range []string{"pre" + words[1], words[1], "post" + words[1]} {
		if inner := m.expand(m.Scripts[name], append(within, words[1])); inner != "" {
			steps = append(steps, inner)
		} else if m.Scripts[name] != "" {
			steps = append(steps, m.Scripts[name])
		}
	}
	return strings.Join(steps, " && ")
}
