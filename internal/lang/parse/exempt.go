package parse

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// An Exemption is a reason not to judge a file, and no fault of the file's. It follows from
// the name and content alone, so it can be cached.
type Exemption uint8

const (
	NotExempt Exemption = iota
	NotSource
	NoParser
	Generated
	Template
	FlowTypes
	OtherDialect
	NotText
	StoredElsewhere
)

func (e Exemption) Error() string {
	return [...]string{
		NotSource:       "not source code that mechanic knows",
		NoParser:        "mechanic has no parser for this language",
		Generated:       "a generated bundle",
		Template:        "a template",
		FlowTypes:       "written with Flow or TypeScript types",
		OtherDialect:    "written in a dialect that mechanic does not parse",
		NotText:         "not UTF-8 text: it holds zero bytes",
		StoredElsewhere: "a pointer to content in Git LFS or git-annex",
	}[e]
}

// A Sign is text which shows that a file was never meant for its extension's parser.
type Sign struct {
	means   Exemption
	where   place
	pattern string
}

type place uint8

const (
	atTop place = iota
	onAnyLine
	onProblemLine
	nearProblem
	atProblem // the pattern's first group holds the problem's column
)

// Exempt says why a file that failed to parse should not be judged, going by its language's
// signs and those of every language. Only a failure leads here, so a clean tree compiles no pattern.
func Exempt(src []byte, p Problem, signs []Sign) Exemption {
	if bytes.IndexByte(src[:min(len(src), 8<<10)], 0) >= 0 {
		return NotText // a video named .ts, a file in UTF-16
	}
	for _, s := range slices.Concat(commonSigns, signs) {
		if s.isIn(src, p) {
			return s.means
		}
	}
	return NotExempt
}

var compiledSigns sync.Map

func (s Sign) compiled() *regexp.Regexp {
	re, ok := compiledSigns.Load(s.pattern)
	if !ok {
		re = regexp.MustCompile(s.pattern)
		compiledSigns.Store(s.pattern, re)
	}
	return re.(*regexp.Regexp)
}

func (s Sign) isIn(src []byte, p Problem) bool {
	re := s.compiled()
	matches := func(text []byte, limit int) bool { return re.Match(text[:min(len(text), limit)]) }
	switch s.where {
	case atTop:
		return matches(src, 2<<10)
	case onAnyLine:
		for line := range bytes.Lines(src) {
			if matches(line, 1<<10) {
				return true
			}
		}
		return false
	}
	line, column := LineOf(src, p)
	if s.where == onProblemLine {
		return matches(line, 1<<10)
	}
	const reach = 200
	from := max(0, min(column, len(line))-reach)
	line, column = line[from:min(len(line), column+reach)], column-from
	return slices.ContainsFunc(re.FindAllSubmatchIndex(line, -1), func(m []int) bool {
		return s.where == nearProblem || m[2] <= column && column <= m[3]
	})
}

// templateTag leaves out GitHub's "${{ a }}", JSX's "style={{ a }}" and an object in doubled braces.
const templateTag = `(?:^|[^$={])(\{\{[-{]?\s*[\w.$#/(][^{}:]*(?:(?:\||:=)[^{}]*)?\}\}|<%.*?%>|\{%.*?%\})`

var (
	commonSigns = []Sign{
		{Template, atProblem, templateTag}, // A tag elsewhere may be in a string.
		{StoredElsewhere, atTop, `\A(version https://git-lfs\.github\.com/spec/|/annex/objects/)`},
	}
	frontMatter = Sign{Template, atTop, `\A---\r?\n`} // Jekyll
	// YAML and shell read a tag as something else, and fail further on.
	tagLine = Sign{Template, onAnyLine, `^\s*(\{%-?\s*\w+.*%\}|<%.*%>|\{\{-?\s*([#/]\w|(if|range|define|with|end)\b).*\}\})`}
)

// The signs of each language.
var (
	JSSigns = []Sign{
		frontMatter,
		{FlowTypes, atTop, `(//|\*)[ \t]*@(no)?flow\b`},
		{FlowTypes, onAnyLine, `^(import (typeof|type) [\w{*]|(export |declare )+(opaque )?type \w+.*=|declare (module|export) )`},
		// Babel's proposals: "export a from", the pipeline, bind, and "do" as an expression.
		{OtherDialect, onProblemLine, `^export [\w$]+(, *(\{.*\}|\* as [\w$]+))? from ['"]|(^|\s)\|>(\s|$)|::this\.|= *do \{`},
		// Commands of the mongo shell; directives of QML, ExtendScript and preprocessors.
		{OtherDialect, onProblemLine, `^\s*(use [\w-]+|show (dbs|databases|collections|tables|users|roles))\s*;?\s*(//.*)?$`},
		{OtherDialect, onProblemLine, `^\s*(\.(pragma|import)|#(target|targetengine|include|import|ifn?def|if|define)) `},
	}
	TSSigns   = []Sign{{OtherDialect, atTop, `\A\s*<(\?xml|!DOCTYPE)`}} // Qt's translations are .ts
	JSONSigns = []Sign{frontMatter, {Template, onAnyLine, `^\s*\{?\s*"[^"]*"\s*:\s*\$\{\w+\}`}}
	YAMLSigns = []Sign{
		{Template, nearProblem, templateTag},
		tagLine,
		{Template, onAnyLine, `^[\s-]*([^\s#"'][^#"']*:\s+)?\{\{|\{\{-?\s*(\.Values|\.Release|\.Chart|include|template)\b`},
		// What Maven, sed or envsubst fills in, where it cannot pass for a plain value.
		{Template, onAnyLine, `^[^#"']*:\s+([@%][\w.-]+[@%]|\{[A-Z_]+\}\S|\[[^"']*\$\{\w+\})`},
	}
	ShellSigns = []Sign{
		tagLine,
		{OtherDialect, atTop, `\A#!.*\b(zsh|fish|t?csh|m?ksh|expect|tclsh|wish|bats|node|python\d?|perl|ruby)\b|\A#compdef`},
		{OtherDialect, onAnyLine, `^\s*(setopt|autoload|zmodload|emulate) `},
		// A script that hands itself to another interpreter.
		{OtherDialect, atTop, `\bexec['"]* .*(tclsh|wish|expect|guile|racket|node|python|perl|ruby|scala).*"\$0"`},
	}
	PythonSigns = []Sign{
		{OtherDialect, atTop, `\A#!.*python2`},
		{OtherDialect, onProblemLine, `^\s*(%%?|!)[a-z]\w+( |$)`}, // a notebook's magics
	}
)
