package schema

import (
	"slices"

	"github.com/emicklei/proto"
)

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
