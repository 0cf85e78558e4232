// Package highlight colours source code by meaning. It takes up to a tenth of a
// millisecond a line, and more on a language's first use, so keep it off the UI goroutine.
package highlight

import (
	"path"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// Lines colours consecutive lines of a file. Each result has exactly its line's text.
func Lines(file string, lines []string) []styled.Line {
	coloured := make([]styled.Line, len(lines))
	for i, tokens := range tokenLines(file, strings.Join(lines, "\n")+"\n") {
		for _, token := range tokens {
			if i < len(lines) {
				coloured[i] = append(coloured[i], styled.As(Role(token.Type), strings.TrimSuffix(token.Value, "\n"))...)
			}
		}
	}
	for i, line := range lines {
		if coloured[i].String() != line {
			coloured[i] = styled.Text(line)
		}
	}
	return coloured
}

func tokenLines(file, source string) [][]chroma.Token {
	// By extension: matching a whole name tries every lexer's patterns, for milliseconds.
	lexer := lexers.Get(strings.TrimPrefix(path.Ext(file), "."))
	if lexer == nil {
		return nil
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(source)
	if err != nil {
		return nil
	}
	return slices.Collect(chroma.SplitTokensIntoLines(tokens))
}

// Role says what a kind of token means.
func Role(t chroma.TokenType) themes.Role {
	switch {
	case t.InCategory(chroma.Comment):
		return themes.Comment
	case t.InCategory(chroma.Keyword):
		return themes.Keyword
	case t.InSubCategory(chroma.LiteralString):
		return themes.String
	case t.InSubCategory(chroma.LiteralNumber):
		return themes.Number
	case t == chroma.NameFunction, t == chroma.NameClass, t == chroma.NameTag, t == chroma.NameBuiltin:
		return themes.Function
	case t == chroma.GenericInserted:
		return themes.Good
	case t == chroma.GenericDeleted:
		return themes.Bad
	}
	return themes.Text
}
