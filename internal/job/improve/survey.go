package improve

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// site is a function in its file.
type site struct {
	outline.Function
	id, path string
	content  []byte
}

// survey is every function that a run could ask about.
type survey struct {
	sites []site
	// notScanned counts what was left out, by why.
	notScanned map[string]int
}

// longestFunction is in bytes. Of a longer one, only the functions inside it are asked about.
const longestFunction = 12_000

func (j *Job) survey(ctx context.Context, base string) (survey, error) {
	found := survey{notScanned: map[string]int{}}
	ignored, err := files.Compile(j.Config.Repair.Ignore)
	if err != nil {
		return found, err
	}
	paths, err := j.Gates.Tree.List(ctx, base)
	if err != nil {
		return found, err
	}
	release, err := j.Gates.Tree.At(base).Hold(ctx)
	if err != nil {
		return found, err
	}
	defer release()
	for _, name := range paths {
		switch l := lang.Of(name); {
		case ctx.Err() != nil:
			return found, context.Cause(ctx)
		case ignored.Match(name) || guard.IsTest(name) || guard.IsCheckSetting(name):
		case l.Kind == lang.Markup, l.Kind == lang.Data:
		case !l.IsScript():
			found.notScanned[strings.ToLower(path.Ext(name))+" files"]++
		case j.guard().Forbids(name, nil) != nil:
			found.notScanned["protected files"]++
		default:
			j.surveyFile(&found, name)
		}
	}
	return found, nil
}

func (j *Job) surveyFile(found *survey, name string) {
	if info, err := os.Stat(filepath.Join(j.Gates.Tree.Root(), name)); err == nil && info.Size() > syntax.MaxSize {
		found.notScanned["files over 5 MB"]++
		return
	}
	content, err := j.dir().Read(name)
	if err != nil || content == nil {
		found.notScanned["files that cannot be read"]++
		return
	}
	if lang.IsGenerated(name, content) { // an improvement would be lost at the next build
		found.notScanned["generated files"]++
		return
	}
	functions, err := outline.Of(name, content)
	if err != nil {
		found.notScanned["files that do not parse"]++
	}
	covered := 0
	for _, f := range functions {
		switch {
		case f.Start < covered: // it is asked about as part of the one around it
		case f.End-f.Start > longestFunction:
			found.notScanned["very long functions"]++
		default:
			found.sites, covered = append(found.sites, site{f, j.idOf(f.In(content)), name, content}), f.End
		}
	}
}

func (j *Job) dir() tree.Dir { return tree.Dir(j.Gates.Tree.Root()) }

func (j *Job) guard() *guard.Guard { return j.Guard.In(j.Gates.Tree.Root()) }

// find returns the function with a name in a file, if it parses and has one.
func (j *Job) find(path string, content []byte, name string) (site, bool) {
	functions, _ := outline.Of(path, content)
	i := slices.IndexFunc(functions, func(f outline.Function) bool { return f.Name == name })
	if i < 0 {
		return site{}, false
	}
	return site{functions[i], j.idOf(functions[i].In(content)), path, content}, true
}

// lines is the span of the function's own lines and of some more on each side.
func (s site) lines(around int) outline.Span {
	span, number := outline.Span{}, 0
	for line := range bytes.Lines(s.content) {
		if number++; number < s.Line-around {
			span.Start += len(line)
		}
		if number <= s.LastLine+around {
			span.End += len(line)
		}
	}
	return span
}
