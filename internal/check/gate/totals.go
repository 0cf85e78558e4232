package gate

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// runner is a test runner that always ends by printing its totals. Its exit status
// alone proves nothing: Jest exits 0, having run no test, when Watchman refuses it.
type runner struct {
	name string
	// command matches a command line that starts it, and totals its last words.
	command, totals *regexp.Regexp
	// passed finds the number of tests that passed, where no reader in formats.go does.
	passed *regexp.Regexp
}

var runners = sync.OnceValue(func() []runner {
	re := regexp.MustCompile
	return []runner{
		{"Jest", re(` (jest(\.js)?|(react-scripts|craco) test) `), re(`^Tests: |^No tests found, exiting with code 0`), nil},
		{"Vitest", re(` vitest(\.mjs)? `), re(`^      Tests  |^No test files found, exiting with code 0`), nil},
		{"Node's test runner", re(` (node|tsx) ([^&|;]* )?--test `), re(`^[#ℹ] pass \d`), nil},
		{"Mocha", re(` _?mocha(\.js)? `), re(`^  \d+ passing|^# pass \d`), re(`^  (\d+) passing`)},
		{"AVA", re(` ava `), re(`^  \d+ (tests?|known failures?) |^# pass \d`), re(`^  (\d+) tests? passed`)},
		{"Bun's test runner", re(` bun test `), re(`^ *\d+ pass$`), re(`^ *(\d+) pass$`)},
		{"pytest", re(` py\.?test `), re(`^(=+ )?(\d+ [a-z]+|no tests ran).* in [\d.]+ ?s`), re(`^(?:=+ )?(?:\d+ failed, )?(\d+) passed.* in [\d.]+ ?s`)},
	}
})

// readTotals counts the passes of the runners whose failures are not read.
func readTotals(r *reading) {
	for _, known := range runners() {
		for _, line := range r.lines {
			if known.passed == nil || !strings.Contains(line, " pass") {
				continue
			}
			if m := known.passed.FindStringSubmatch(line); m != nil {
				n, _ := strconv.Atoi(m[1])
				r.passed(n)
			}
		}
	}
}

// noVerdict says why a run of the tests that exited 0 is no pass, or returns "".
func noVerdict(p part, lines []string, r report) string {
	commands, started := commandsOf(p, lines), false
	for _, known := range runners() {
		if !slices.ContainsFunc(commands, known.command.MatchString) {
			continue
		}
		started = true
		if !slices.ContainsFunc(lines, known.totals.MatchString) {
			return known.name + " printed no totals, so it may have run nothing"
		}
	}
	if (started || r.OfTests) && r.Passed == 0 {
		return noTestRan
	}
	return ""
}

const noTestRan = "no test ran"

// commandsOf lists what a part runs, with the scripts that its package manager announced
// on the way. Each word has a space on either side, and no folder or quotes.
func commandsOf(p part, lines []string) (commands []string) {
	commands = []string{p.Line, p.Script}
	announced := regexp.MustCompile(`^[>$] [^@]*$`) // "> name@1.0.0 test" is npm's heading, not a command
	for _, line := range lines {
		if announced.MatchString(line) {
			commands = append(commands, line)
		}
	}
	spaced := strings.NewReplacer(";", " ; ", "&", " & ", "|", " | ", "(", " ", ")", " ", `"`, " ", "'", " ")
	for i, command := range commands {
		words := strings.Fields(spaced.Replace(command))
		for k, word := range words {
			if strings.Contains(word, "bin/") { // any other path is an argument, such as test/jest
				words[k] = path.Base(word)
			}
		}
		commands[i] = " " + strings.Join(words, " ") + " "
	}
	return commands
}
