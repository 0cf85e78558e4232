package schema

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
	"mechanic/internal/text/lazy"
)

// readSQL splits a file into statements. No parser for Go takes PostgreSQL, MySQL and SQLite alike, and only tables and enums need to be understood.
func readSQL(_ string, src []byte) (*File, error) {
	src = withoutDownSections(src)
	unclosed := func(w word) bool { return w.Unclosed }
	mysql := bytes.Contains(src, []byte("`"))
	words := scanSQL(src, mysql)
	if slices.ContainsFunc(words, unclosed) {
		words = scanSQL(src, !mysql)
	}
	if i := slices.IndexFunc(words, unclosed); i >= 0 {
		return nil, errors.New(parse.ProblemAt(src, words[i].Start, "this string or comment is never closed").String())
	}
	var f File
	for len(words) > 0 {
		end := slices.IndexFunc(words, func(w word) bool { return w.text == ";" || w.text == "GO" && w.First })
		if end < 0 {
			end = len(words)
		}
		statement := words[:end:end]
		if statement.startsWith("create table", "alter table") {
			if err := statement.unbalanced(src); err != nil {
				return nil, err
			}
		}
		if end > 0 {
			f.statements = append(f.statements, statement)
		}
		words = words[min(end+1, len(words)):]
	}
	return &f, nil
}

// annotation is a comment from which code is generated: a query's name or parameter in sqlc, aiosql, PgTyped or Prisma.
var annotation = lazy.Regexp(`^(--|/\*|#)\s*(name:\s*\w+(\s+:\w+|\S*\s*$)|@name\s|@param\s)`)

// scanSQL splits SQL into words. In MySQL a backslash escapes a quote, and # opens a comment.
func scanSQL(src []byte, mysql bool) (words phrase) {
	text, first := string(src), true
	for at := 0; at < len(text); {
		if text[at] <= ' ' {
			first = first || text[at] == '\n'
			at++
			continue
		}
		joined := len(words) > 0 && words[len(words)-1].End == at && words[len(words)-1].Kind != lex.Punct && words[len(words)-1].Kind != lex.Open
		escapes := mysql || joined && words[len(words)-1].plain == "e"
		kind, length := sqlToken(text[at:], mysql || first, escapes, joined)
		w := word{Token: lex.Token{Start: at, End: at + length, Kind: kind, First: first, Unclosed: length < 0}}
		if w.Unclosed {
			return append(words, w)
		}
		w.text, at = text[at:w.End], w.End
		w.plain = w.text
		if kind == lex.Word {
			w.plain = strings.ToLower(w.name())
		} else if kind == lex.Comment && annotation().MatchString(w.text) {
			w.Kind, w.plain = lex.Text, strings.Join(strings.Fields(w.text), " ")
		}
		if w.Kind != lex.Comment {
			words, first = append(words, w), false
		}
	}
	return words
}

// sqlToken measures the token that text opens with. The length is negative if it does not end. A quoted name is a Word.
func sqlToken(text string, hashComments, escapes, joined bool) (kind lex.Kind, length int) {
	through := func(from int, end string) int {
		if i := strings.Index(text[from:], end); i >= 0 {
			return from + i + len(end)
		}
		return -1
	}
	c := text[0]
	switch {
	case strings.HasPrefix(text, "--"), c == '#' && hashComments, strings.HasPrefix(text, `\restrict `), strings.HasPrefix(text, `\unrestrict `):
		line, _, _ := strings.Cut(text, "\n")
		return lex.Comment, len(line)
	case strings.HasPrefix(text, "/*!"): // MySQL runs it
		return lex.Text, through(2, "*/")
	case strings.HasPrefix(text, "/*"):
		return lex.Comment, through(2, "*/")
	case c == '\'':
		return lex.String, quotedLength(text, escapes)
	case c == '"' || c == '`':
		return lex.Word, quotedLength(text, false)
	case c == '[' && !joined && len(text) > 1 && text[1] >= 'A' && lex.IsWordByte(text[1]):
		return lex.Word, through(1, "]")
	case c == '(' || c == '[':
		return lex.Open, 1
	case c == ')' || c == ']':
		return lex.Close, 1
	case !lex.IsWordByte(c):
		return lex.Punct, 1
	}
	length = 1
	for length < len(text) && lex.IsWordByte(text[length]) {
		length++
	}
	if end := strings.IndexByte(text[1:length], '$'); c == '$' && end >= 0 {
		tag := text[:end+2]
		return lex.Text, through(len(tag), tag)
	}
	return lex.Word, length
}

func quotedLength(text string, escapes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && escapes, text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0]:
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return -1
}

// name returns a word without its quotes.
func (w word) name() string {
	if len(w.text) > 2 && strings.ContainsAny(w.text[:1], "\"`['") {
		return w.text[1 : len(w.text)-1]
	}
	return w.text
}

// takeName takes a name, with its schema unless that is the usual one.
func (p *phrase) takeName() (name string) {
	for len(*p) > 0 && ((*p)[0].Kind == lex.Word || (*p)[0].Kind == lex.String) {
		name, *p = name+(*p)[0].name(), (*p)[1:]
		if !p.take(".") {
			break
		}
		name += "."
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, "public."), "dbo.")
}
