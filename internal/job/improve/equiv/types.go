package equiv

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// valueType is a declared type, as far as inputs can be made from it. The rest is "any".
type valueType struct {
	Kind   string                `json:"kind"`
	Source string                `json:"source,omitempty"`
	Of     []*valueType          `json:"of,omitempty"`
	Props  map[string]*valueType `json:"props,omitempty"`
}

type parameter struct {
	Name    string     `json:"name"`
	Type    *valueType `json:"type,omitempty"`
	Initial *valueType `json:"initial,omitempty"`
	Rest    bool       `json:"rest,omitempty"`
}

func typeOf(kind string, of ...*valueType) *valueType { return &valueType{Kind: kind, Of: of} }

func literal(source string) *valueType { return &valueType{Kind: "literal", Source: source} }

func (s *subject) parameters(f outline.Function) []parameter {
	t, all := s.source, []parameter{}
	for i, end := t.Index(f.Parameters.Start), t.Index(f.Parameters.End); i < end; i++ {
		for t.Is(i, "public", "private", "protected", "readonly") && t.IsWord(i+1) {
			i++
		}
		p := parameter{Name: "argument " + strconv.Itoa(len(all)+1), Rest: t.Is(i, "...")}
		if p.Rest {
			i++
		}
		if t.IsWord(i) {
			p.Name = t.Text(i)
		}
		r := s.module.readTypes(t.Next(i))
		p.Type = r.annotation()
		if t.Is(r.at, "=") {
			p.Initial = kindOfValue(t, r.at+1)
		}
		i = t.ExpressionEnd(r.at) + 1
		if p.Name != "this" {
			all = append(all, p)
		}
	}
	if f.Component && len(all) > 0 {
		if all[0].Type = cmp.Or(all[0].Type, s.propsType(f)); all[0].Type == nil || all[0].Type.Kind == "any" {
			all[0].Type = typeOf("object")
		}
	}
	if f == s.Function && s.count("arguments") > 0 {
		all = append(all, parameter{Name: "arguments", Rest: true})
	}
	return all
}

// propsType reads the P of "const Name: FC<P> = ", or returns nil.
func (s *subject) propsType(f outline.Function) *valueType {
	t := s.source
	for i := t.Index(f.Start); i > 0 && !t.Is(i, "const", ";"); i = t.Previous(i) {
		if t.Is(i-1, "FC", "FunctionComponent") && t.Is(i, "<") {
			r := s.module.readTypes(i + 1)
			return r.union()
		}
	}
	return nil
}

// siblings returns the parameters of each method of the function's class.
func (s *subject) siblings() map[string][]parameter {
	methods := map[string][]parameter{}
	for _, f := range s.all {
		if f.Form == outline.Method && f.Holder == s.Holder && f.Accessor == "" && !f.Static {
			methods[f.Key] = s.parameters(f)
		}
	}
	return methods
}

// fieldType returns the type that the function's class gives a field, in its body or its constructor, or nil.
func (s *subject) fieldType(name string, constructor []parameter) *valueType {
	if s.Form != outline.Method {
		return nil
	}
	t := s.source
	for i := t.Index(s.Holder.Start) + 1; i < t.Index(s.Holder.End); i = t.Next(i) {
		if !t.Is(i, name) || t.Is(i-1, ".", ":") || !t.Is(i+1, ":", "?", "!", "=") {
			continue
		}
		r := s.module.readTypes(i + 1)
		r.skip("!")
		return cmp.Or(r.annotation(), kindOfValue(t, i+2))
	}
	for _, p := range constructor {
		if p.Name == name {
			return p.Type
		}
	}
	return nil
}

func kindOfValue(t *outline.Tokens, i int) *valueType {
	switch {
	case t.At(i).Kind == lex.Number:
		return typeOf("number")
	case t.At(i).Kind == lex.String:
		return typeOf("string")
	case t.Is(i, "true", "false"):
		return typeOf("boolean")
	case t.Is(i, "["):
		return typeOf("array")
	}
	return typeOf("any")
}

// typeReader reads TypeScript's types, following the names that the project declares.
type typeReader struct {
	*module
	at, depth int
	lookups   *int // how many more names may be followed: types that name each other multiply
}

func (m *module) readTypes(at int) typeReader { return typeReader{m, at, 0, new(300)} }

func (r *typeReader) skip(texts ...string) bool {
	found := r.Is(r.at, texts...)
	if found {
		r.at++
	}
	return found
}

// annotation reads "?: T", and returns nil if there is none.
func (r *typeReader) annotation() *valueType {
	maybe := r.skip("?")
	switch {
	case !r.skip(":"):
		return nil
	case maybe:
		return typeOf("optional", r.union())
	}
	return r.union()
}

func (r *typeReader) union() *valueType {
	r.skip("|", "&")
	all := []*valueType{r.array()}
	for r.Is(r.at, "|", "&") {
		intersects := r.Is(r.at, "&")
		r.at++
		if next := r.array(); !intersects {
			all = append(all, next)
		} else if last := all[len(all)-1]; last.Props != nil {
			maps.Copy(last.Props, next.Props)
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return typeOf("union", all...)
}

func (r *typeReader) array() *valueType {
	t := r.single()
	for ; r.Is(r.at, "[") && !r.At(r.at).First; r.at = r.Next(r.at) {
		t = typeOf("array", t)
		if !r.Is(r.at+1, "]") {
			t = typeOf("any")
		}
	}
	return t
}

func (r *typeReader) single() *valueType {
	r.skip("readonly")
	start := r.at
	r.at = r.Next(start)
	inner := typeReader{r.module, start + 1, r.depth, r.lookups}
	switch kind := r.At(start).Kind; {
	case kind == lex.String, kind == lex.Number, r.Is(start, "true", "false", "null", "undefined"):
		return literal(r.Text(start))
	case r.Is(start, "(") && r.skip("=>"):
		return typeOf("function", r.union())
	case r.Is(start, "("):
		return inner.union()
	case r.Is(start, "["):
		return typeOf("tuple", inner.list()...)
	case r.Is(start, "{"):
		return inner.members()
	case r.Is(start, "keyof", "typeof"):
		r.array()
	case kind == lex.Word:
		return r.named(start)
	}
	return typeOf("any")
}

func (r *typeReader) list() (all []*valueType) {
	for more := r.At(r.at).Kind != lex.Close; more; more = r.skip(",") {
		all = append(all, r.union())
	}
	return all
}

func (r *typeReader) members() *valueType {
	object := &valueType{Kind: "object", Props: map[string]*valueType{}}
	for r.at < r.Len() && r.At(r.at).Kind != lex.Close {
		r.skip("readonly")
		key := r.at
		r.at = r.AfterAngles(r.Next(key))
		method := r.Is(r.at, "(")
		if method {
			r.at = r.Next(r.at)
		}
		switch t := r.annotation(); {
		case t == nil:
		case r.Is(key, "["):
			object.Of = []*valueType{t}
		case method:
			object.Props[r.Text(key)] = typeOf("function", t)
		default:
			object.Props[strings.Trim(r.Text(key), `"'`)] = t
		}
		r.skip(";", ",")
	}
	return object
}

var wellKnown = map[string]string{
	"string": "string", "number": "number", "boolean": "boolean", "bigint": "bigint", "Date": "date", "RegExp": "regexp", "Error": "error",
	"Array": "array", "ReadonlyArray": "array", "Iterable": "array", "Set": "set", "ReadonlySet": "set", "Map": "map", "ReadonlyMap": "map",
	"Record": "object", "Promise": "promise", "Function": "function", "ReactNode": "string",
}

func isElementClass(name string) bool {
	return name == "Element" || strings.HasPrefix(name, "HTML") && strings.HasSuffix(name, "Element")
}

func (r *typeReader) named(name int) *valueType {
	for r.skip(".") {
		r.at++
	}
	var arguments []*valueType
	if after := r.AfterAngles(r.at); after > r.at {
		r.at++
		arguments, r.at = r.list(), after
	}
	switch text := r.Text(name); {
	case wellKnown[text] != "":
		return typeOf(wellKnown[text], arguments...)
	case isElementClass(text):
		return typeOf("element")
	case text == "void":
		return literal("undefined")
	case (text == "Readonly" || text == "PropsWithChildren") && len(arguments) == 1:
		return arguments[0]
	case text == "Partial" && len(arguments) == 1:
		for key, t := range arguments[0].Props {
			arguments[0].Props[key] = typeOf("optional", t)
		}
		return arguments[0]
	default:
		return r.declared(text)
	}
}

func (r *typeReader) declared(name string) *valueType {
	const deepest = 4 // a type may hold itself
	if r.depth == deepest || *r.lookups == 0 {
		return typeOf("any")
	}
	*r.lookups--
	m, at := r.find(name, 0)
	if m == nil {
		return typeOf("any")
	}
	body := typeReader{m, m.AfterAngles(at + 1), r.depth + 1, r.lookups}
	var bases []*valueType
	if body.skip("extends") {
		bases = body.list()
	}
	body.skip("=")
	t := body.union()
	for _, base := range bases {
		for key, inherited := range base.Props {
			if t.Props != nil && t.Props[key] == nil {
				t.Props[key] = inherited
			}
		}
	}
	return t
}
