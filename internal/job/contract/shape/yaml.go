package shape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"mechanic/internal/lang/parse"
)

func parseYAML(content []byte) (*value, error) {
	var documents []*value
	c := converter{anchors: map[*yaml.Node]*value{}, room: len(content) + mergeAllowance}
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		root := document.Content[0]
		if root.ShortTag() == "!!null" && root.Value == "" {
			continue // a "---" with nothing after it
		}
		v := c.convert(root)
		switch {
		case c.room < 0:
			return nil, errMerges
		case v.depth > parse.MaxNesting: // by way of aliases
			return nil, parse.ErrNesting
		}
		documents = append(documents, v)
	}
	switch len(documents) {
	case 0:
		return nil, errors.New("the file holds no document")
	case 1:
		return documents[0], nil
	}
	return container(nil, documents), nil
}

// A merge copies keys, so merges of merges can grow with the square of the text.
const mergeAllowance = 1_000_000

var errMerges = errors.New("its << merges copy more keys than the limit of 1,000,000 and one for each byte of the file")

type converter struct {
	// anchors are shared, not copied, so that aliases of aliases cost no more than their text.
	anchors map[*yaml.Node]*value
	room    int // how many more keys may be merged
}

func (c *converter) convert(node *yaml.Node) (v *value) {
	switch node.Kind {
	case yaml.AliasNode:
		v = c.anchors[node.Alias]
		if v == nil { // it is inside its own anchor
			v = scalar(literal, "*"+node.Value)
		}
	case yaml.MappingNode:
		v = c.mapping(node.Content)
	case yaml.SequenceNode:
		items := make([]*value, len(node.Content))
		for i, item := range node.Content {
			items[i] = c.convert(item)
		}
		v = container(nil, items)
	default:
		v = yamlScalar(node)
	}
	if strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
		v = container([]string{node.Tag}, []*value{v})
	}
	if node.Anchor != "" {
		c.anchors[node] = v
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
func (c *converter) mapping(nodes []*yaml.Node) *value {
	keys, items := []string{}, []*value{}
	var merged []*value
	for i := 0; i < len(nodes); i += 2 {
		key, item := c.convert(nodes[i]), c.convert(nodes[i+1])
		switch {
		case nodes[i].ShortTag() != "!!merge":
			keys, items = append(keys, keyText(key)), append(items, item)
		case item.kind == list:
			c.room -= len(item.items)
			if c.room >= 0 {
				merged = append(merged, item.items...)
			}
		default:
			merged = append(merged, item)
		}
	}
	if merged == nil {
		return container(keys, items)
	}
	have := byKey(keys, items)
	for _, source := range merged {
		c.room -= len(source.keys)
		if c.room < 0 {
			break
		}
		for i, key := range source.keys {
			if have[key] == nil {
				keys, items, have[key] = append(keys, key), append(items, source.items[i]), source.items[i]
			}
		}
	}
	return container(keys, items)
}

// keyText also names a key that has a tag, or is itself a list or a mapping.
func keyText(key *value) string {
	if key.kind < list {
		return key.text
	}
	const longest = 80
	json, whole := key.render(longest)
	if !whole {
		json += strconv.FormatUint(key.sum, 36)
	}
	return json
}
