package diagnostic

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/shell"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/lazy"
)

var (
	// noise is what test runners print around a failure: passes, timings, frames outside the project, and npm's preamble.
	noise = lazy.Regexp(`^npm (error|ERR!)( (code|errno|syscall) \S+| An unknown git error.*| command git .*| A complete log .*)?$|` +
		`node:internal|node:async_hooks|node_modules/|^\s*(ok \d|=== (RUN|PAUSE|CONT|NAME) |--- (PASS|SKIP): |✔|✓|ℹ|TAP version|1\.\.\d|---$|\.\.\.$|` +
		`# (Subtest|tests|suites|pass|cancelled|skipped|todo|duration_ms)|(duration_ms|failureType|type|stack):|Node\.js v|$)`)
	// comparison starts what a test expected and got. In pytest and AVA that is far from the first word of the failure.
	comparison = lazy.Regexp(`^E {3}|^\s*(Difference \(|[-+]? ?[Ee]xpected\b|\S+_test\.go:\d+: )`)
	// causes are the ways a failure is stated, the most telling first.
	causes = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(`^[\s#]*(\w*Error\b.*: .+)`),
			regexp.MustCompile(`(?m)^\s*error: (?:[|>]-?\n\s*)?'?(.*[^'\n])`),
			regexp.MustCompile(`(?i)(.*\b(?:error|expected|not ok|fail|failed|panic)\b.*)`),
		}
	})
)

func withoutNoise(output string) []string {
	lines := strings.FieldsFunc(ansi.Strip(output), func(c rune) bool { return c == '\n' || c == '\r' }) // a progress bar ends in \r
	return slices.DeleteFunc(lines, noise().MatchString)
}

// cause returns the line that best states why a command failed, and that statement.
func cause(lines []string) (int, string) {
	for _, pattern := range causes() {
		for i, line := range lines {
			// A YAML report may put the message on the next line.
			if strings.HasSuffix(line, "|-") && i+1 < len(lines) {
				line += "\n" + lines[i+1]
			}
			if m := pattern.FindStringSubmatch(line); m != nil {
				return i, m[1]
			}
		}
	}
	return len(lines) - 1, shell.LastLine(strings.Join(lines, "\n"))
}

// Headline is the one line of a failed command's output that a person would read first.
func Headline(output string) string {
	_, text := cause(withoutNoise(output))
	return clip.Words(strings.TrimSpace(text), 200)
}

// Excerpt is the part of a failed command's output that explains it, in about limit bytes.
func Excerpt(output string, limit int) string {
	lines := withoutNoise(output)
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, limit/3, "…")
	}
	at := slices.IndexFunc(lines, comparison().MatchString)
	if at < 0 {
		at, _ = cause(lines)
	}
	from, to := max(at, 0), max(at, 0)
	// What follows the cause matters more than what led up to it.
	for turn := 0; limit > 0 && (from > 0 || to < len(lines)); turn++ {
		if from > 0 && (turn%3 == 2 || to == len(lines)) {
			from--
			limit -= len(lines[from]) + 1
		} else {
			limit -= len(lines[to]) + 1
			to++
		}
	}
	return strings.Join(lines[from:to], "\n")
}
