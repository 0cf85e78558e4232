package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tailscale/hujson"

	"mechanic/internal/text/bom"
	"mechanic/internal/text/pathname"
)

// WithOwns returns the file that has a node, and its text before and after some paths are added to the node's owns.
// Comments and layout stay as they are.
func (c *Config) WithOwns(id string, paths []string) (file string, before, after []byte, err error) {
	i := slices.IndexFunc(c.Nodes, func(n Node) bool { return n.ID == id })
	file = pathname.Abs(c.Root, c.places[fmt.Sprintf("nodes[%d].id", i)].Source)
	if before, err = os.ReadFile(file); err != nil {
		return file, nil, nil, err
	}
	text := bom.Trim(before)
	root, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	node := fmt.Sprintf("/nodes/%d/", i)
	name, owns := root.Find(node+"id"), root.Find(node+"owns")
	if err != nil || name == nil || !isString(name, id) {
		return file, nil, nil, cmp.Or(err, errors.New("the config has changed: reload it first"))
	}
	var quoted [][]byte
	for _, path := range paths {
		literal, _ := json.Marshal(path) // it is a string
		quoted = append(quoted, literal)
	}
	items := string(bytes.Join(quoted, []byte(", ")))
	at, added := name.EndOffset, `, "owns": [`+items+"]"
	if owns != nil {
		list, isList := owns.Value.(*hujson.Array)
		switch {
		case !isList:
			return file, nil, nil, fmt.Errorf("the owns of %s is not a list", id)
		case len(list.Elements) == 0:
			at, added = owns.StartOffset+1, items
		default:
			at, added = list.Elements[len(list.Elements)-1].EndOffset, ", "+items
		}
	}
	at += len(before) - len(text)
	return file, before, slices.Concat(before[:at], []byte(added), before[at:]), nil
}

func isString(v *hujson.Value, want string) bool {
	literal, ok := v.Value.(hujson.Literal)
	return ok && literal.String() == want
}
