package shape

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/parse"
)

// MayRefer reports whether a file may have a $ref to another. It is far quicker than parsing one.
func MayRefer(name string, content []byte) bool {
	if documentParser(name) == nil {
		return false
	}
	for {
		_, rest, found := bytes.Cut(content, []byte("$ref"))
		if content = bytes.TrimLeft(rest, "\"': \t\r\n"); !found || len(content) == 0 {
			return false
		}
		// In YAML, a # with no quote before it opens a comment, and the value is on the next line.
		quoted := len(content) < len(rest) && strings.IndexByte(`"'`, rest[len(rest)-len(content)-1]) >= 0
		if content[0] != '#' || !quoted {
			return true
		}
	}
}

// target returns where a $ref in a file leads: a file, and then keys. It returns nil for a URL, an absolute
// path, or a name that is not that of a JSON or YAML file, as the $id of another schema may be.
func target(from, ref string) []string {
	file, pointer, _ := strings.Cut(ref, "#")
	unescape := func(s string) string {
		plain, _ := url.PathUnescape(s)
		return cmp.Or(plain, s)
	}
	if file != "" {
		if strings.Contains(file, ":") || path.IsAbs(file) || documentParser(file) == nil {
			return nil
		}
		from = path.Join(path.Dir(from), unescape(file))
	}
	keys := strings.Split(unescape(pointer), "/")
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	keys[0] = from
	return keys
}

// ref returns a value's own $ref, or "".
func (v *value) ref() string {
	if ref := v.at("$ref"); ref != nil && ref.kind == text {
		return ref.text
	}
	return ""
}

// eachRef visits each $ref in a value, except in the values that have been seen.
func (v *value) eachRef(seen map[*value]bool, visit func(ref string)) {
	if v == nil || v.kind < list || seen[v] {
		return
	}
	seen[v] = true
	if ref := v.ref(); ref != "" {
		visit(ref)
	}
	for i, item := range v.items {
		// An example is data, whose $ref is not the contract's; but a field may be called example.
		if v.kind == list || v.keys[i] != "example" || item.ref() != "" && len(item.keys) == 1 {
			item.eachRef(seen, visit)
		}
	}
}

func (f *File) referredFiles() (names []string) {
	f.document.eachRef(map[*value]bool{}, func(ref string) {
		if to := target(f.Path, ref); to != nil && to[0] != f.Path {
			names = append(names, to[0])
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// mostHops ends a circle of values that hold nothing but a $ref.
const mostHops = 32

// locate returns where a path really is, since it may lead through a $ref, or nil if it is nowhere.
func (c *Contract) locate(path []string) []string {
	for range mostHops {
		v, n := c.documents, 0
		for ; n < len(path) && v.at(path[n]) != nil; n++ {
			v = v.at(path[n])
		}
		if n == len(path) {
			return path
		} else if v.ref() == "" || target(path[0], v.ref()) == nil {
			return nil
		}
		path = slices.Concat(target(path[0], v.ref()), path[n:])
	}
	return nil
}

// starts returns where a path of keys is in each consumed document that has it.
func (c *Contract) starts(keys []string) (all [][]string) {
	for _, name := range c.consumed {
		if at := c.locate(append([]string{name}, keys...)); at != nil {
			all = append(all, at)
		}
	}
	return all
}

// scopes returns some paths and every place in any version that they reach by $ref, none inside another.
func scopes(all [][]string, versions ...*Contract) (outer [][]string) {
	for _, c := range versions {
		seenRef, seenValue := map[[2]string]bool{}, map[*value]bool{}
		for i := 0; i < len(all); i++ {
			file := all[i][0]
			if f := c.files[file]; f == nil || len(all[i]) == 1 && f.Refers == nil {
				continue // it reaches nothing that it does not hold
			}
			c.documents.at(all[i]...).eachRef(seenValue, func(ref string) {
				if key := [2]string{file, ref}; !seenRef[key] {
					seenRef[key] = true
					if at := c.locate(target(file, ref)); at != nil {
						all = append(all, at)
					}
				}
			})
		}
	}
	slices.SortFunc(all, slices.Compare)
	for _, scope := range all {
		if n := len(outer) - 1; n < 0 || len(scope) < len(outer[n]) || !slices.Equal(scope[:len(outer[n])], outer[n]) {
			outer = append(outer, scope)
		}
	}
	return outer
}

// brokenRef finds a $ref to another file that leads nowhere, or to a file that is invalid.
func (c *Contract) brokenRef() (problem *Problem) {
	seen := map[*value]bool{}
	for _, scope := range c.reached {
		if from := c.files[scope[0]]; from.Refers != nil {
			c.documents.at(scope...).eachRef(seen, func(ref string) { problem = cmp.Or(problem, c.checkRef(from, ref)) })
		}
	}
	return problem
}

func (c *Contract) checkRef(from *File, ref string) *Problem {
	to := target(from.Path, ref)
	if to == nil || to[0] == from.Path {
		return nil
	}
	var why string
	id := cmp.Or(from.document.at("$id"), from.document.at("id"))
	switch f, followed := c.files[to[0]]; {
	case !followed, f == nil && id != nil && strings.Contains(id.text, "://"): // it is relative to that URL
		return nil
	case f == nil:
		why = to[0] + " is missing"
	case f.Problem != nil:
		return &Problem{f.Path, *f.Problem}
	case c.locate(to) == nil:
		why = fmt.Sprintf("%s has no %s", to[0], strings.Join(to[1:], "."))
	default:
		return nil
	}
	return &Problem{from.Path, *parse.ProblemAt(from.text, bytes.Index(from.text, []byte(ref)), fmt.Sprintf("the $ref %q leads nowhere: %s", ref, why))}
}
