package schema

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emicklei/proto"

	"mechanic/internal/lang/lex"
)

// readProto puts a file's options and imports in a block of their own, so that they are not taken for another file's.
func readProto(name string, src []byte) (*File, error) {
	words := scan(src, lex.Go)
	if err := words.unbalanced(src); err != nil {
		return nil, err
	}
	parsed, err := parseProto(withoutComments(src, words))
	if err != nil {
		return nil, err
	}
	header, scope := &Decl{Kind: Settings, Scope: "file", Name: name, Text: name, Brackets: "{}"}, ""
	for _, element := range parsed.Elements {
		if p, ok := element.(*proto.Package); ok {
			scope = p.Name
		}
	}
	f := File{decls: []*Decl{header}}
	for _, d := range protoDecls(parsed.Elements) {
		if d.Kind == Statement {
			header.Members = append(header.Members, d)
		} else {
			d.Scope, f.decls = scope+d.Scope, append(f.decls, d)
		}
	}
	return &f, nil
}

// parseProto contains the parser's panic at some invalid text, such as `extensions to max`.
func parseProto(src []byte) (parsed *proto.Proto, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the parser gave up on it")
		}
	}()
	return proto.NewParser(bytes.NewReader(src)).Parse()
}

// withoutComments blanks all that is between the words, since the parser allows a comment only in some places.
func withoutComments(src []byte, words phrase) []byte {
	blank := bytes.Clone(src)
	for i, c := range blank {
		if c != '\n' {
			blank[i] = ' '
		}
	}
	for _, w := range words {
		copy(blank[w.Start:], w.text)
	}
	return blank
}

func protoDecls(elements []proto.Visitee) (decls []*Decl) {
	block := func(kind Kind, keyword, name string, inside []proto.Visitee) *Decl {
		d := &Decl{Kind: kind, Name: name, Type: keyword, Text: keyword + " " + name, Brackets: "{}", Members: protoDecls(inside)}
		decls = append(decls, d)
		return d
	}
	statement := func(harmless bool, format string, args ...any) {
		text := fmt.Sprintf(format, args...) + ";"
		decls = append(decls, &Decl{Name: text, Text: text, Harmless: harmless})
	}
	for _, element := range elements {
		switch e := element.(type) {
		case *proto.Message:
			if e.IsExtend {
				block(Record, "extend", e.Name, e.Elements).Scope = " extend"
			} else {
				block(Record, "message", e.Name, e.Elements)
			}
		case *proto.Enum:
			block(Enum, "enum", e.Name, e.Elements)
		case *proto.Service:
			block(Record, "service", e.Name, e.Elements)
		case *proto.Group:
			block(Record, "group", e.Name, e.Elements).set(Wire, fmt.Sprint(protoLabel(e.Repeated, e.Optional, e.Required), e.Sequence))
		case *proto.Oneof:
			for _, d := range protoDecls(e.Elements) {
				d.set(Wire, d.Facts[Wire]+" in "+e.Name)
				d.Text, decls = fmt.Sprintf("oneof %s { %s }", e.Name, d.Text), append(decls, d)
			}
		case *proto.NormalField:
			decls = append(decls, protoField(protoLabel(e.Repeated, e.Optional, e.Required), e.Type, e.Field))
		case *proto.OneOfField:
			decls = append(decls, protoField("", e.Type, e.Field))
		case *proto.MapField:
			decls = append(decls, protoField("", fmt.Sprintf("map<%s, %s>", e.KeyType, e.Type), e.Field))
		case *proto.EnumField:
			decls = append(decls, numbered(Value, "", e.Name, e.Integer, optionsIn(e.Elements)))
		case *proto.RPC:
			decls = append(decls, protoRPC(e))
		case *proto.Option:
			statement(e.Name == "deprecated", "option %s", protoOption(e))
		case *proto.Reserved:
			statement(true, "reserved %s", strings.Join(slices.Concat(protoRanges(e.Ranges), e.FieldNames), ", "))
		case *proto.Extensions:
			statement(false, "extensions %s%s", strings.Join(protoRanges(e.Ranges), ", "), inBrackets(" [", protoOptions(e.Options), "]"))
		case *proto.Import:
			statement(true, "%s %q", strings.TrimSpace("import "+e.Kind), e.Filename)
		case *proto.Package:
			statement(false, "package %s", e.Name)
		case *proto.Syntax:
			statement(false, "syntax = %q", e.Value)
		case *proto.Edition:
			statement(false, "edition = %q", e.Value)
		}
	}
	return decls
}
