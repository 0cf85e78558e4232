package improve

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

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
	// imports is worked out once for all the functions of a file.
	imports func() []outline.Span
}

func (j *Job) sitesOf(path string, content []byte, functions ...outline.Function) (sites []site) {
	imports := sync.OnceValue(func() []outline.Span { return edit.Imports(path, content) })
	for _, f := range functions {
		sites = append(sites, site{f, j.idOf(f.In(content)), path, content, imports})
	}
	return sites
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
	parts, files := themePartsIn(found.paths), make([]fileSurvey, len(found.paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range found.paths {
		if ctx.Err() == nil && j.isSource(name) {
			readers.Go(func() error {
				files[i] = j.surveyFile(name, parts)
				return nil
			})
		}
	}
	_ = readers.Wait() // none fails
	for _, f := range files {
		found.sites = append(found.sites, f.sites...)
		if f.skipped != "" {
			found.notScanned[f.skipped]++
		}
		if f.tooLong > 0 {
			found.notScanned["very long functions"] += f.tooLong
		}
	}
	return found, context.Cause(ctx)
}

// isSource reports whether a file is the project's own program, and no test or setting.
func (j *Job) isSource(name string) bool {
	ignored, err := j.ignored()
	kind := lang.Of(name).Kind
	return err == nil && !ignored.Match(name) && !guard.IsTest(name) && !guard.IsCheckSetting(name) && kind != lang.Markup && kind != lang.Data
}

// fileSurvey is one file's part of a survey.
type fileSurvey struct {
	sites   []site
	skipped string // the kind of file that it is, if it is left out
	tooLong int    // functions
}

func (j *Job) surveyFile(name string, parts themeParts) fileSurvey {
	switch _, outlined := outline.Dialect(name); {
	case parts.has(name) && parts.unchecked:
		return fileSurvey{skipped: "Liquid files, which need `mechanic tools install`"}
	case !outlined && !parts.has(name):
		return fileSurvey{skipped: strings.ToLower(path.Ext(name)) + " files"}
	case j.guard().Forbids(name, nil) != nil:
		return fileSurvey{skipped: "protected files"}
	}
	if info, err := os.Stat(filepath.Join(j.Gates.Tree.Root(), name)); err == nil && info.Size() > syntax.MaxSize {
		return fileSurvey{skipped: "files over 5 MB"}
	}
	content, err := j.dir().Read(name)
	if err != nil || content == nil {
		return fileSurvey{skipped: "files that cannot be read"}
	}
	if lang.IsGenerated(name, content) { // an improvement would be lost at the next build
		return fileSurvey{skipped: "generated files"}
	}
	functions, err := edit.Outline(name, content)
	if err != nil {
		return fileSurvey{skipped: "files that do not parse"}
	}
	units, tooLong := edit.Units(functions)
	return fileSurvey{sites: j.sitesOf(name, content, units...), tooLong: tooLong}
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
	return j.sitesOf(path, content, functions[i])[0], true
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
