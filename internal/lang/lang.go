// Package lang is the table of languages. Whatever depends on a file's language asks here,
// so that a new language is one entry.
package lang

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/module"
	"mechanic/internal/lang/parse"
)

// Language is one entry of the Table. It needs only Extensions; with Parse too, its files are
// checked and guarded. Its functions take a parse.File, so a language that holds others can
// hand each part of a file to that part's entry.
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
	// LFOnly means that a carriage return alone does not end a line.
	LFOnly bool

	Parse parse.Func
	// Signs exempt a file that fails to parse because it is a template, or in another dialect.
	Signs []parse.Sign
	// Hint explains a problem where the parser's message does not.
	Hint func(src []byte, p parse.Problem) string
	// Normalize returns text that is equal for two files which differ only in layout, comments,
	// redundant parentheses and trailing commas. A language that has it is repaired by rule.
	Normalize func(f parse.File) string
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
	// unlisted stands for a script whose interpreter is not in the table.
	unlisted = &Language{}
)

// Of returns a file's language by its extension, or None.
func Of(name string) *Language {
	extension := strings.ToLower(path.Ext(name))
	return find(None, func(l *Language) bool { return slices.Contains(l.Extensions, extension) })
}

// Detect is Of, but goes by the first line of a file that has no extension.
func Detect(name string, src []byte) *Language {
	command, isScript := bytes.CutPrefix(src, []byte("#!"))
	if path.Ext(name) != "" || !isScript {
		return Of(name)
	}
	command, _, _ = bytes.Cut(command, []byte("\n"))
	words := slices.DeleteFunc(strings.Fields(string(command)), func(word string) bool { return path.Base(word) == "env" || word == "-S" })
	runs := func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(words[0]))
		return matches
	}
	l := find(unlisted, func(l *Language) bool { return len(words) > 0 && slices.ContainsFunc(l.Interpreters, runs) })
	if l.IsScript() && len(words) > 1 { // One of Node's flags may load another language.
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
	return parse.File{Path: name, Src: src, Dialect: l.Dialect, Loader: l.Loader}
}

// Summarize returns a file's exports and imports, sorted.
func Summarize(name string, src []byte) (s module.Summary) {
	if l := Of(name); l.Summarize != nil {
		s = l.Summarize(l.File(name, src))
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

// IsGenerated reports whether a file is a bundle, or has a header that says a tool wrote it.
func IsGenerated(name string, src []byte) bool {
	header := bytes.ToLower(src[:min(len(src), 500)])
	return bytes.Contains(header, []byte("@generated")) || bytes.Contains(header, []byte("do not edit")) || IsBundle(name, src)
}
