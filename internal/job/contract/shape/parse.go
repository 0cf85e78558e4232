package shape

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"mechanic/internal/job/contract/shape/schema"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/bom"
)

// File is one version of one of a contract's files. With neither a document nor a schema, it is compared as text.
type File struct {
	Path    string
	Problem *syntax.Problem // why it is invalid, if it is
	Refers  []string        // the other files that it names in a $ref

	text     []byte
	document *value
	schema   *schema.File
	rejected error // why it has no schema, though it may be valid
}

var documentParsers = map[string]func([]byte) (*value, error){".json": parseJSON, ".jsonc": parseJSON, ".yaml": parseYAML, ".yml": parseYAML}

func documentParser(name string) func([]byte) (*value, error) {
	return documentParsers[strings.ToLower(path.Ext(name))]
}

// Knows reports whether a file's name is that of a format which is compared by structure.
func Knows(name string) bool { return documentParser(name) != nil || schema.Knows(name) }

// IsEmpty reports whether a file holds only white space.
func IsEmpty(content []byte) bool { return len(bytes.TrimSpace(bom.Trim(content))) == 0 }

// ParseFile reads one file.
func ParseFile(name string, content []byte) *File {
	f := &File{Path: name, text: syntax.WithLF(bom.Trim(content))}
	if IsEmpty(content) {
		f.Problem = &syntax.Problem{Line: 1, Column: 1, Message: "the file is empty"}
	} else {
		f.Problem = syntax.Parse(name, content)
	}
	switch parse := documentParser(name); {
	case f.Problem != nil:
	case parse != nil:
		f.readDocument(parse)
	default:
		// Line endings are the editor's or git's choice, not the author's.
		f.text = slices.Concat(bytes.TrimRight(bytes.ReplaceAll(f.text, []byte("\r\n"), []byte("\n")), "\n"), []byte("\n"))
		f.readSchema()
	}
	return f
}

func (f *File) isUTF16() bool {
	return bytes.HasPrefix(f.text, []byte("\xff\xfe")) || bytes.HasPrefix(f.text, []byte("\xfe\xff"))
}

var errUTF16 = errors.New("the file is in UTF-16: save it as UTF-8")

func (f *File) readDocument(parse func([]byte) (*value, error)) {
	var err error
	if f.document, err = parse(f.text); err != nil {
		if f.isUTF16() {
			err = errUTF16
		}
		message, _, _ := strings.Cut(err.Error(), "\n")
		f.Problem = &syntax.Problem{Line: 1, Column: 1, Message: message}
	} else if MayRefer(f.Path, f.text) {
		f.Refers = f.referredFiles()
	}
}

func (f *File) readSchema() {
	switch {
	case !schema.Knows(f.Path):
	case f.isUTF16():
		f.rejected = errUTF16
	default:
		f.schema, f.rejected = schema.Parse(f.Path, f.text)
		if invalid, ok := errors.AsType[*schema.Invalid](f.rejected); ok {
			f.Problem = invalid.Problem
		}
	}
}

func parseJSON(content []byte) (*value, error) {
	root, err := hujson.Parse(append(content[:len(content):len(content)], '\n'))
	if err != nil {
		return nil, err
	}
	return fromJSON(root.Value), nil
}

func fromJSON(v hujson.ValueTrimmed) *value {
	switch v := v.(type) {
	case *hujson.Object:
		keys, items := make([]string, len(v.Members)), make([]*value, len(v.Members))
		for i, member := range v.Members {
			keys[i], items[i] = unquote(member.Name.Value.(hujson.Literal)), fromJSON(member.Value.Value)
		}
		return container(keys, items)
	case *hujson.Array:
		items := make([]*value, len(v.Elements))
		for i, element := range v.Elements {
			items[i] = fromJSON(element.Value)
		}
		return container(nil, items)
	}
	raw := v.(hujson.Literal)
	switch raw.Kind() {
	case '"':
		return scalar(text, unquote(raw))
	case '0':
		return scalar(number, string(raw))
	}
	return scalar(literal, string(raw))
}

func unquote(raw hujson.Literal) string {
	if bytes.IndexByte(raw, '\\') < 0 { // nearly always, and ten times faster
		return string(raw[1 : len(raw)-1])
	}
	return raw.String()
}
