package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// foreign says why a file that failed to parse was never meant for this parser, if it
// was not. It is asked only after a failure, so its patterns cost a clean tree nothing.
func foreign(lang language, src []byte, p Problem) exemption {
	if bytes.IndexByte(src[:min(len(src), 8<<10)], 0) >= 0 {
		return notText // a video named .ts, a file in UTF-16
	}
	if failsAtTag(lang, src, p) {
		return template
	}
	for _, s := range foreignSigns() {
		if (s.in == nil || slices.Contains(s.in, lang)) && s.shows(src, p) {
			return s.means
		}
	}
	return notExempt
}

// Not GitHub's "${{ a }}", JSX's "style={{ a }}", nor an object in doubled braces.
var templateTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^$={])(\{\{[-{]?\s*[\w.$#/(][^{}:]*(?:(?:\||:=)[^{}]*)?\}\}|<%.*?%>|\{%.*?%\})`)
})

// failsAtTag reports whether it is a template's tag that the parser could not read. One
// elsewhere in the file proves nothing, since it may be in a string.
func failsAtTag(lang language, src []byte, p Problem) bool {
	const reach = 200
	line, column := lineOf(src, p)
	from := max(0, min(column, len(line))-reach)
	line, column = line[from:min(len(line), column+reach)], column-from
	for _, tag := range templateTag().FindAllSubmatchIndex(line, -1) {
		if start, end := tag[2], tag[3]; lang == yamlData || start <= column && column <= end {
			return true
		}
	}
	return false
}

// A sign is text that gives a foreign file away.
type sign struct {
	means   exemption
	in      []language // nil is all of them
	where   place
	pattern *regexp.Regexp
}

type place uint8

const (
	atTop place = iota
	onAnyLine
	onFailingLine
)

func (s sign) shows(src []byte, p Problem) bool {
	matches := func(text []byte, limit int) bool { return s.pattern.Match(text[:min(len(text), limit)]) }
	switch s.where {
	case atTop:
		return matches(src, 2<<10)
	case onFailingLine:
		line, _ := lineOf(src, p)
		return matches(line, 1<<10)
	}
	for line := range bytes.Lines(src) {
		if matches(line, 1<<10) {
			return true
		}
	}
	return false
}

var foreignSigns = sync.OnceValue(func() []sign {
	of := func(means exemption, where place, pattern string, in ...language) sign {
		return sign{means, in, where, regexp.MustCompile(pattern)}
	}
	return []sign{
		of(storedElsewhere, atTop, `\A(version https://git-lfs\.github\.com/spec/|/annex/objects/)`),

		of(template, atTop, `\A---\r?\n`, javaScript, jsonData), // Jekyll
		// YAML and shell read a tag as something else, and fail further on.
		of(template, onAnyLine, `^\s*(\{%-?\s*\w+.*%\}|<%.*%>|\{\{-?\s*([#/]\w|(if|range|define|with|end)\b).*\}\})`, yamlData, shellScript),
		of(template, onAnyLine, `^[\s-]*([^\s#"'][^#"']*:\s+)?\{\{|\{\{-?\s*(\.Values|\.Release|\.Chart|include|template)\b`, yamlData),
		// What Maven, sed or envsubst fills in, where it cannot pass for a plain value.
		of(template, onAnyLine, `^[^#"']*:\s+([@%][\w.-]+[@%]|\{[A-Z_]+\}\S|\[[^"']*\$\{\w+\})`, yamlData),
		of(template, onAnyLine, `^\s*\{?\s*"[^"]*"\s*:\s*\$\{\w+\}`, jsonData),

		of(flowTypes, atTop, `(//|\*)[ \t]*@(no)?flow\b`, javaScript),
		of(flowTypes, onAnyLine, `^(import (typeof|type) [\w{*]|(export |declare )+(opaque )?type \w+.*=|declare (module|export) )`, javaScript),

		of(otherDialect, atTop, `\A\s*<(\?xml|!DOCTYPE)`, typeScript, tsx), // Qt's translations are .ts
		// Babel's proposals: "export a from", the pipeline, bind, and "do" as an expression.
		of(otherDialect, onFailingLine, `^export [\w$]+(, *(\{.*\}|\* as [\w$]+))? from ['"]|(^|\s)\|>(\s|$)|::this\.|= *do \{`, javaScript),
		// Commands of the mongo shell; directives of QML, ExtendScript and preprocessors.
		of(otherDialect, onFailingLine, `^\s*(use [\w-]+|show (dbs|databases|collections|tables|users|roles))\s*;?\s*(//.*)?$`, javaScript),
		of(otherDialect, onFailingLine, `^\s*(\.(pragma|import)|#(target|targetengine|include|import|ifn?def|if|define)) `, javaScript),
		of(otherDialect, atTop, `\A#!.*\b(zsh|fish|t?csh|m?ksh|expect|tclsh|wish|bats|node|python\d?|perl|ruby)\b|\A#compdef`, shellScript),
		of(otherDialect, onAnyLine, `^\s*(setopt|autoload|zmodload|emulate) `, shellScript),
		// A script that hands itself to another interpreter.
		of(otherDialect, atTop, `\bexec['"]* .*(tclsh|wish|expect|guile|racket|node|python|perl|ruby|scala).*"\$0"`, shellScript),
		of(otherDialect, atTop, `\A#!.*python2`, python),
		of(otherDialect, onFailingLine, `^\s*(%%?|!)[a-z]\w+( |$)`, python), // a notebook's magics
	}
})
