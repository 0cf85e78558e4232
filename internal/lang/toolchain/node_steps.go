package toolchain

import (
	"slices"
	"strings"
)

// step is one command of a script, and the check that it belongs to.
type step struct {
	check Check
	Command
}

// split takes apart a script such as "xo && ava && tsd", so that an old failure in one step hides nothing in the next.
// A script stays whole if any step is not known to stand alone: a build may be what the others need.
func (s *nodeProject) split(check Check, c Command) []step {
	whole := []step{{check, c}}
	const deepest = 5 // a script may call itself
	lines := s.expanded(c.Dir, c.Script, deepest)
	if len(lines) < 2 || s.berry() {
		return whole
	}
	var steps []step
	for _, words := range lines {
		kind := checkRunBy(words)
		if kind == "" {
			return whole
		}
		steps = append(steps, step{kind, Command{Dir: c.Dir, Line: strings.Join(words, " ")}})
	}
	if !slices.ContainsFunc(steps, func(one step) bool { return one.check == check }) {
		return whole
	}
	return steps
}

// expanded lists a line's steps, with those of the scripts that it runs. It returns none if it cannot tell them all.
func (s *nodeProject) expanded(dir, line string, depth int) (all [][]string) {
	if depth == 0 || strings.Contains(line, "$npm_") { // which only a package manager sets
		return nil
	}
	for _, words := range stepsOf(line) {
		steps := [][]string{words}
		if script := s.Manifest(dir).Expand(strings.Join(words, " ")); script != "" {
			steps = s.expanded(dir, script, depth-1)
		}
		if steps == nil {
			return nil
		}
		all = append(all, steps...)
	}
	return all
}

// checkRunBy is "" for a command that is not known, or that writes what another may read.
func checkRunBy(words []string) Check {
	const linters = "eslint xo standard semistandard prettier stylelint oxlint biome jshint markdownlint* eclint"
	switch {
	case among(linters, words[0]) && !slices.Contains(words, "-w"):
		return Lint
	case words[0] == "tsd", among("tsc vue-tsc", words[0]) && slices.Contains(words, "--noEmit"):
		return Types
	}
	if suites, _ := (callFinder{runners: nodeRunners}).inLine(strings.Join(words, " "), nil); suites != nil {
		return Tests
	}
	return ""
}
