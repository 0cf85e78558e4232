package shape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

func parseYAML(content []byte) (*value, error) {
	var documents []*value
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, anchors{}.convert(document.Content[0]))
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
type anchors map[*yaml.Node]*value

func (a anchors) convert(node *yaml.Node) (v *value) {
	switch node.Kind {
	case yaml.AliasNode:
		if v = a[node.Alias]; v == nil { // it is inside its own anchor
			v = scalar(literal, "*"+node.Value)
		}
	case yaml.MappingNode:
		v = a.mapping(node.Content)
	case yaml.SequenceNode:
		items := make([]*value, len(node.Content))
		for i, item := range node.Content {
			items[i] = a.convert(item)
		}
		v = container(nil, items)
	default:
		v = yamlScalar(node)
	}
	if strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
		v = container([]string{node.Tag}, []*value{v})
	}
	if node.Anchor != "" {
		a[node] = v
	}
	return v
}

func yamlScalar(node *yaml.Node) *value {
	switch node.ShortTag() {
	case "!!int":
		if n, err := strconv.ParseInt(node.Value, 0, 64); err == nil {
			return scalar(number, fmt.Sprint(n))
		}
		fallthrough
	case "!!float":
		return scalar(number, node.Value)
	case "!!bool":
		return scalar(literal, strings.ToLower(node.Value))
	case "!!null":
		return scalar(literal, "null")
	}
	return scalar(text, node.Value)
}

// mapping converts keys and values, which alternate. A key of its own outranks one that is merged in with <<.
func (a anchors) mapping(nodes []*yaml.Node) *value {
	keys, items := []string{}, []*value{}
	var merged []*value
	for i := 0; i < len(nodes); i += 2 {
		key, item := a.convert(nodes[i]), a.convert(nodes[i+1])
		switch {
		case nodes[i].ShortTag() != "!!merge":
			keys, items = append(keys, key.text), append(items, item)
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
