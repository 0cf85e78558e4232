package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/task"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/outage"
	"mechanic/internal/tree"
)

// Rehearsal says when a check's result in a sandboxed copy stands for its result in the checkout.
type Rehearsal uint8

const (
	Never Rehearsal = iota
	// IfAlike is for a command that may need what a sandbox lacks. The unedited copy must give what the checkout gives.
	IfAlike
	Always
)

// Alike reports whether two runs of a command on the same code ended in the same way.
func Alike(a, b task.Check) bool {
	return a.Status == b.Status && (a.Status == task.Pass || slices.Equal(signature(a), signature(b)))
}

// signature is what failed, less the times, ports and process ids that differ between runs.
func signature(c task.Check) (parts []string) {
	o, _ := task.Decode[Outcome](c.Failures) // with none, the summary is all there is
	for _, d := range o.Report.Failures {
		parts = append(parts, d.ID)
	}
	if parts == nil {
		return strings.FieldsFunc(c.Summary, unicode.IsDigit)
	}
	slices.Sort(parts)
	return parts
}

var (
	refusal      = lazy.Regexp(`\b(EROFS|EACCES|EPERM)\b|(?i)read-only file system|permission denied|operation not permitted`)
	notFound     = lazy.Regexp(`ENOENT|(?i)no such file|nonexistent|cannot find|not found`)
	pathOrName   = lazy.Regexp(`[\w./@+-]+`)
	variableName = lazy.Regexp(`^[A-Z][A-Z\d]*(_[A-Z\d]+)+$`)
)

// Lacks names what a command that failed in a copy seems to have missed there, or returns "". Alike alone cannot
// tell: a command that stops at the fault in both trees may need a database once the fault is gone.
func Lacks(failed task.Check, checkout, copy tree.Dir) string {
	if failed.Status == task.Broken {
		return "a program that the sandbox does not show"
	} else if outage.Unreachable(failed.Output) {
		return "a service, and the sandbox has no network"
	}
	for line := range strings.Lines(failed.Command + "\n" + failed.Output) {
		if refusal().MatchString(line) {
			return "access that the sandbox refuses"
		}
		for _, word := range pathOrName().FindAllString(strings.ReplaceAll(line, "file://", ""), -1) {
			word = strings.TrimRight(word, ".")
			path := strings.TrimPrefix(word, string(checkout)+"/")
			switch {
			case filepath.IsLocal(path) && checkout.Exists(path) && !copy.Exists(path):
				return path + ", which the copy leaves out"
			case filepath.IsAbs(path) && notFound().MatchString(line) && isElsewhere(path):
				return path + ", which is outside the project"
			case variableName().MatchString(word) && os.Getenv(word) != "":
				return "the variable " + word
			}
		}
	}
	return ""
}

// isElsewhere reports whether a path is in a real folder, and is not the shell that printed the message.
func isElsewhere(path string) bool {
	_, err := os.Stat(filepath.Dir(path))
	return err == nil && filepath.Dir(path) != "/" && filepath.Base(filepath.Dir(path)) != "bin"
}
