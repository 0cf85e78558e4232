package improve

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// complaint is an error that a type checker or a linter has placed.
type complaint struct {
	file    string
	line    int
	message string
}

func (c complaint) sameAs(other complaint) bool {
	return c.file == other.file && c.message == other.message
}

func (c complaint) String() string { return fmt.Sprintf("%s:%d: %s", c.file, c.line, c.message) }

// placed reads "a.ts(3,7): error …" and "a.ts:3:7 - error …", and "  3:7  error …" under a line that names the file.
var placed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\S.*?)[(:]|\s+)(\d+)[,:]\d+\)?[\s:-]+error\b:?\s*(.*)`)
})

func complaints(check task.Check) (all []complaint) {
	heading := ""
	for line := range strings.Lines(ansi.Strip(check.Output)) {
		match := placed().FindStringSubmatch(line)
		if match == nil {
			if line == strings.TrimLeft(line, " \t") {
				heading = strings.TrimSpace(line)
			}
			continue
		}
		number, _ := strconv.Atoi(match[2])
		all = append(all, complaint{cmp.Or(match[1], heading), number, clip.Words(strings.Join(strings.Fields(match[3]), " "), 300)})
	}
	return all
}

// blame gives each complaint to the suggestion whose function it is in, or that is alone in its file.
func (j *Job) blame(group []*entry, files []diff.File, check task.Check) map[*entry][]complaint {
	blamed := map[*entry][]complaint{}
	for _, c := range complaints(check) {
		// A tool may give the whole path, or one from a workspace's own folder.
		named := slices.DeleteFunc(slices.Clone(files), func(f diff.File) bool {
			return !strings.HasSuffix("/"+c.file, "/"+f.Path) && !strings.HasSuffix(f.Path, "/"+c.file)
		})
		if len(named) != 1 || check.Status != task.Fail {
			continue
		}
		here, _ := partition(group, func(e *entry) bool { return e.File == named[0].Path })
		for _, e := range here {
			if at, ok := j.find(e.File, named[0].After, e.Function); len(here) == 1 || ok && at.Line <= c.line && c.line <= at.LastLine {
				blamed[e] = append(blamed[e], c)
			}
		}
	}
	return blamed
}

// failure is a group's failed check, with one member's complaints alone.
func failure(check task.Check, own []complaint) task.Check {
	check.Summary, check.Output = own[0].message, ""
	for _, c := range own {
		check.Output += c.String() + "\n"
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
