package improve

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// diagnosticsIn returns the errors in a check's output that name a line.
func diagnosticsIn(check task.Check) []diagnostic.Diagnostic {
	all := toolchain.Read(diagnostic.Lines(check.Output)).Failures
	return slices.DeleteFunc(all, func(d diagnostic.Diagnostic) bool { return d.Line == 0 })
}

// blame gives each diagnostic to the suggestion whose function it is in, or that is alone in its file.
func (j *Job) blame(group []*candidate, files []diff.File, check task.Check) map[*candidate][]diagnostic.Diagnostic {
	blamed := map[*candidate][]diagnostic.Diagnostic{}
	for _, c := range diagnosticsIn(check) {
		// A tool may give the whole path, or one from a workspace's own folder.
		named := slices.DeleteFunc(slices.Clone(files), func(f diff.File) bool {
			return !strings.HasSuffix("/"+c.File, "/"+f.Path) && !strings.HasSuffix(f.Path, "/"+c.File)
		})
		if len(named) != 1 || check.Status != task.Fail {
			continue
		}
		here, _ := partition(group, func(e *candidate) bool { return e.File == named[0].Path })
		for _, e := range here {
			if at, ok := j.find(e.File, named[0].After, e.Function); len(here) == 1 || ok && at.Line <= c.Line && c.Line <= at.LastLine {
				blamed[e] = append(blamed[e], c)
			}
		}
	}
	return blamed
}

// ownFailure is a group's failed check, with only one member's diagnostics.
func ownFailure(check task.Check, own []diagnostic.Diagnostic) task.Check {
	check.Summary, check.Output = "", ""
	for _, d := range own {
		message := clip.Words(strings.TrimPrefix(d.Code+": "+d.Message, ": "), 300)
		check.Summary = cmp.Or(check.Summary, message)
		check.Output += fmt.Sprintf("%s:%d: %s\n", d.File, d.Line, message)
	}
	return check
}

// callsFunction reports whether a failure shows a call of a suggestion's function.
func callsFunction(output string, s suggestion) bool {
	name := s.Function[strings.LastIndexByte(s.Function, '.')+1:]
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\(`).MatchString(output)
}

// testsFile reports whether a test that failed is named for a suggestion's file.
func testsFile(output string, s suggestion) bool {
	stem := strings.TrimSuffix(path.Base(s.File), path.Ext(s.File))
	return regexp.MustCompile(`FAIL.*\b` + regexp.QuoteMeta(stem) + `\.(test|spec)\.`).MatchString(output)
}
