package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// TestRunner is a program that runs tests. Its exit status alone proves
// nothing: Jest exits 0, having run no test, when Watchman refuses it.
type TestRunner struct {
	Name string
	// Command is a regular expression for a command line that starts it, and Totals for its last words, if it prints any.
	Command, Totals string
	// Passed finds the number of tests that passed, if no reader does.
	Passed string

	// Protocol names the driver in check/suite that reads its reporter. Without one, a run is one pass or fail.
	Protocol string
	// Verbs are the words after its name that are no path, and Switches its flags that take no value. Dropped are the verbs
	// and flags that a Suite leaves out: they watch, measure, stop early, rewrite or report. All are patterns, with spaces between.
	Verbs, Switches, Dropped string
}

func testRunners() (all []TestRunner) {
	for _, t := range Table {
		all = append(all, t.TestRunners...)
	}
	return all
}

// readTotals counts the passes of the runners whose failures are not read.
func readTotals(r *diagnostic.Reading) {
	candidates := slices.DeleteFunc(slices.Clone(r.Lines), func(line string) bool { return !strings.Contains(line, " pass") })
	for _, runner := range testRunners() {
		if runner.Passed == "" || len(candidates) == 0 {
			continue
		}
		passed := regexp.MustCompile(runner.Passed)
		for _, line := range candidates {
			if m := passed.FindStringSubmatch(line); m != nil {
				r.AddPassed(diagnostic.Number(m[1]))
			}
		}
	}
}

// NoTestRan is one of NoVerdict's answers.
const NoTestRan = "no test ran"

// NoVerdict says why a run of the tests that exited 0 is no pass, or returns "".
func (c Command) NoVerdict(lines []string, r diagnostic.Report) string {
	commands, started := commandsOf(c, lines), false
	for _, runner := range testRunners() {
		if runner.Totals == "" || !slices.ContainsFunc(commands, regexp.MustCompile(runner.Command).MatchString) {
			continue
		}
		started = true
		if !slices.ContainsFunc(lines, regexp.MustCompile(runner.Totals).MatchString) {
			return runner.Name + " printed no totals, so it may have run nothing"
		}
	}
	if (started || r.OfTests) && r.Passed == 0 {
		return NoTestRan
	}
	return ""
}

// commandsOf lists what a command runs, with the scripts that its package manager announced
// on the way. Each word has a space on either side, and no folder or quotes.
func commandsOf(c Command, lines []string) (commands []string) {
	commands = []string{c.Line, c.Script}
	announced := regexp.MustCompile(`^[>$] [^@]*$`) // "> name@1.0.0 test" is npm's heading, not a command
	for _, line := range lines {
		if announced.MatchString(line) {
			commands = append(commands, line)
		}
	}
	spaced := strings.NewReplacer(";", " ; ", "&", " & ", "|", " | ", "(", " ", ")", " ", `"`, " ", "'", " ")
	for i, command := range commands {
		commands[i] = plainCommand(strings.Fields(spaced.Replace(command)))
	}
	return commands
}

// plainCommand is the form that a TestRunner's Command matches.
func plainCommand(words []string) string {
	plain := " "
	for _, word := range words {
		if strings.Contains(word, "bin/") { // any other path is an argument, such as test/jest
			word = path.Base(word)
		}
		plain += word + " "
	}
	return plain
}
