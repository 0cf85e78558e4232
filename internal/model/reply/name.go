package reply

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// fileOf decides which file a block is for. last is the file of the block before it.
func (t Target) fileOf(b block, last string) (string, error) {
	const reach = 3 // lines of prose between a name and its block
	seen := 0
	for _, line := range slices.Backward(b.above) {
		line = strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), "`~"))
		if line == "" {
			continue
		}
		if name := bareName(line); name != "" {
			return t.meant(name, b), nil
		}
		if name := t.mentioned(line); name != "" {
			return name, nil
		}
		if seen++; seen == reach {
			break
		}
	}
	switch {
	case last != "":
		return last, nil
	case slices.Contains(t.Editable, t.Main):
		return t.Main, nil
	case len(t.Editable) == 1:
		return t.Editable[0], nil
	}
	return "", errors.New("a block has no file name: put the file's path on the line above it")
}

// bareName returns the path on a line that holds nothing else, however it is dressed.
func bareName(line string) string {
	const dress = "*`\"'#: "
	name := strings.Trim(strings.TrimPrefix(line, "// "), dress)
	for _, label := range []string{"File:", "file:", "Path:", "path:"} {
		name = strings.Trim(strings.TrimPrefix(name, label), dress)
	}
	if !strings.ContainsAny(name, "./") || strings.ContainsAny(name, " \t;<>=:") || strings.HasSuffix(name, ".") {
		return ""
	}
	return path.Clean(name)
}

// exampleFolder is what a model copies from instructions, ours or those that it was trained on.
var exampleFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/?(full/)?path/(to|of)/((your|the)/)?`) })

// meant forgives a folder too many or too few, unless that could be another file.
func (t Target) meant(name string, b block) string {
	creates := len(b.dividers) > 0 && b.dividers[0] == 0
	if slices.Contains(t.Editable, name) || creates || strings.HasPrefix(name, "../") || t.Exists(name) {
		return name
	}
	var fits []string
	for _, editable := range t.Editable {
		if strings.HasSuffix(name, "/"+editable) || strings.HasSuffix(editable, "/"+exampleFolder().ReplaceAllString(name, "")) {
			fits = append(fits, editable)
		}
	}
	if len(fits) == 1 {
		return fits[0]
	}
	return name
}

// mentioned returns the editable file that a line of prose names, the longest if several.
func (t Target) mentioned(line string) (found string) {
	inPath := func(c rune) bool {
		return c == '/' || c == '_' || c == '-' || unicode.IsLetter(c) || unicode.IsDigit(c)
	}
	for _, name := range t.Editable {
		before, after, ok := strings.Cut(line, name)
		// A dot may end the sentence, but "a.js" is not named by "a.js.map" or "b.a.js".
		before, after = strings.TrimSuffix(strings.TrimSuffix(before, "./"), "."), strings.TrimPrefix(after, ".")
		whole := strings.TrimRightFunc(before, inPath) == before && strings.TrimLeftFunc(after, inPath) == after
		if ok && whole && len(name) > len(found) {
			found = name
		}
	}
	return found
}
