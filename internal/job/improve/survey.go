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
	"mechanic/internal/job/improve/edit"
	"mechanic/internal/lang"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/tree"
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
	// paths lists every file of the project.
	paths []string
	// notScanned counts what was left out, by why.
	notScanned map[string]int
}

func (j *Job) survey(ctx context.Context, base string) (found survey, err error) {
	found.notScanned = map[string]int{}
	if _, err := j.ignored(); err != nil {
		return found, err
	}
	if found.paths, err = j.Gates.Tree.List(ctx, base); err != nil {
		return found, err
	}
	release, err := j.Gates.Tree.At(base).Hold(ctx)
	if err != nil {
		return found, err
	}
	defer release()
	parts := themePartsIn(found.paths)
	for _, name := range found.paths {
		switch _, outlined := outline.Dialect(name); {
		case ctx.Err() != nil:
			return found, context.Cause(ctx)
		case !j.isSource(name):
		case parts.has(name) && parts.unchecked:
			found.notScanned["Liquid files, which need `mechanic tools install`"]++
		case !outlined && !parts.has(name):
			found.notScanned[strings.ToLower(path.Ext(name))+" files"]++
		case j.guard().Forbids(name, nil) != nil:
			found.notScanned["protected files"]++
		default:
			j.surveyFile(&found, name)
		}
	}
	return found, nil
}

// isSource reports whether a file is the project's own program, and no test or setting.
func (j *Job) isSource(name string) bool {
	ignored, err := j.ignored()
	kind := lang.Of(name).Kind
	return err == nil && !ignored.Match(name) && !guard.IsTest(name) && !guard.IsCheckSetting(name) && kind != lang.Markup && kind != lang.Data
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
	functions, err := edit.Outline(name, content)
	if err != nil {
		found.notScanned["files that do not parse"]++
	}
	units, tooLong := edit.Units(functions)
	if tooLong > 0 {
		found.notScanned["very long functions"] += tooLong
	}
	for _, f := range units {
		found.sites = append(found.sites, site{f, j.idOf(f.In(content)), name, content})
	}
}

func (j *Job) dir() tree.Dir { return tree.Dir(j.Gates.Tree.Root()) }

func (j *Job) guard() *guard.Guard { return j.Guard.In(j.Gates.Tree.Root()) }

// find returns the function with a name in a file, if it parses and has one.
func (j *Job) find(path string, content []byte, name string) (site, bool) {
	functions, _ := edit.Outline(path, content)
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
