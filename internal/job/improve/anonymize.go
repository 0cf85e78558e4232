package improve

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"mechanic/internal/job/improve/edit"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// anonymizer hides secrets, emails, hosts and paths from a reviewer. Each keeps one
// name throughout, so that a change to one still shows as a change.
type anonymizer struct {
	mask  func(string) string
	names map[string]string
	// bare is the code outside its strings and comments. "items.map" looks like a host, but is there.
	bare strings.Builder
}

func newAnonymizer(mask func(string) string) *anonymizer {
	return &anonymizer{mask: mask, names: map[string]string{}}
}

var private = sync.OnceValue(func() *regexp.Regexp {
	const (
		label   = `[\pL\d][\pL\d-]*`
		dotted  = label + `(?:\\?\.` + label + `)*\\?\.\pL{2,}`
		segment = `[\pL\d_.@~%+-]+`
	)
	return regexp.MustCompile(`(?P<EMAIL>[\pL\d_.%+-]+@` + dotted + `)` +
		`|(?P<URL>\b[a-z][a-z\d+]*://[^\s"'` + "`" + `<>]+)` +
		`|(?P<PATH>[A-Za-z]:\\[^\s"']+|(?:` + segment + `)?(?:/` + segment + `)+)` +
		`|(?P<HOST>\b\d{1,3}(?:\.\d{1,3}){3}\b|\b(?:[\da-fA-F]{1,4}::?){2,}[\da-fA-F]{1,4}\b|` + dotted + `|\b[A-Za-z][\w-]*:\d{2,5}\b)`)
})

// code keeps every line where it was.
func (d *anonymizer) code(path string, src []byte) []byte {
	if src == nil {
		return nil
	}
	var out bytes.Buffer
	done := 0
	for _, token := range d.texts(path, src) {
		if token.Kind == lex.Regexp { // its slashes are no path
			token.Start, token.End = token.Start+1, token.Start+strings.LastIndexByte(token.In(src), '/')
		}
		out.Write(src[done:token.Start])
		hidden := d.prose(token.In(src))
		out.WriteString(hidden + strings.Repeat("\n", max(0, strings.Count(token.In(src), "\n")-strings.Count(hidden, "\n"))))
		done = token.End
	}
	out.Write(src[done:])
	return []byte(d.mask(out.String()))
}

// texts returns the parts of a file that may hold something private, and adds the rest to bare.
func (d *anonymizer) texts(path string, src []byte) (texts []lex.Token) {
	if edit.IsTemplate(path) {
		d.bare.Write(liquidCode(src))
		return []lex.Token{{Kind: lex.Text, End: len(src)}}
	}
	dialect, _ := outline.Dialect(path)
	for token := range lex.All(src, dialect) {
		switch token.Kind {
		case lex.String, lex.Text, lex.Comment, lex.Regexp:
			texts = append(texts, token)
			d.bare.WriteByte(' ')
		default:
			d.bare.WriteString(token.In(src))
		}
	}
	return texts
}

func (d *anonymizer) prose(text string) string {
	pattern := private()
	return pattern.ReplaceAllStringFunc(d.mask(text), func(found string) string {
		if d.names[found] == "" && strings.Contains(d.bare.String(), found) {
			d.names[found] = found
		} else if d.names[found] == "" {
			kind := "HOST"
			for i, part := range pattern.FindStringSubmatch(found) {
				if i > 0 && part != "" {
					kind = pattern.SubexpNames()[i]
				}
			}
			d.names[found] = fmt.Sprintf("%s_%d", kind, len(d.names)+1)
		}
		return d.names[found]
	})
}
