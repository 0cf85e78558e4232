package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/emicklei/proto"
)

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

func optionsIn(elements []proto.Visitee) (options []*proto.Option) {
	for _, element := range elements {
		if option, ok := element.(*proto.Option); ok {
			options = append(options, option)
		}
	}
	return options
}

func (d *Decl) setOptions(options []string) {
	const deprecated = "deprecated = true"
	d.setIf(slices.Contains(options, deprecated), Deprecated)
	d.set(Rest, sorted(slices.DeleteFunc(slices.Clone(options), func(option string) bool { return option == deprecated })...))
}

func protoOptions(options []*proto.Option) (texts []string) {
	for _, option := range options {
		texts = append(texts, protoOption(option))
	}
	return texts
}

func protoOption(o *proto.Option) string { return o.Name + " = " + protoLiteral(&o.Constant) }

func protoLiteral(l *proto.Literal) string {
	var parts []string
	for _, item := range l.Array {
		parts = append(parts, protoLiteral(item))
	}
	for _, field := range l.OrderedMap {
		parts = append(parts, field.Name+": "+protoLiteral(field.Literal))
	}
	switch {
	case len(l.Array) > 0:
		return inBrackets("[", parts, "]")
	case len(l.OrderedMap) > 0:
		return inBrackets("{", parts, "}")
	case l.IsString:
		return `"` + l.Source + `"`
	}
	return l.Source
}

func protoRanges(ranges []proto.Range) (texts []string) {
	for _, r := range ranges {
		texts = append(texts, r.SourceRepresentation())
	}
	return texts
}
