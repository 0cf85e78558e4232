package parse

import (
	"bytes"
	"regexp"
	"slices"

	"mechanic/internal/text/lazy"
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
	NoScript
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
		NoScript:        "it has no script, and markup is not checked",
	}[e]
}

// A Sign is text which shows that a file was never meant for its extension's parser.
type Sign struct {
	means   Exemption
	where   place
	pattern func() *regexp.Regexp
}

func sign(means Exemption, where place, expr string) Sign {
	return Sign{means, where, lazy.Regexp(expr)}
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
// signs and those of every language.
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

func (s Sign) isIn(src []byte, p Problem) bool {
	re := s.pattern()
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
		sign(Template, atProblem, templateTag), // A tag elsewhere may be in a string.
		sign(StoredElsewhere, atTop, `\A(version https://git-lfs\.github\.com/spec/|/annex/objects/)`),
	}
	frontMatter = sign(Template, atTop, `\A---\r?\n`) // Jekyll
	// YAML and shell read a tag as something else, and fail further on.
	tagLine = sign(Template, onAnyLine, `^\s*(\{%-?\s*\w+.*%\}|<%.*%>|\{\{-?\s*([#/]\w|(if|range|define|with|end)\b).*\}\})`)
)

// The signs of each language.
var (
	JSSigns = []Sign{
		frontMatter,
		sign(FlowTypes, atTop, `(//|\*)[ \t]*@(no)?flow\b`),
		sign(FlowTypes, onAnyLine, `^(import (typeof|type) [\w{*]|(export |declare )+(opaque )?type \w+.*=|declare (module|export) )`),
		// Babel's proposals: "export a from", the pipeline, bind, and "do" as an expression.
		sign(OtherDialect, onProblemLine, `^export [\w$]+(, *(\{.*\}|\* as [\w$]+))? from ['"]|(^|\s)\|>(\s|$)|::this\.|= *do \{`),
		// Commands of the mongo shell; directives of QML, ExtendScript and preprocessors.
		sign(OtherDialect, onProblemLine, `^\s*(use [\w-]+|show (dbs|databases|collections|tables|users|roles))\s*;?\s*(//.*)?$`),
		sign(OtherDialect, onProblemLine, `^\s*(\.(pragma|import)|#(target|targetengine|include|import|ifn?def|if|define)) `),
	}
	TSSigns   = []Sign{sign(OtherDialect, atTop, `\A\s*<(\?xml|!DOCTYPE)`)} // Qt's translations are .ts
	JSONSigns = []Sign{frontMatter, sign(Template, onAnyLine, `^\s*\{?\s*"[^"]*"\s*:\s*\$\{\w+\}`)}
	YAMLSigns = []Sign{
		sign(Template, nearProblem, templateTag),
		tagLine,
		sign(Template, onAnyLine, `^[\s-]*([^\s#"'][^#"']*:\s+)?\{\{|\{\{-?\s*(\.Values|\.Release|\.Chart|include|template)\b`),
		// What Maven, sed or envsubst fills in, where it cannot pass for a plain value.
		sign(Template, onAnyLine, `^[^#"']*:\s+([@%][\w.-]+[@%]|\{[A-Z_]+\}\S|\[[^"']*\$\{\w+\})`),
	}
	ShellSigns = []Sign{
		tagLine,
		sign(OtherDialect, atTop, `\A#!.*\b(zsh|fish|t?csh|m?ksh|expect|tclsh|wish|bats|node|python\d?|perl|ruby)\b|\A#compdef`),
		sign(OtherDialect, onAnyLine, `^\s*(setopt|autoload|zmodload|emulate) `),
		// A script that hands itself to another interpreter.
		sign(OtherDialect, atTop, `\bexec['"]* .*(tclsh|wish|expect|guile|racket|node|python|perl|ruby|scala).*"\$0"`),
	}
	PythonSigns = []Sign{
		sign(OtherDialect, atTop, `\A#!.*python2`),
		sign(OtherDialect, onProblemLine, `^\s*(%%?|!)[a-z]\w+( |$)`), // a notebook's magics
	}
	// AnyPythonSigns adds Python 2's statements, for a script that asks for no version.
	AnyPythonSigns = append([]Sign{
		sign(OtherDialect, onAnyLine, `^\s*((print|exec) +["'\w>]|except [\w.(), ]*[\w)], *\w+ *:|raise [\w.]+,)`),
		sign(OtherDialect, onProblemLine, `\bprint +["'\w>]|\b(0\d+|(0x)?[\da-fA-F]+L)\b|\bur["']|<>|\x60|\bdef \w+\((.*, *)?\(|\blambda \(`),
	}, PythonSigns...)
)
