package equiv

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/diff"
)

// linkOthers compiles the other files of the edit that one version imports, by the name that it imports them under.
// They run as part of it: code that has moved to one of them must do what it did before.
func (j *job) linkOthers(c Case, from *outline.Tokens, side func(File) []byte, imports set) (map[string]string, error) {
	modules, home := map[string]string{}, path.Dir(c.Path)
	for queue := requiredBy(from); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		file := otherNamed(c, name)
		if _, done := modules[name]; done || side(c.Others[file]) == nil {
			continue
		}
		t, err := compile(file, string(side(c.Others[file])))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		t = rebase(t, path.Dir(file), home)
		j.readFile(t, imports)
		j.readAround(t, outline.Span{})
		modules[name] = outline.Insert(t.Src, countIterations(t))
		queue = append(queue, requiredBy(t)...)
	}
	return modules, nil
}

// otherNamed returns the path in c.Others that an import names, or "". It may not be on disk yet, so no resolver can say.
func otherNamed(c Case, name string) string {
	for _, file := range slices.Sorted(maps.Keys(c.Others)) {
		if _, script := outline.Dialect(file); !script {
			continue
		}
		alias := strings.TrimLeft(name, "@~#/") // as in "@/lib/money"
		if isRelative(name) && modulePath(file) == modulePath(path.Join(path.Dir(c.Path), name)) ||
			!isRelative(name) && strings.HasSuffix("/"+modulePath(file), "/"+modulePath(alias)) {
			return file
		}
	}
	return ""
}

// modulePath drops what an import may leave out.
func modulePath(file string) string {
	if _, script := outline.Dialect(file); script {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return strings.TrimSuffix(file, "/index")
}

func isRelative(name string) bool { return strings.HasPrefix(name, ".") }

// rebase rewrites relative imports as a file in another folder would write them.
func rebase(t *outline.Tokens, from, to string) *outline.Tokens {
	var edits []diff.Edit
	for i := range t.Len() {
		name, _ := strconv.Unquote(t.Text(i))
		if !isRequire(t, i) || !isRelative(name) {
			continue
		}
		name, _ = filepath.Rel(to, path.Join(from, name)) // both are relative to the project
		if !strings.HasPrefix(name, "..") {
			name = "./" + name
		}
		edits = append(edits, diff.Edit{Start: t.At(i).Start, End: t.At(i).End, Text: strconv.Quote(name)})
	}
	code, _ := diff.Apply(t.Src, edits) // tokens do not overlap
	return outline.Split(code, lex.TS)
}

func isRequire(t *outline.Tokens, i int) bool {
	return t.Is(i-2, "require") && t.Is(i-1, "(") && t.At(i).Kind == lex.String
}

// requiredBy lists the imports of compiled code.
func requiredBy(t *outline.Tokens) (names []string) {
	for i := range t.Len() {
		if isRequire(t, i) {
			name, _ := strconv.Unquote(t.Text(i)) // one that cannot be read gets a stand-in
			names = append(names, name)
		}
	}
	return names
}
