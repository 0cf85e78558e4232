package github

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"mechanic/internal/text/fence"

	"github.com/charmbracelet/x/ansi"
)

type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

// rewrites disarm what GitHub acts on. A word between a closing keyword and its
// issue reads the same and closes nothing; a zero-width space breaks the rest.
var rewrites = sync.OnceValue(func() []rewrite {
	const (
		keyword   = `(?:clos(?:e|es|ed)|fix(?:es|ed)?|resolv(?:e|es|ed))`
		reference = `(?:[\w.-]+/[\w.-]+)?#\d|gh-\d|https?://\S+/(?:issues|pull)/\d`
	)
	return []rewrite{
		{regexp.MustCompile(`(?i)((?:\b|_)` + keyword + `:?)[ \t]*([^\pL\pN#]*?(?:` + reference + `))`), "$1 issue $2"},
		{regexp.MustCompile(`(^|[^A-Za-z0-9])@(\w)`), "$1@\u200b$2"},
		{regexp.MustCompile(`(?i)\[((?:skip|no) (?:ci|actions)|(?:ci|actions) skip)\]`), "($1)"},
		{regexp.MustCompile(`(?i)\b(co-authored-by|signed-off-by|on-behalf-of|skip-checks)([ \t]*:)`), "$1\u200b$2"},
	}
})

// inert leaves text as it reads, but unable to close an issue, notify or credit anyone, or skip CI.
func inert(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Cf, r)) {
			return -1
		}
		return r
	}, ansi.Strip(text))
	for _, r := range rewrites() {
		// One match may end inside the next, as in "@a_@b".
		for before := ""; before != text; {
			before, text = text, r.pattern.ReplaceAllString(text, r.with)
		}
	}
	return text
}

// Line makes someone else's text one inert line, for a title or a commit message.
func Line(text string) string { return inert(strings.Join(strings.Fields(text), " ")) }

// Prose is Line for Markdown, in which it can make no link, image or markup.
func Prose(text string) string {
	var out strings.Builder
	for _, r := range Line(text) {
		if strings.ContainsRune("\\`*_~[]<>&|$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	// GitHub makes a link of a bare address too.
	return regexp.MustCompile(`(?i)(www)(\.)|(://)`).ReplaceAllString(out.String(), `$1\$2$3`)
}

// Block makes someone else's lines an inert Markdown code block.
func Block(text string) string { return fence.Code("text", inert(text)) }
