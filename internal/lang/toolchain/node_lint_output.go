package toolchain

import (
	"regexp"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// readXO reads the layout that XO and tsd share.
func readXO(r *diagnostic.Reading) {
	heading := regexp.MustCompile(`^  (\S.*?\.\w+)(?::\d+:\d+)?$`)
	problem := regexp.MustCompile(`^  ([✖⚠]) +(\d+):(\d+) +(.*)`)
	total, position := regexp.MustCompile(`^  \d+ errors?$`), regexp.MustCompile(`\b(line|column) \d+|\(\d+\)| of \d+`)
	file := ""
	for i, line := range r.Lines {
		if !strings.HasPrefix(line, "  ") {
			continue
		}
		switch m := problem.FindStringSubmatch(line); {
		case m != nil:
			if above := heading.FindStringSubmatch(r.Lines[max(i-1, 0)]); above != nil && !problem.MatchString(above[0]) {
				file = above[1]
			}
			message := strings.Join(strings.Fields(m[4]), " ")
			title := file + ":" + m[2] + ":" + m[3] + ": " + message
			d := diagnostic.Diagnostic{
				ID: diagnostic.ID(file, position.ReplaceAllString(message, "")), Tool: "xo", File: file,
				Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]), Message: message, Title: title, Detail: title,
			}
			if m[1] == "✖" {
				r.Add(d)
			} else {
				r.Warnings = append(r.Warnings, d)
			}
		case file != "" && total.MatchString(line):
			r.Counted += diagnostic.Count(line, "error")
		}
	}
}

// readPrettier reads the files that `prettier --check` would change.
func readPrettier(r *diagnostic.Reading) {
	const message = "is not laid out as Prettier would"
	var files []string
	for _, line := range r.Lines {
		text, warns := strings.CutPrefix(line, "[warn] ")
		switch {
		case warns && strings.HasPrefix(text, "Code style issues found"):
			for _, file := range files {
				r.Add(diagnostic.Diagnostic{Tool: "prettier", File: file, Message: message, Title: file + " " + message, Detail: file + " " + message})
			}
			r.Counted, files = r.Counted+max(diagnostic.Count(text, "files"), 1), nil
		case warns:
			files = append(files, text)
		}
	}
}
