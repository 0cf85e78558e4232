package stack

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"mechanic/internal/lang/lex"
)

// settings are the strings of a generator's config, whether that is YAML, JSON or a script.
type settings []setting

// setting is a string and the keys that lead to it. Lists are passed through, and each key also has one with no value.
type setting struct {
	keys  []string
	value string
}

func (p *Project) settings(name string) (all settings) {
	if among(".{,c,m}{js,ts}", path.Ext(name)) {
		return scriptSettings(p.read(name))
	}
	var document yaml.Node
	_ = yaml.Unmarshal(p.read(name), &document) // the generator will say what is wrong with it
	all.add(nil, &document)
	return all
}

func (s *settings) add(keys []string, node *yaml.Node) {
	if node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode {
		node = node.Alias
	}
	*s = append(*s, setting{keys, node.Value})
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			s.add(keys, child)
		} else if i%2 == 1 {
			s.add(append(slices.Clip(keys), node.Content[i-1].Value), child)
		}
	}
}

// scriptSettings reads the object literals of a script, and the constants that they name.
func scriptSettings(src []byte) (all settings) {
	tokens := lex.Split(src, lex.TS)
	constants := map[string]string{}
	open := []string{""} // the key in force at each depth of brackets, if any
	for i, token := range tokens.List {
		text, depth := strings.Trim(tokens.Text(i), "'\"`"), len(open)-1
		keys := func() []string { return filter(open, func(key string) bool { return key != "" }) }
		switch {
		case token.Nesting() > 0:
			open = append(open, "")
		case token.Nesting() < 0 && depth > 0:
			open = open[:depth]
		case depth > 0 && tokens.Is(i-1, "{", ",") && tokens.Is(i+1, ":"):
			open[depth] = text
			all = append(all, setting{keys: keys()})
		case tokens.Is(i, ","):
			open[depth] = ""
		case token.Kind == lex.String && tokens.Is(i-1, "="):
			constants[tokens.Text(i-2)] = text
		case token.Kind == lex.String || token.Kind == lex.Text && !tokens.Is(i-1, "}") && !tokens.Is(i+1, "${"):
			all = append(all, setting{keys(), text})
		case token.Kind == lex.Word && constants[text] != "":
			all = append(all, setting{keys(), constants[text]})
		}
	}
	return all
}

// get returns the values whose last keys are one of some routes, such as "gen.*.out".
func (s settings) get(routes ...string) (values []string) {
	for _, item := range s {
		if item.value != "" && slices.ContainsFunc(routes, item.endsIn) {
			values = append(values, item.value)
		}
	}
	return values
}

// keys returns the keys that a route ends in.
func (s settings) keys(route string) (keys []string) {
	for _, item := range s {
		if item.endsIn(route) {
			keys = append(keys, item.keys[len(item.keys)-1])
		}
	}
	return sortedSet(keys)
}

func (s setting) endsIn(route string) bool {
	want := strings.Split(route, ".")
	last := s.keys[max(0, len(s.keys)-len(want)):]
	return slices.EqualFunc(want, last, func(want, key string) bool { return want == "*" || want == key })
}
