package syntax

import (
	"bytes"
	"regexp"
	"sync"
)

// isForeign reports whether a file that failed to parse was never meant for this
// parser. It is asked only after a failure, so its patterns cost a clean tree nothing.
func isForeign(lang language, src []byte, p Problem) bool {
	if bytes.IndexByte(src[:min(len(src), 8<<10)], 0) >= 0 {
		return true // a video named .ts, a file in UTF-16
	}
	signs := foreignSigns()
	if sign := signs.file[lang]; sign != nil && sign.Match(src) {
		return true
	}
	line, column := lineOf(src, p)
	for _, tag := range signs.tag.FindAllSubmatchIndex(line, -1) {
		start, end := tag[2], tag[3]
		// The JavaScript parser takes "{{name" for two blocks and stumbles only later.
		if lang == yamlData || start <= column && column <= end {
			return true
		}
	}
	return false
}

// lineOf returns the problem's line and its place there in bytes.
func lineOf(src []byte, p Problem) (line []byte, column int) {
	at := p.Offset(src)
	start := bytes.LastIndexByte(src[:at], '\n') + 1
	line, _, _ = bytes.Cut(src[start:], []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), at - start
}

type signs struct {
	file map[language]*regexp.Regexp // anywhere in the file
	tag  *regexp.Regexp              // a template's tag, on the line that fails
}

var foreignSigns = sync.OnceValue(func() signs {
	const (
		// A line that opens with a template's control tag, or Jekyll's front matter.
		control     = `^\s*(\{%-?\s*\w+.*%\}|<%.*%>|\{\{-?\s*([#/]\w|(if|range|define|with|end)\b).*\}\})`
		frontMatter = `\A---\r?\n`
		flow        = `^\s*(//|/\*+|\*).*@(no)?flow\b|^import (typeof|type) [\w{*]|^(export |declare )+(opaque )?type \w+.*=|^declare (module|export) `
		xml         = `\A\s*<(\?xml|!DOCTYPE)` // Qt's translations are .ts
		// A value that opens with a tag, which YAML would read as a mapping.
		yamlValue = `^[\s-]*([^\s#"'][^#"'\n]*:\s+)?\{\{|\{\{-?\s*(\.Values|\.Release|\.Chart|include|template)\b`
		// What sed, envsubst or Maven fills in, where it cannot pass for a plain value.
		placeholder = `:\s+([@%][\w.-]+[@%]|\{[A-Z_]+\}\S|\[[^"'\n]*\$\{\w+\})|"\s*:\s*\$\{\w+\}`
		otherShell  = `\A#!.*\b(zsh|fish|t?csh|m?ksh|expect|tclsh|wish|bats|node|python\d?|perl|ruby)\b|\A#compdef|^\s*(setopt|autoload|zmodload|emulate) `
	)
	re := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?m)` + pattern) }
	typed := re(control + "|" + xml)
	return signs{
		file: map[language]*regexp.Regexp{
			javaScript:  re(control + "|" + frontMatter + "|" + flow),
			typeScript:  typed,
			tsx:         typed,
			jsonData:    re(control + "|" + frontMatter + "|" + placeholder),
			yamlData:    re(control + "|" + yamlValue + "|" + placeholder),
			golang:      re(control),
			shellScript: re(control + "|" + otherShell),
			python:      re(control + `|\A#!.*python2`),
		},
		// Not GitHub's "${{ x }}", nor JSX's "style={{ x }}".
		tag: re(`(?:^|[^$={])(\{\{[-{]?\s*[\w.$#/"(][^{}]*\}\}|<%.*?%>|\{%.*?%\})`),
	}
})
