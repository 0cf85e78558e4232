// Package lang is the table of languages. Whatever depends on a file's language asks here,
// so that a new language is one entry.
package lang

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/component"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/module"
	"mechanic/internal/lang/parse"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// Language is one entry of the Table. It needs only Extensions; with Parse too, its files are
// checked and guarded.
type Language struct {
	Kind       Kind
	Extensions []string // in lower case, with the dot
	// Interpreters are patterns for the program that a first line of "#!" names.
	Interpreters []string
	// Tags are its names on a code fence, besides its extensions.
	Tags []string
	// Family is the language whose programs it is part of, if that is not itself.
	Family *Language

	Dialect lex.Dialect
	// Loader is how esbuild compiles it. A language that has one can be outlined and improved.
	Loader api.Loader
	// PackagePerFolder means that the files in a folder use each other without an import.
	PackagePerFolder bool
	// LFOnly means that a carriage return alone does not end a line.
	LFOnly bool
	// IsTemplate means that template tags are its own syntax, and so exempt no file.
	IsTemplate bool

	// Scripts stands in for Parse in a language that holds others. Each script goes to its own language's entry.
	Scripts func(src []byte) []component.Script

	Parse parse.Func
	// Consults is the interpreter, if any, that has a say in whether a file parses.
	Consults string
	// Allowed matches the errors of Parse that do not count.
	Allowed func() *regexp.Regexp
	// Signs exempt a file that fails to parse because it is a template, or in another dialect.
	Signs []parse.Sign
	// Hint explains a problem where the parser's message does not.
	Hint func(src []byte, p parse.Problem) string
	// Normalize returns text that is equal for two files which differ only in layout, comments,
	// redundant parentheses and trailing commas. A language that has it is repaired by rule.
	Normalize func(f parse.File) string
	// Format lays code out in the language's one standard way, if it has one.
	Format func(src []byte) ([]byte, error)
	// IsBundle recognises a build's output, which is not checked.
	IsBundle func(f parse.File) bool

	// Summarize reads exports and imports. It needs CanImport, which reports whether
	// a file can import a name with nothing new installed.
	Summarize func(f parse.File) module.Summary
	CanImport func(p module.Project, file, name string) bool
	// Imported lists the project's files whose names some code can use. A model is shown definitions from them.
	Imported func(p module.Project, f parse.File) []string

	// Tests holds gitignore patterns for its test files, with spaces between.
	Tests string
	// TestName is how a new test's file must be named, with "*" for its subject, if its runner cares.
	TestName string
}

// Kind is what a language is used for.
type Kind uint8

const (
	Program Kind = iota
	Glue         // shell scripts, queries and templates
	Markup       // pages, styles and schemas
	Data
)

var (
	// None stands for a file that is not source code.
	None = &Language{Kind: Data}
	// unlisted stands for a script whose language is not in the table.
	unlisted = &Language{}
)

// Of returns a file's language by its extension, or None.
func Of(name string) *Language {
	extension := strings.ToLower(path.Ext(name))
	return find(None, func(l *Language) bool { return slices.Contains(l.Extensions, extension) })
}

var (
	// launcher matches what comes before the interpreter, as in "env -S A=1 npx --yes".
	launcher = lazy.Regexp(`^\s*(?:(?:\S*/)?(?:env|npx|bunx|pnpm|yarn|exec|dlx)\s+|-S\s*|--split-string=|-\S+\s+|\w+=\S*\s+)*`)
	// Some of Node's flags make it read TypeScript, and others may load any language.
	typeScriptFlag = lazy.Regexp(`--experimental-(strip|transform)-types|[\s=](tsx|ts-node)\b`)
	loaderFlag     = lazy.Regexp(`\s(-r|--require|--import|--(experimental-)?loader)\b`)
)

// Detect is Of, but goes by the first line of a file that has no extension.
func Detect(name string, src []byte) *Language {
	command, isScript := bytes.CutPrefix(bom.Trim(src), []byte("#!"))
	if path.Ext(name) != "" || !isScript {
		return Of(name)
	}
	command, _, _ = bytes.Cut(command, []byte("\n"))
	words := strings.Fields(string(command[len(launcher().Find(command)):]))
	runs := func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(words[0]))
		return matches
	}
	l := find(unlisted, func(l *Language) bool { return len(words) > 0 && slices.ContainsFunc(l.Interpreters, runs) })
	switch {
	case l == JavaScript && typeScriptFlag().Match(command):
		return Of(".ts")
	case l == JavaScript && loaderFlag().Match(command):
		return unlisted
	}
	return l
}

// Tagged returns the language that a code fence names in lower case, or None.
func Tagged(tag string) *Language {
	return find(Of("."+tag), func(l *Language) bool { return slices.Contains(l.Tags, tag) })
}

func find(otherwise *Language, fits func(*Language) bool) *Language {
	if i := slices.IndexFunc(Table, fits); i >= 0 {
		return Table[i]
	}
	return otherwise
}

// IsScript reports whether the language is JavaScript or TypeScript.
func (l *Language) IsScript() bool { return l.Loader != api.LoaderNone }

// File prepares source code for the language's functions.
func (l *Language) File(name string, src []byte) parse.File {
	return parse.File{Path: name, Src: bom.Trim(src), Dialect: l.Dialect, Loader: l.Loader, Allowed: l.Allowed}
}

// Part is the bytes of a file that are in one language.
type Part struct {
	*Language
	Start, End int
	Unclosed   bool // it is a script with no closing tag
}

// In returns the part's bytes.
func (p Part) In(src []byte) []byte { return src[p.Start:p.End] }

// Parts returns the scripts in a file, or the whole file if its language holds no others.
func (l *Language) Parts(src []byte) (parts []Part) {
	if l.Scripts == nil {
		return []Part{{Language: l, End: len(src)}}
	}
	for _, s := range l.Scripts(src) {
		inner := *Tagged(s.Lang)
		if !inner.IsScript() {
			inner = *unlisted
		}
		inner.Allowed = s.Allowed
		parts = append(parts, Part{&inner, s.Start, s.End, s.Unclosed})
	}
	return parts
}

// Summarize returns a file's exports and imports, sorted.
func Summarize(name string, src []byte) (s module.Summary) {
	for _, p := range Detect(name, src).Parts(src) {
		if p.Summarize != nil {
			own := p.Summarize(p.File(name, p.In(src)))
			s.Exports, s.Imports = append(s.Exports, own.Exports...), append(s.Imports, own.Imports...)
			s.EmptyCatches += own.EmptyCatches
		}
	}
	s.Exports = slices.Compact(slices.Sorted(slices.Values(s.Exports)))
	s.Imports = slices.Compact(slices.Sorted(slices.Values(s.Imports)))
	return s
}

// IsBundle reports whether a file is a build's output.
func IsBundle(name string, src []byte) bool {
	l := Of(name)
	return l.IsBundle != nil && l.IsBundle(l.File(name, src))
}

var (
	generatedName   = lazy.Regexp(`(^|/)(_*generated_*|dist|vendor)/|[._](gen|generated|pb|pb2|pb2_grpc|min)\.\w+$`)
	generatedHeader = lazy.Regexp(`(?i)auto-?generated|automatically generated`)
)

// IsGenerated reports whether a tool seems to have written a file, by its name or its header.
func IsGenerated(name string, src []byte) bool {
	header := bytes.ToLower(src[:min(len(src), 500)])
	return bytes.Contains(header, []byte("@generated")) || bytes.Contains(header, []byte("do not edit")) ||
		generatedName().MatchString(name) || generatedHeader().Match(src[:min(len(src), 300)]) || IsBundle(name, src)
}

// Related reports whether two files may be part of one program.
func Related(a, b string) bool {
	x, y := Of(a), Of(b)
	return cmp.Or(x.Family, x) == cmp.Or(y.Family, y)
}

// MayBeImported reports whether a file is code, or data that code can import.
func MayBeImported(name string) bool { return Of(name).Kind == Program || path.Ext(name) == ".json" }

// KeepFormat formats the result of a change, if the file was in its language's standard format before.
func KeepFormat(f diff.File) diff.File {
	format := Of(f.Path).Format
	if format == nil {
		return f
	}
	if before, err := format(f.Before); err == nil && bytes.Equal(before, f.Before) {
		if after, err := format(f.After); err == nil {
			f.After = after
		}
	}
	return f
}
