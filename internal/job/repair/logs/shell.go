package logs

import (
	"path"
	"strconv"
	"strings"

	"mechanic/internal/text/lazy"
	"mechanic/internal/text/outage"
	"mechanic/internal/text/words"
)

// As bash, dash and zsh write it.
var shellError = lazy.Regexp(`^([^:]+):(?:(?: eval:| command substitution:)? line | |)(\d+): (.+)`)

// A script that is not in the project is known only by this.
var shellScript = lazy.Regexp(`^[^:]+sh: line \d`)

var zshErrors = []string{"not found", "no such", "no matches", "parse error", "permission denied", ": bad ", "not set"}

// parseShell takes the lines that a shell writes about one line of a script.
func parseShell(lines []line, _, i int) *trace {
	m := shellMatch(lines[i].text)
	if m == nil {
		return nil
	}
	number, _ := strconv.Atoi(m[2])
	t := &trace{language: "shell", message: m[3], messages: []string{m[3]}, frames: []Frame{{File: m[1], Line: number}}, first: i, next: i + 1, closed: true}
	if strings.HasPrefix(t.message, "warning: ") {
		t.message = ""
	}
	if t.next < len(lines) {
		if quote := shellMatch(lines[t.next].text); quote != nil && quote[1] == m[1] && strings.HasPrefix(quote[3], "`") {
			t.next++
		}
	}
	return t
}

// shellMatch leaves out a logger's own "server.go:12: started", which has the same shape.
func shellMatch(text string) []string {
	name, rest, _ := strings.Cut(text, ":")
	place, _, placed := strings.Cut(rest, ": ")
	if !placed || place == "" || !isDigit(place[len(place)-1]) && !strings.HasSuffix(place, "eval") && !strings.HasSuffix(place, "substitution") {
		return nil // as most lines do, and far sooner than by the pattern
	}
	script := strings.HasSuffix(name, "sh") || path.Ext(name) == ""
	if strings.HasPrefix(rest, " line ") || script && (strings.HasPrefix(rest, " ") || words.ContainsAny(rest, zshErrors...)) {
		return shellError().FindStringSubmatch(text)
	}
	return nil
}

// parseLoneLine takes an outage, or a missing node, that was logged without a trace.
func parseLoneLine(lines []line, _, i int) *trace {
	text := strings.TrimSpace(lines[i].text)
	if outage.In(text) == "" && !lacksNode(text) {
		return nil
	}
	return &trace{message: text, messages: []string{text}, first: i, next: i + 1}
}

var (
	missingNode = lazy.Regexp(`(?:^|[ '‘])(?:node|npm|npx)['’]?: (?:command not found|not found|No such file)|` +
		`command not found: (?:node|npm|npx)$|spawn(?:Sync)? (?:node|npm|npx) ENOENT|No such file or directory: '(?:node|npm|npx)'`)
	bash4 = lazy.Regexp(`(?:declare|local|typeset): -[Aglnu]: invalid option|wait: -n: invalid option|(?:mapfile|readarray|coproc): command not found|` +
		`(?:globstar|lastpipe|inherit_errexit): invalid shell option|(?:,|\^|@[A-Za-z])\}.*: bad substitution|bad array subscript|` +
		`conditional binary operator expected|(?s:unexpected token.*(?:&>>|\|&|;;?&))`)
)

func lacksNode(text string) bool {
	return words.ContainsAny(text, "node", "npm", "npx") && missingNode().MatchString(text)
}

func hintFor(t trace) string {
	switch {
	case lacksNode(t.message):
		return "Node is not on this process's PATH. launchd and cron start jobs with little more than /usr/bin:/bin, " +
			"so the script must add Node's folder to PATH or call it by its full path (process.execPath from within Node)."
	case t.language == "shell" && bash4().MatchString(strings.Join(texts(t.lines), "\n")):
		return "This looks like bash 4 syntax, and macOS's /bin/bash is 3.2. Rewrite it without associative arrays, " +
			"mapfile, ${var,,} or ${var^^}, negative indexes, globstar, |& or &>>."
	}
	return ""
}
