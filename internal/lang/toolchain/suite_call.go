package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mechanic/internal/lang/npm"
	"mechanic/internal/text/lazy"
)

const (
	// launchers only find a runner, set its variables or measure its coverage, so a Suite does without them.
	launchers = "npx bunx pnpm yarn npm cross-env env nyc c8 istanbul uv poetry pdm pipenv hatch coverage"
	// hosts change how a runner runs, so they stay.
	hosts = "node tsx python python3 python3.* dotenv dotenvx env-cmd"
	// shellSteps change what the steps after them do.
	shellSteps = "cd export source . set unset pushd"
)

var assignment = lazy.Regexp(`^[A-Za-z_]\w*=`)

// callFinder finds the calls of some runners in the command lines of one folder.
type callFinder struct {
	dir     string
	scripts map[string]string
	runners []TestRunner
}

func (p Project) callFinder(dir string, runners []TestRunner) callFinder {
	return callFinder{dir, nodeProjectOf(p).Manifest(dir).Scripts, runners}
}

// inLine looks in the scripts that the line runs too, except those it is within. others reports whether the line itself has any other step.
func (f callFinder) inLine(line string, within []string) (suites []Suite, others bool) {
	for _, words := range stepsOf(line) {
		at := slices.IndexFunc(words, func(word string) bool { return !assignment().MatchString(word) && !among("cross-env env", word) })
		if at < 0 || among(shellSteps, words[at]) {
			return nil, true
		}
		found := f.inStep(words[at:], within)
		for _, s := range found {
			s.Env = append(assignmentsIn(words[:at]), s.Env...)
			suites = append(suites, s)
		}
		others = others || len(found) == 0
	}
	return suites, others
}

func (f callFinder) inStep(words, within []string) []Suite {
	if name, args := npm.ScriptCalledBy(words); f.scripts[name] != "" && !slices.Contains(within, name) {
		suites, _ := f.inLine(f.scripts[name]+" "+strings.Join(args, " "), append(within, name))
		return suites
	}
	for _, runner := range f.runners {
		if s, ok := runner.calledAs(words, f.dir); ok {
			return []Suite{s}
		}
	}
	return nil
}

// stepsOf splits a line into the words of its commands, as they are written. It returns none if the line is more than a list of them.
func stepsOf(line string) (steps [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	plain := true
	text := func(n syntax.Node) string { return line[n.Pos().Offset():n.End().Offset()] }
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case nil, *syntax.File:
		case *syntax.Stmt:
			plain = plain && !n.Background && !n.Negated
		case *syntax.BinaryCmd:
			plain = plain && n.Op == syntax.AndStmt
		case *syntax.CallExpr:
			var words []string
			for _, assign := range n.Assigns {
				words = append(words, text(assign))
			}
			for _, arg := range n.Args {
				words = append(words, text(arg))
			}
			steps = append(steps, words)
			return false
		default:
			plain = false
		}
		return plain
	})
	if !plain {
		return nil
	}
	return steps
}

func assignmentsIn(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !assignment().MatchString(word) })
}

// calledAs reads a command as a call of the runner.
func (r TestRunner) calledAs(words []string, dir string) (Suite, bool) {
	if r.Protocol == "" {
		return Suite{}, false
	}
	starts, at := regexp.MustCompile("^"+r.Command), 0
	for at < len(words) && !starts.MatchString(plainCommand(words[at:])) {
		at++
	}
	if at == len(words) || at > 0 && !among(launchers+" "+hosts, path.Base(words[0])) {
		return Suite{}, false
	}
	// A launcher that is told of other packages does more than find the runner.
	if slices.ContainsFunc(words[:at], func(word string) bool {
		return among("-r --recursive --filter* workspace* --workspace* -C --dir*", word)
	}) && !among(hosts, words[0]) {
		return Suite{}, false
	}
	from := slices.IndexFunc(words[:at], func(word string) bool { return among(hosts, path.Base(word)) })
	if from < 0 {
		from = at
	}
	s := r.suite(dir, slices.Clone(words[from:at+1])...)
	s.Env = assignmentsIn(words[:from])
	r.readArguments(&s, words[at+1:])
	return s, true
}

// argumentsIn groups each flag with its value. It takes the word after any flag but the switches for that.
func argumentsIn(words []string, switches string) (arguments [][]string) {
	for len(words) > 0 {
		length, flag := 1, words[0]
		if strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && !among(switches+" -- --no-*", flag) && len(words) > 1 && !strings.HasPrefix(words[1], "-") {
			length++
		}
		arguments, words = append(arguments, words[:length]), words[length:]
	}
	return arguments
}

// readArguments may take a path for the value of a flag that it does not know. More tests then run than need to.
func (r TestRunner) readArguments(s *Suite, words []string) {
	for i, argument := range argumentsIn(words, r.Switches) {
		name, _, _ := strings.Cut(argument[0], "=")
		isFlag, isVerb := strings.HasPrefix(name, "-"), i == 0 && among(r.Verbs, name)
		switch {
		case name == "--", (isFlag || isVerb) && among(r.Dropped, name):
		case isVerb:
			s.Program = append(s.Program, name)
		case isFlag:
			s.Flags = append(s.Flags, argument...)
		default:
			s.Paths = append(s.Paths, argument...)
		}
	}
}
