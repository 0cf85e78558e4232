package reply

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/text/lazy"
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
			return t.resolve(name, b), nil
		}
		if name := t.mentioned(line); name != "" {
			return name, nil
		}
		seen++
		if seen == reach {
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

// bareName returns the path on a line that holds nothing else, without any Markdown or label around it.
func bareName(line string) string {
	const markup = "*`\"'#: "
	name := strings.Trim(strings.TrimPrefix(line, "// "), markup)
	for _, label := range []string{"File:", "file:", "Path:", "path:"} {
		name = strings.Trim(strings.TrimPrefix(name, label), markup)
	}
	if !strings.ContainsAny(name, "./") || strings.ContainsAny(name, " \t;<>=:") || strings.HasSuffix(name, ".") {
		return ""
	}
	return path.Clean(name)
}

// exampleFolder matches the "path/to/" that a model copies from an example.
var exampleFolder = lazy.Regexp(`^/?(full/)?path/(to|of)/((your|the)/)?`)

// lineSuffix matches the ":12:3" or "#L12" after a file's name.
var lineSuffix = lazy.Regexp(`(:\d+|#L\d+)[-:L\d]*$`)

// FileNamed returns the one of files that a model means by name, which may be quoted, have
// a line number, or have too few or too many first folders. It guesses only if one file fits.
func FileNamed(name string, files []string) string {
	if slices.Contains(files, name) {
		return name
	}
	name = lineSuffix().ReplaceAllString(strings.Trim(name, " \t`*'\""), "")
	name = path.Clean(strings.TrimLeft(name, "/"))
	if slices.Contains(files, name) {
		return name
	}
	// Files at the root are left out: index.js would match every name that ends in /index.js.
	return onlyFit(name, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.Contains(file, "/") }))
}

// resolve is the file that a block's name stands for. A file that exists or is being created stands for itself.
func (t Target) resolve(name string, b block) string {
	creates := len(b.dividers) > 0 && b.dividers[0] == 0
	if slices.Contains(t.Editable, name) || creates || strings.HasPrefix(name, "../") || t.Exists(name) {
		return name
	}
	return onlyFit(name, t.Editable)
}

// onlyFit returns the one file that differs from name only in its first folders, or else name.
func onlyFit(name string, files []string) string {
	ending := "/" + exampleFolder().ReplaceAllString(name, "")
	fits := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !strings.HasSuffix(name, "/"+file) && !strings.HasSuffix(file, ending)
	})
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
