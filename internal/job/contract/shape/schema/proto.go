package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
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
	parser := proto.NewParser(bytes.NewReader(withoutComments(src, words)))
	parser.Filename(name)
	parsed, err := parser.Parse()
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

func protoLabel(repeated, optional, required bool) string {
	switch {
	case repeated:
		return "repeated "
	case optional:
		return "optional "
	case required:
		return "required "
	}
	return ""
}

func protoField(label, typeName string, f *proto.Field) *Decl {
	d := numbered(Field, label+typeName+" ", f.Name, f.Sequence, f.Options)
	d.Type, d.Use, d.Uses = typeName, Read|Written, []string{f.Type}
	d.setIf(label == "required ", Required)
	switch label {
	case "repeated ":
		d.Type += "[]"
	case "optional ": // generated code holds it in another way
		d.set(Wire, label+d.ID)
	}
	return d
}

// numbered declares a field or an enum's value, which keeps its number when it is renamed.
func numbered(kind Kind, prefix, name string, number int, options []*proto.Option) *Decl {
	d := &Decl{Kind: kind, Name: name, ID: strconv.Itoa(number), Certain: true}
	texts := protoOptions(options)
	d.Text = fmt.Sprintf("%s%s = %d%s;", prefix, name, number, inBrackets(" [", texts, "]"))
	d.set(Wire, d.ID)
	d.setOptions(texts)
	return d
}

func protoRPC(r *proto.RPC) *Decl {
	stream := map[bool]string{true: "stream "}
	signature := fmt.Sprintf("(%s%s) returns (%s%s)", stream[r.StreamsRequest], r.RequestType, stream[r.StreamsReturns], r.ReturnsType)
	options := protoOptions(optionsIn(r.Elements))
	d := &Decl{Kind: Field, Name: r.Name, Uses: []string{r.RequestType, r.ReturnsType}}
	d.Text = "rpc " + r.Name + signature + cmp.Or(inBrackets(" { option ", options, " }"), ";")
	d.set(Wire, signature)
	d.setOptions(options)
	return d
}
