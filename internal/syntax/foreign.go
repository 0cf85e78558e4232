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
	if failsAtTag(lang, src, p) {
		return true
	}
	signs := foreignSigns()
	if opening := signs.opening[lang]; opening != nil && opening.Match(src[:min(len(src), 2<<10)]) {
		return true
	}
	if sign := signs.line[lang]; sign != nil {
		for line := range bytes.Lines(src) {
			if sign.Match(line[:min(len(line), 1<<10)]) {
				return true
			}
		}
	}
	return false
}

// failsAtTag reports whether it is a template's tag that the parser could not read. One
// elsewhere in the file proves nothing, since it may be in a string.
func failsAtTag(lang language, src []byte, p Problem) bool {
	const reach = 200
	line, column := lineOf(src, p)
	from := max(0, min(column, len(line))-reach)
	line, column = line[from:min(len(line), column+reach)], column-from
	for _, tag := range foreignSigns().tag.FindAllSubmatchIndex(line, -1) {
		if start, end := tag[2], tag[3]; lang == yamlData || start <= column && column <= end {
			return true
		}
	}
	return false
}

type signs struct {
	opening map[language]*regexp.Regexp // at the top of the file
	line    map[language]*regexp.Regexp // on any line
	tag     *regexp.Regexp
}

var foreignSigns = sync.OnceValue(func() signs {
	const (
		frontMatter = `\A---\r?\n`             // Jekyll
		xml         = `\A\s*<(\?xml|!DOCTYPE)` // Qt's translations are .ts
		flowComment = `(//|\*)[ \t]*@(no)?flow\b`
		flowTypes   = `^(import (typeof|type) [\w{*]|(export |declare )+(opaque )?type \w+.*=|declare (module|export) )`
		otherShell  = `\A#!.*\b(zsh|fish|t?csh|m?ksh|expect|tclsh|wish|bats|node|python\d?|perl|ruby)\b|\A#compdef`

		// YAML and shell read a tag as something else, and fail further on.
		control = `^\s*(\{%-?\s*\w+.*%\}|<%.*%>|\{\{-?\s*([#/]\w|(if|range|define|with|end)\b).*\}\})`
		yamlTag = `^[\s-]*([^\s#"'][^#"']*:\s+)?\{\{|\{\{-?\s*(\.Values|\.Release|\.Chart|include|template)\b`
		// What Maven, sed or envsubst fills in, where it cannot pass for a plain value.
		yamlBlank = `^[^#"']*:\s+([@%][\w.-]+[@%]|\{[A-Z_]+\}\S|\[[^"']*\$\{\w+\})`
		jsonBlank = `^\s*\{?\s*"[^"]*"\s*:\s*\$\{\w+\}`
	)
	re := regexp.MustCompile
	return signs{
		opening: map[language]*regexp.Regexp{
			javaScript:  re(frontMatter + "|" + flowComment),
			typeScript:  re(xml),
			tsx:         re(xml),
			jsonData:    re(frontMatter),
			shellScript: re(otherShell),
			python:      re(`\A#!.*python2`),
		},
		line: map[language]*regexp.Regexp{
			javaScript:  re(flowTypes),
			jsonData:    re(jsonBlank),
			yamlData:    re(control + "|" + yamlTag + "|" + yamlBlank),
			shellScript: re(control + `|^\s*(setopt|autoload|zmodload|emulate) `),
		},
		// Not GitHub's "${{ a }}", JSX's "style={{ a }}", nor an object in doubled braces.
		tag: re(`(?:^|[^$={])(\{\{[-{]?\s*[\w.$#/(][^{}:]*(?:(?:\||:=)[^{}]*)?\}\}|<%.*?%>|\{%.*?%\})`),
	}
})
