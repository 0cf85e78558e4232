package shape

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tailscale/hujson"

	"mechanic/internal/lang/syntax"
)

// Contract is one version of a contract.
type Contract struct {
	root *value // nil for one that is compared by text
	text []byte
}

// Parse reads a contract, or says where it is invalid.
func Parse(name string, content []byte) (*Contract, *syntax.Problem) {
	clean := syntax.WithLF(bytes.TrimPrefix(content, []byte("\uFEFF")))
	if len(bytes.TrimSpace(clean)) == 0 {
		return nil, &syntax.Problem{Line: 1, Column: 1, Message: "the file is empty"}
	}
	if problem := syntax.Parse(name, content); problem != nil {
		return nil, problem
	}
	var root *value
	var err error
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc":
		root, err = parseJSON(clean)
	case ".yaml", ".yml":
		root, err = parseYAML(clean)
	default:
		// Line endings are the editor's or git's choice, not the author's.
		clean = bytes.TrimRight(bytes.ReplaceAll(clean, []byte("\r\n"), []byte("\n")), "\n")
		return &Contract{text: append(clean, '\n')}, nil
	}
	if err != nil {
		message, _, _ := strings.Cut(err.Error(), "\n")
		if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
			message = "the file is in UTF-16: save it as UTF-8"
		}
		return nil, &syntax.Problem{Line: 1, Column: 1, Message: message}
	}
	return &Contract{root: root}, nil
}

// Fingerprint is the same for versions that differ only in form.
func (c *Contract) Fingerprint() string {
	if c.root == nil {
		return fmt.Sprintf("%016x", xxhash.Sum64(c.text))
	}
	return fmt.Sprintf("%016x", c.root.sum)
}

// Has reports whether a path of keys exists. It is always true of a text contract.
func (c *Contract) Has(path []string) bool { return c.root == nil || c.root.at(path...) != nil }

// Section returns what is at a path, if it fits in limit bytes.
func (c *Contract) Section(path []string, limit int) string {
	if c.root == nil && len(c.text) <= limit {
		return string(c.text)
	}
	if v := c.root.at(path...); v != nil {
		if json, whole := v.render(limit); whole {
			return json
		}
	}
	return ""
}

func parseJSON(content []byte) (*value, error) {
	root, err := hujson.Parse(append(content[:len(content):len(content)], '\n'))
	if err != nil {
		return nil, err
	}
	return fromJSON(root.Value), nil
}

func fromJSON(v hujson.ValueTrimmed) *value {
	switch v := v.(type) {
	case *hujson.Object:
		keys, items := make([]string, len(v.Members)), make([]*value, len(v.Members))
		for i, member := range v.Members {
			keys[i], items[i] = unquote(member.Name.Value.(hujson.Literal)), fromJSON(member.Value.Value)
		}
		return container(keys, items)
	case *hujson.Array:
		items := make([]*value, len(v.Elements))
		for i, element := range v.Elements {
			items[i] = fromJSON(element.Value)
		}
		return container(nil, items)
	}
	raw := v.(hujson.Literal)
	switch raw.Kind() {
	case '"':
		return scalar(text, unquote(raw))
	case '0':
		return scalar(number, string(raw))
	}
	return scalar(literal, string(raw))
}

func unquote(raw hujson.Literal) string {
	if bytes.IndexByte(raw, '\\') < 0 { // nearly always, and ten times faster
		return string(raw[1 : len(raw)-1])
	}
	return raw.String()
}
