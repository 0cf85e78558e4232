package npm

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/shell"
)

// spellOutPatterns rewrites each step that runs several scripts at once, such as `run-s test:*`, as the
// call of each. Their order is lost, so the result is for reading what a script does, and not for running.
func spellOutPatterns(scripts map[string]string) {
	names := slices.Sorted(maps.Keys(scripts))
	for name, script := range scripts {
		steps := strings.Split(script, " && ")
		for i, step := range steps {
			if called := scriptsMatching(step, names); len(called) > 0 {
				steps[i] = "npm run " + strings.Join(called, " && npm run ")
			}
		}
		scripts[name] = strings.Join(steps, " && ")
	}
}

// scriptsMatching returns the scripts that a step runs by pattern, or none if it does anything else.
func scriptsMatching(step string, names []string) (called []string) {
	words := strings.Fields(shell.Unquoted(step))
	where := func(matches func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !matches(name) })
	}
	switch {
	case len(words) == 3 && words[0] == "pnpm" && words[1] == "run" && strings.HasPrefix(words[2], "/"):
		if pattern, err := regexp.Compile(strings.Trim(words[2], "/")); err == nil {
			return where(pattern.MatchString)
		}
	case len(words) > 1 && slices.Contains([]string{"run-s", "run-p", "npm-run-all"}, words[0]):
		asPath := strings.NewReplacer(":", "/").Replace // In these patterns a star stops at a colon.
		for _, word := range words[1:] {
			found := where(func(name string) bool { return doublestar.MatchUnvalidated(asPath(word), asPath(name)) })
			if len(found) == 0 && (word[0] != '-' || word == "--") {
				return nil
			}
			called = append(called, found...)
		}
	}
	return called
}
