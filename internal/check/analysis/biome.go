package analysis

import (
	"errors"
	"regexp"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

var biome = mirrorLinter{
	// Of its reporters, this one has severities and the same form in every version.
	args: []string{"lint", "--reporter=github", "--max-diagnostics=none", "--no-errors-on-unmatched", "--files-ignore-unknown=true", "--colors=off"},
	read: readBiome,
	fixArgs: func(rule string, safe bool) []string {
		args := []string{"--write", "--only=" + strings.TrimPrefix(rule, "lint/")}
		if !safe {
			args = append(args, "--unsafe")
		}
		return args
	},
}

func readBiome(r *request, out output) (found []finding, err error) {
	annotation := regexp.MustCompile(`(?m)^::(\w+) title=([^,]*),file=(.*?),line=(\d+),endLine=(\d+),col=(\d+),endColumn=(\d+)::(.*)`)
	unescape := strings.NewReplacer("%0A", "\n", "%0D", "\r", "%2C", ",", "%3A", ":", "%25", "%").Replace
	explained := out.status == 0
	for _, m := range annotation.FindAllStringSubmatch(string(out.stdout), -1) {
		severity, category, name, message := m[1], m[2], r.name(unescape(m[3])), unescape(m[8])
		explained = explained || severity == "error"
		isLint := strings.HasPrefix(category, "lint/") || strings.HasPrefix(category, "suppressions/") || category == "plugin"
		if !isLint && category != "parse" && severity == "error" {
			return nil, errors.New(name + ": " + message)
		}
		if !isLint || severity == "notice" {
			continue
		}
		lines, err := r.lines(name)
		if err != nil {
			return nil, err
		}
		f := finding{Diagnostic: diagnostic.Diagnostic{File: name, Code: category, Message: message}, warning: severity != "error"}
		f.Line, f.Column = lines.bytePlace(charPlace{diagnostic.Number(m[4]), diagnostic.Number(m[6])})
		f.EndLine, f.EndColumn = lines.bytePlace(charPlace{diagnostic.Number(m[5]), diagnostic.Number(m[7])})
		found = append(found, f)
	}
	if _, said, ok := strings.Cut(out.stderr, "× "); !explained && ok {
		said, _, _ = strings.Cut(said, "\n")
		return nil, errors.New(said)
	}
	if !explained {
		return nil, out.failure()
	}
	return found, nil
}
