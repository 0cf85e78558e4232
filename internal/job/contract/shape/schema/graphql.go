package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"mechanic/internal/lang/lex"
)

var graphQLKeywords = map[ast.DefinitionKind]string{
	ast.Object: "type", ast.InputObject: "input", ast.Interface: "interface", ast.Union: "union", ast.Enum: "enum", ast.Scalar: "scalar",
}

// readGraphQL reads a schema. Descriptions are dropped, as comments are.
func readGraphQL(name string, src []byte) (*File, error) {
	// Python has the same comments and strings, but for this one escape.
	if err := scan([]byte(strings.ReplaceAll(string(src), `\"""`, `    `)), lex.Python).unbalanced(src); err != nil {
		return nil, err
	}
	document, err := parser.ParseSchema(&ast.Source{Name: name, Input: string(src)})
	if fault, ok := errors.AsType[*gqlerror.Error](err); ok && len(fault.Locations) > 0 {
		return nil, fmt.Errorf("line %d: %s", fault.Locations[0].Line, fault.Message) // its column is wrong after a description
	} else if err != nil {
		return nil, err
	}
	var f File
	for _, definition := range slices.Concat(document.Definitions, document.Extensions) {
		f.decls = append(f.decls, graphQLType(definition))
	}
	for _, root := range slices.Concat(document.Schema, document.SchemaExtension) {
		d := &Decl{Kind: Settings, Scope: "schema", Name: "schema", Text: "schema", Brackets: "{}"}
		d.addDirectives(root.Directives)
		for _, operation := range root.OperationTypes {
			text := fmt.Sprintf("%s: %s", operation.Operation, operation.Type)
			d.Members = append(d.Members, &Decl{Name: text, Text: text})
		}
		f.decls = append(f.decls, d)
	}
	for _, directive := range slices.Concat(document.Directives, document.DirectiveExtensions) {
		f.decls = append(f.decls, graphQLDirective(directive))
	}
	return &f, nil
}

func graphQLType(t *ast.Definition) *Decl {
	keyword := graphQLKeywords[t.Kind]
	d := &Decl{Kind: Record, Name: t.Name, Type: keyword, Text: keyword + " " + t.Name, Brackets: "{}", Uses: slices.Concat(t.Interfaces, t.Types)}
	if len(t.Interfaces) > 0 {
		d.Text += " implements " + strings.Join(t.Interfaces, " & ")
		d.set(Rest, sorted(t.Interfaces...))
	}
	d.addDirectives(t.Directives)
	if t.Kind == ast.Enum || t.Kind == ast.Union {
		d.Kind = Enum
	}
	for _, member := range t.Types {
		d.Members = append(d.Members, &Decl{Kind: Value, Name: member, Text: "| " + member, Certain: true})
	}
	for _, v := range t.EnumValues {
		value := &Decl{Kind: Value, Name: v.Name, Text: v.Name}
		value.addDirectives(v.Directives)
		d.Members = append(d.Members, value)
	}
	use := Read
	if t.Kind == ast.InputObject {
		use = Written
	}
	for _, field := range t.Fields {
		d.Members = append(d.Members, graphQLField(field, use))
	}
	return d
}

func graphQLField(f *ast.FieldDefinition, use Use) *Decl {
	d := &Decl{Kind: Field, Name: f.Name, Text: f.Name, Type: graphQLTypeName(f.Type), Use: use}
	d.addArguments(f.Arguments)
	d.Text += ": " + f.Type.String()
	d.setIf(f.Type.NonNull, Required)
	if f.Type.Elem != nil {
		d.set(Rest, f.Type.Elem.String())
	}
	if f.DefaultValue != nil {
		d.Text += " = " + f.DefaultValue.String()
		d.setDefault(scan([]byte(f.DefaultValue.String()), lex.Python))
	}
	d.addDirectives(f.Directives)
	return d
}

func graphQLTypeName(t *ast.Type) string {
	if t.Elem != nil {
		return graphQLTypeName(t.Elem) + "[]"
	}
	return t.NamedType
}

func graphQLDirective(directive *ast.DirectiveDefinition) *Decl {
	d := &Decl{Kind: Field, Scope: "@", Name: directive.Name, Text: "directive @" + directive.Name}
	d.addArguments(directive.Arguments)
	var places []string
	for _, place := range directive.Locations {
		places = append(places, string(place))
	}
	d.set(Rest, sorted(places...))
	d.setIf(directive.IsRepeatable, "repeatable")
	if directive.IsRepeatable {
		d.Text += " repeatable"
	}
	d.addDirectives(directive.Directives)
	d.Text += " on " + strings.Join(places, " | ")
	return d
}

func (d *Decl) addArguments(arguments ast.ArgumentDefinitionList) {
	var texts []string
	for _, a := range arguments {
		argument := graphQLField(&ast.FieldDefinition{Name: a.Name, Type: a.Type, DefaultValue: a.DefaultValue, Directives: a.Directives}, Written)
		d.Members, texts = append(d.Members, argument), append(texts, argument.Text)
	}
	d.Text += inBrackets("(", texts, ")")
}

func (d *Decl) addDirectives(directives ast.DirectiveList) {
	for _, directive := range directives {
		var arguments []string
		for _, a := range directive.Arguments {
			arguments = append(arguments, a.Name+": "+a.Value.String())
		}
		slices.Sort(arguments)
		text := "@" + directive.Name + inBrackets("(", arguments, ")")
		d.Text += " " + text
		if directive.Name == "deprecated" {
			d.set(Deprecated, cmp.Or(strings.Join(arguments, ""), "true"))
		} else {
			d.set(Rest, sorted(d.Facts[Rest], text))
		}
	}
}

// inBrackets writes a list, or nothing for an empty one.
func inBrackets(open string, items []string, end string) string {
	if len(items) == 0 {
		return ""
	}
	return open + strings.Join(items, ", ") + end
}
