package shell

import (
	"strings"

	"mechanic/internal/text/lazy"
)

// Quoted makes a word for the shell of any text.
func Quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

var plainWord = lazy.Regexp(`^[\w@%+=:,./-]+$`)

// Word is Quoted, but leaves bare what the shell would not change.
func Word(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return Quoted(text)
}

// Words is Word for each of some texts.
func Words(texts []string) (words []string) {
	for _, text := range texts {
		words = append(words, Word(text))
	}
	return words
}

var withoutQuotes = strings.NewReplacer(`"`, "", "'", "")

// Unquoted drops the quotes from a script's words. A pattern stays one.
func Unquoted(words string) string { return withoutQuotes.Replace(words) }
