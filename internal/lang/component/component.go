// Package component finds the scripts in Vue, Svelte and Astro files. It reads the markup only
// far enough to tell a script from a comment, a string or an example that looks like one.
package component

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/lazy"
)

// Script is the code between a pair of script tags, or Astro's front matter.
type Script struct {
	Start, End int    // in bytes
	Lang       string // as a code fence would name it
	Unclosed   bool   // it has no closing tag, and so runs to the end of the file
	// Allowed matches the parser's errors that the framework permits. It may be nil.
	Allowed func() *regexp.Regexp
}

// Vue returns the scripts at the top level of a file.
func Vue(src []byte) (scripts []Script) {
	r := reader{src: src, framework: vue}
	for _, e := range r.scriptElements() {
		if e.topLevel && e.isCode() {
			scripts = append(scripts, e.script("js"))
		}
	}
	return scripts
}

// A Svelte script may export a snippet of the markup, or a name from the other script.
var undeclaredExport = lazy.Regexp(`is not declared in this file$|^Export '.*' is not defined`)

// Svelte returns the scripts at the top level of a file. If one is TypeScript, both are.
func Svelte(src []byte) (scripts []Script) {
	r := reader{src: src, framework: svelte}
	elements := slices.DeleteFunc(r.scriptElements(), func(e element) bool { return !e.topLevel || !e.isCode() })
	usual := "js"
	if slices.ContainsFunc(elements, func(e element) bool { return e.attributes["lang"] == "ts" }) {
		usual = "ts"
	}
	for _, e := range elements {
		s := e.script(usual)
		s.Allowed = undeclaredExport
		scripts = append(scripts, s)
	}
	return scripts
}

// Astro returns a file's front matter, and its scripts at any depth.
func Astro(src []byte) (scripts []Script) {
	r := reader{src: src, framework: astro}
	if s, found := frontMatter(src); found {
		scripts, r.pos = append(scripts, s), s.End
	}
	for _, e := range r.scriptElements() {
		usual := "ts"
		if len(e.attributes) > 0 { // Astro then sends it to the browser as it is.
			usual = "js"
		}
		if e.isCode() {
			scripts = append(scripts, e.script(usual))
		}
	}
	return scripts
}

var (
	openingFence   = lazy.Regexp(`\A(?s:<!--.*?-->|[^<{])*?---`)
	closingFence   = lazy.Regexp(`[\r\n][ \t]*(---)`)
	topLevelReturn = lazy.Regexp(`^Top-level return`)
)

// frontMatter ends at the first "---" that is not in a string or a comment.
func frontMatter(src []byte) (s Script, found bool) {
	opening := openingFence().Find(src)
	if opening == nil {
		return s, false
	}
	s = Script{Start: len(opening), End: len(src), Lang: "ts", Allowed: topLevelReturn}
	code := src[s.Start:]
	for t := range lex.All(code, lex.TS) {
		if t.Kind == lex.Punct && bytes.HasPrefix(code[t.Start:], []byte("---")) {
			s.End = s.Start + t.Start
			return s, true
		}
	}
	if m := closingFence().FindSubmatchIndex(code); m != nil { // A slipped quote hid it from the lexer.
		s.End = s.Start + m[2]
	}
	return s, true
}

var scriptType = lazy.Regexp(`^(module|(text|application)/(x-)?(javascript|ecmascript.*|babel|jsx|typescript))?$`)

// isCode reports whether a script element holds code that runs, and not data or a link to a file.
func (e element) isCode() bool {
	_, linked := e.attributes["src"]
	return !linked && !e.computed && scriptType().MatchString(strings.ToLower(e.attributes["type"]))
}

func (e element) script(usualLang string) Script {
	if strings.HasSuffix(e.attributes["type"], "typescript") {
		usualLang = "ts"
	}
	return Script{Start: e.start, End: e.end, Lang: strings.ToLower(cmp.Or(e.attributes["lang"], usualLang)), Unclosed: e.unclosed}
}
