package check

import (
	"context"
	"os"
	"os/exec"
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

// Confined returns a check for a tree that is itself a sandboxed copy of checkout. If it needs more than that has, it is Broken.
func Confined(c Check, in Sandbox, checkout tree.Dir) Check {
	run, copy := c.Run, tree.Dir(in.Root())
	c.Rehearsal = Never
	c.Run = func(ctx context.Context, target Target) task.Check {
		if target.Sandbox != nil { // it is in yet another copy
			return run(ctx, target)
		}
		target.Sandbox = in.Run
		if why := Needs(c.Command, checkout, copy); why != "" {
			return task.Check{Status: task.Broken, Summary: why}
		}
		result := AsInCheckout(run(ctx, target), checkout, copy)
		if why := Lacks(result, checkout, copy); why != "" {
			result.Status, result.Summary = task.Broken, why
		}
		return result
	}
	return c
}

// AsInCheckout returns a result from a copy, with the checkout's files named in place of the copy's.
func AsInCheckout(result task.Check, checkout, copy tree.Dir) task.Check {
	return result.Masked(strings.NewReplacer(string(copy), string(checkout)).Replace)
}

// Alike reports whether two runs of a command on the same code ended in the same way.
func Alike(a, b task.Check) bool {
	return a.Status == b.Status && (a.Status == task.Pass || slices.Equal(signature(a), signature(b)))
}

// signature is what failed, less the times, ports and process ids that differ between runs.
func signature(c task.Check) (parts []string) {
	for _, d := range outcomeOf(c).Report.Failures {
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
	noProgram    = lazy.Regexp(`(?m)([\w.+-]+): (?:command )?not found$|^g?make\S*: ([\w.+-]+): No such file`)
	commandWord  = lazy.Regexp(`\$\{?\w+|[~\w./@+-]+`)
	outputWord   = lazy.Regexp(`[\w./@+-]+`)
	variableName = lazy.Regexp(`^[A-Z][A-Z\d]*(_[A-Z\d]+)+$`)
)

// Needs says what a command line asks for that a sandboxed copy does not have, or returns "".
func Needs(line string, checkout, copy tree.Dir) string {
	for _, word := range commandWord().FindAllString(line, -1) {
		name, isVariable := strings.CutPrefix(strings.Replace(word, "${", "$", 1), "$")
		switch {
		case isVariable && name != "PWD" && name != "PATH" && os.Getenv(name) != "":
			return "it needs the variable " + name
		case strings.HasPrefix(word, "~/"), filepath.IsAbs(word) && isElsewhere(word):
			return "it needs " + word + ", which is outside the copy"
		case looksLikePath(word) && isLeftOut(word, checkout, copy):
			return "it needs " + word + ", which the copy leaves out"
		}
	}
	return ""
}

// Lacks says what a command in a copy seems to have missed there, given its result AsInCheckout, or returns "". Alike
// alone cannot tell: a command that stops at the fault in both trees may need a database once the fault is gone.
func Lacks(result task.Check, checkout, copy tree.Dir) string {
	if what := missed(result, checkout, copy); what != "" {
		return "it seems to need " + what
	}
	return ""
}

func missed(failed task.Check, checkout, copy tree.Dir) string {
	switch {
	case failed.Status == task.Broken:
		return "a program that the sandbox does not show"
	case failed.Status != task.Fail:
		return ""
	case outage.Unreachable(failed.Output):
		return "a service, and the sandbox has no network"
	case refusal().MatchString(failed.Output):
		return "access that the sandbox refuses"
	}
	for _, match := range noProgram().FindAllStringSubmatch(failed.Output, -1) { // which a script has run
		if _, err := exec.LookPath(match[1] + match[2]); err == nil {
			return match[1] + match[2] + ", which the sandbox does not show"
		}
	}
	for line := range strings.Lines(strings.ReplaceAll(failed.Output, "file://", "")) {
		for _, word := range outputWord().FindAllString(line, -1) {
			switch path := strings.TrimPrefix(strings.TrimRight(word, "."), string(checkout)+"/"); {
			case (looksLikePath(path) || notFound().MatchString(line)) && isLeftOut(path, checkout, copy):
				return filepath.Clean(path) + ", which the copy leaves out"
			case filepath.IsAbs(path) && notFound().MatchString(line) && isElsewhere(path):
				return path + ", which is outside the copy"
			case variableName().MatchString(path) && os.Getenv(path) != "":
				return "the variable " + path
			}
		}
	}
	return ""
}

// looksLikePath passes over a word such as "build", which may name an ignored folder by chance.
func looksLikePath(word string) bool { return strings.ContainsAny(word, "./") }

func isLeftOut(path string, checkout, copy tree.Dir) bool {
	_, inCheckout := os.Lstat(checkout.Abs(path))
	_, inCopy := os.Lstat(copy.Abs(path))
	return !filepath.IsAbs(path) && inCheckout == nil && inCopy != nil
}

// isElsewhere reports whether a path is in a real folder, and is no program or device, which a sandbox has too.
func isElsewhere(path string) bool {
	dir := filepath.Dir(path)
	_, err := os.Stat(dir)
	return err == nil && dir != "/" && dir != "/dev" && filepath.Base(dir) != "bin"
}
