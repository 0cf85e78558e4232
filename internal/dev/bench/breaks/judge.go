package main

import (
	"cmp"
	"context"
	"errors"
	"log"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/diff"
)

// judge says whether a fix puts one break right.
type judge struct {
	*project
	seeded
	broken   files
	affected []string
	verdicts map[string]bool // by diff
}

func parses(change files) bool {
	return !slices.ContainsFunc(existing(change), func(name string) bool {
		return path.Ext(name) != ".py" && syntax.Parse(name, change[name]) != nil
	})
}

func (j judge) isRight(ctx context.Context, fix []diff.File) bool {
	key, change := diff.Unified(fix), files{}
	for _, f := range fix {
		change[f.Path] = f.After
	}
	if _, ok := j.verdicts[key]; !ok {
		j.verdicts[key] = j.isSameProgram(change) && j.finishes(ctx, change)
	}
	return j.verdicts[key]
}

// isSameProgram compares tokens and imports with the original's, reading a new name as the old.
func (j judge) isSameProgram(change files) bool {
	now, was := merged(j.change, change), maps.Clone(j.original)
	for from, to := range j.moves {
		was[from], was[to] = nil, was[from]
	}
	for name, content := range now {
		if comments(name, content) > comments(name, was[name]) { // as "ignore this error" is
			return false
		}
		if content == nil != (was[name] == nil) && len(content) > 0 || j.program(name, content) != j.program(name, was[name]) {
			return false
		}
	}
	return true
}

// finishes reports whether nothing is left of what was broken, and a rename still stands.
func (j judge) finishes(ctx context.Context, change files) bool {
	fixed := merged(j.broken, change)
	if j.from != "" && j.moves == nil && timesDeclared(fixed, j.to) == 0 {
		return false
	}
	// A Python checker passes a use on a value of unknown type. A name of several words is not likely to be a library's too.
	if j.moves == nil && strings.Contains(j.from, "_") {
		namesake := regexp.MustCompile(`(?m)(?:def|class) ` + j.from + `\b|^\s*(?:self\.)?` + j.from + `(?: =|:) `)
		users := mentions(fixed, j.from)
		if !slices.ContainsFunc(users, func(name string) bool { return namesake.Match(fixed[name]) }) && slices.ContainsFunc(users, func(name string) bool {
			code := pythonImport.ReplaceAll(fixed[name], nil) // A module may have the name too.
			return path.Ext(name) == ".py" && strings.Contains(strings.Join(tokens(name, code), " ")+" ", ". "+j.from+" ")
		}) {
			return false
		}
	}
	// The fix is saved for this, so that the verdict does not rest on how the tool takes buffers.
	undo := files{}
	for name := range change {
		undo[name] = j.broken[name]
	}
	saveErr := j.write(change)
	all, err := j.diagnose(ctx, append(existing(change), j.affected...), nil)
	if err != nil {
		log.Printf("restarting %s after %s: %v", j.tool.Name, j.what, err)
		j.Close()
		if err = j.start(ctx); err == nil {
			all, err = j.diagnose(ctx, append(existing(change), j.affected...), nil)
		}
	}
	if err = errors.Join(err, saveErr, j.write(undo)); err != nil {
		log.Fatalf("no verdict on the fix for %s: %v", j.what, err)
	}
	// An old error may have moved, or have the new name in its message.
	place := func(all []diagnostic.Diagnostic) []diagnostic.Diagnostic {
		all = slices.Clone(all)
		for i, d := range all {
			all[i].ID = cmp.Or(j.moves[d.File], d.File) + d.Code
		}
		return all
	}
	return len(diagnostic.Without(place(all), place(j.old))) == 0
}

func comments(name string, src []byte) (n int) {
	for t := range lex.All(src, lang.Of(name).Dialect) {
		if t.Kind == lex.Comment {
			n++
		}
	}
	return n
}

func tokens(name string, src []byte) (texts []string) {
	for _, t := range lex.Code(src, lang.Of(name).Dialect) {
		texts = append(texts, t.In(src))
	}
	return texts
}

// program is a file's tokens, and what it imports in any order or layout.
func (j judge) program(name string, src []byte) string {
	if j.from != j.to {
		src = wholeWord(j.to).ReplaceAll(src, []byte(j.from))
		src = wholeWord(j.to+"_test").ReplaceAll(src, []byte(j.from+"_test")) // a Go package's outside tests
	}
	var facts []string
	for _, imp := range slices.Backward(importsOf(name, src)) {
		src = splice(src, imp.start, imp.end, "")
		for _, imported := range imp.names {
			module := imp.module
			if path.Ext(name) == ".go" { // The compiler leaves no doubt of its name, nor of where a package has moved to.
				if imported = ""; j.moves != nil {
					module = path.Base(module)
				}
			} else if j.isOwn(module) {
				// A name that the project declares once is the same through any file that passes it on.
				once := j.lost != "" && timesDeclared(j.original, imported) == 1
				isModule := j.moves != nil && path.Ext(name) == ".py" && (imported == j.from || strings.HasSuffix(module, "."))
				if module = lastPart.FindString(strings.TrimSuffix(strings.TrimSuffix(module, ".js"), "/index")); once || isModule || j.moves != nil && !j.isFile(module) {
					module = ""
				}
			}
			facts = append(facts, module+" "+strings.Replace(imported, j.from+" as "+j.from, j.from, 1))
		}
	}
	slices.Sort(facts)
	code := " " + strings.Join(tokens(name, src), " ") + " "
	code = strings.NewReplacer(" import ( ) ", " ", j.from+" : "+j.from, j.from).Replace(code)
	if j.moves != nil { // paths in calls, and Python's modules by their full names
		code = regexp.MustCompile(`["'][./]+[\w/.-]*/|["']\./|(?:\w+ \. )+(`+j.from+` )`).ReplaceAllString(code, "$1")
	}
	return strings.Join(slices.Compact(facts), "\n") + code
}

var lastPart = regexp.MustCompile(`[\w-]*$`)

func (j judge) isOwn(module string) bool {
	top, _, _ := strings.Cut(module, ".")
	return top == "" || j.original[top+"/__init__.py"] != nil
}

// isFile tells a module that names a file from one that names a folder, whose name a move may add or drop.
func (j judge) isFile(stem string) bool {
	return slices.ContainsFunc(existing(j.original), func(name string) bool { return strings.TrimSuffix(path.Base(name), path.Ext(name)) == stem })
}

// imported is an import, as regular expressions read it.
type imported struct {
	module     string
	names      []string
	start, end int
	isExport   bool
}

var (
	scriptImport = regexp.MustCompile(`(?m)^(?:import|export) (?:type )?(?P<names>(?:\w+, )?\{[^}]*\}|[\w *]+) from ['"](?P<module>.*?)['"];?`)
	pythonImport = regexp.MustCompile(`(?m)^ *from (?P<module>[\w.]+) import (?P<names>\([^)]*\)|[\w, *]+)|^ *import (?P<module>[\w.]+)(?P<names> as \w+)? *(?:#.*)?$`)
	goImport     = regexp.MustCompile(`(?m)^(?:import |\t)(?P<names>[\w.]+ )?"(?P<module>[\w./-]+)"`)
	goHeader     = regexp.MustCompile(`(?m)^(?:func|type|var|const) `)
	noise        = regexp.MustCompile(`(?://|#).*|\btype |[{}()]`)
)

func importsOf(name string, src []byte) (all []imported) {
	pattern := scriptImport
	switch path.Ext(name) {
	case ".py":
		pattern = pythonImport
	case ".go":
		if pattern = goImport; goHeader.Match(src) {
			src = src[:goHeader.FindIndex(src)[0]]
		}
	}
	for _, m := range pattern.FindAllSubmatchIndex(src, -1) {
		imp := imported{module: string(pattern.Expand(nil, []byte("$module"), src, m)), start: m[0], end: m[1], isExport: src[m[0]] == 'e'}
		names := noise.ReplaceAllString(string(pattern.Expand(nil, []byte("$names"), src, m)), "")
		for name := range strings.SplitSeq(names, ",") {
			if name = strings.TrimSpace(name); name != "" || names == "" {
				imp.names = append(imp.names, name)
			}
		}
		all = append(all, imp)
	}
	return all
}
