package shape

import (
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

func parseYAML(content []byte) (*value, error) {
	file, err := parser.ParseBytes(content, 0)
	if err != nil {
		return nil, err
	}
	var documents []*value
	for _, document := range file.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); document.Body != nil && !directive {
			documents = append(documents, anchors{}.convert(document.Body))
		}
	}
	switch len(documents) {
	case 0:
		return nil, errors.New("the file holds no document")
	case 1:
		return documents[0], nil
	}
	return container(nil, documents), nil
}

// anchors are shared, not copied, so that aliases of aliases cost no more than their text.
type anchors map[string]*value

var decimal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`) })

func (a anchors) convert(node ast.Node) *value {
	switch n := node.(type) {
	case *ast.MappingNode:
		return a.mapping(n.Values)
	case *ast.MappingValueNode:
		return a.mapping([]*ast.MappingValueNode{n})
	case *ast.SequenceNode:
		items := make([]*value, len(n.Values))
		for i, item := range n.Values {
			items[i] = a.convert(item)
		}
		return container(nil, items)
	case *ast.AnchorNode:
		a[n.Name.String()] = a.convert(n.Value)
		return a[n.Name.String()]
	case *ast.AliasNode:
		if v, ok := a[n.Value.String()]; ok {
			return v
		}
	case *ast.TagNode:
		return container([]string{n.Start.Value}, []*value{a.convert(n.Value)})
	case *ast.MappingKeyNode:
		return a.convert(n.Value)
	case *ast.LiteralNode:
		return scalar(text, n.Value.Value)
	case *ast.StringNode:
		// The parser takes a number too large for 64 bits for a string.
		if n.Token.Type == token.StringType && decimal().MatchString(n.Value) {
			return scalar(number, n.Value)
		}
		return scalar(text, n.Value)
	case *ast.IntegerNode:
		return scalar(number, fmt.Sprint(n.Value))
	case *ast.FloatNode:
		return scalar(number, n.Token.Value)
	case *ast.BoolNode:
		return scalar(literal, fmt.Sprint(n.Value))
	case *ast.NullNode, nil:
		return scalar(literal, "null")
	}
	return scalar(text, node.String())
}

func (a anchors) mapping(pairs []*ast.MappingValueNode) *value {
	keys, items := []string{}, []*value{}
	var merged []*value
	for _, pair := range pairs {
		item := a.convert(pair.Value)
		switch {
		case !pair.Key.IsMergeKey():
			keys, items = append(keys, a.convert(pair.Key).text), append(items, item)
		case item.kind == list:
			merged = append(merged, item.items...)
		default:
			merged = append(merged, item)
		}
	}
	if merged == nil {
		return container(keys, items)
	}
	have := index(keys, items)
	for _, source := range merged {
		for i, key := range source.keys {
			if have[key] == nil {
				keys, items, have[key] = append(keys, key), append(items, source.items[i]), source.items[i]
			}
		}
	}
	return container(keys, items)
}
