package quickfix

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// Silences says how a diff ends an error without fixing it, if it does.
func Silences(files []diff.File) error {
	for _, f := range files {
		before, after := parse(f.Path, f.Before), parse(f.Path, f.After)
		if len(after.declarations) <= len(before.declarations) {
			continue
		}
		for _, d := range after.without(before) {
			if len(before.uses(d.name)) > 0 && before.variables(d.name) == 0 && after.isMadeUp(d) {
				return fmt.Errorf("it makes up %s, which silences a check", d.name)
			}
		}
	}
	return guard.Silences(files)
}

// placeholder matches what follows the name of a declaration that has no real value or body.
var placeholder = lazy.Regexp(`^(?:[^=(){}]*` + // only a type
	`|[^=(]*= (?:undefined|null|None|nil|0|""|''|false|False|\{ \}|\[ \]|\.\.\.|object \( \)|unknown)(?: as .*)?` +
	`|.*(?:[:{]|=>) (?:pass|\.\.\.|return(?: None| null| nil| undefined)?|None|null|undefined|(?:raise|throw|panic) .*(?i:implemented).*)?[ ;}]*` +
	`)[ ;]*$`)

// isMadeUp reports whether a declaration is a placeholder that nothing fills in later.
func (s *source) isMadeUp(d declaration) bool {
	isParameter := s.Is(s.Around(d.at), "(") && !s.Is(s.Around(d.at)-1, "var")
	if d.owner != "" || isParameter || s.Is(d.at-1, "for", "as", ",") || s.Is(d.at+1, "of", "in", ",", "=>", "}", "]") {
		return false
	}
	body := strings.Join(s.body(d.at), " ")
	isEmpty := strings.HasSuffix(strings.TrimSuffix(body, " ;"), "[ ]") || s.lang == golang && !strings.Contains(body, "=") || strings.Contains(body, "= { }")
	return placeholder().MatchString(body) && !slices.ContainsFunc(s.occurrences(d.name), func(i int) bool {
		assigned := s.Is(i+1, "=", "+=", "-=", "|=", "++", "--") || s.Is(i-1, "&", "++", "--")
		filled := isEmpty && (s.Is(i+1, ".") && s.Is(i+3, "(") || s.Is(i+1, "[") && s.Is(s.Next(i+1), "="))
		return i != d.at && !s.isMember(i) && (assigned || filled)
	})
}

// TakesBack says how a diff undoes the developer's own rename or move, if it does.
func TakesBack(p Project, files []diff.File) error {
	seen := map[*language]bool{}
	for _, f := range files {
		if lang := languageOf(f.Path); !seen[lang] {
			seen[lang] = true
			if err := newHistory(p, newTree(p, lang)).takenBack(files); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *history) takenBack(files []diff.File) error {
	lang := h.now.lang
	for _, f := range files {
		if from := h.origin[f.Path]; from != "" && f.After == nil {
			return fmt.Errorf("it removes %s, to which you moved %s", f.Path, from)
		}
		for _, gone := range h.deleted() {
			// Another file can answer to the same imports: "a/index.ts" for "a.ts".
			standsIn := languageOf(gone) == lang && h.now.filesOf(lang.unit(gone)) == nil && modulePath(f.Path) == modulePath(gone)
			if f.Before == nil && f.After != nil && (f.Path == gone || standsIn) {
				return fmt.Errorf("it brings back %s, which you moved or deleted", gone)
			}
		}
		for _, rn := range h.renames {
			if languageOf(f.Path) == lang && rn.isUndoneBy(f) && h.isDeliberate(rn) {
				return fmt.Errorf("it brings back %s, which you renamed to %s", rn.from, rn.name)
			}
		}
	}
	return nil
}

// modulePath is the same for all files that one import could mean.
func modulePath(file string) string {
	switch languageOf(file) {
	case golang:
		return path.Dir(file)
	case python:
		return pythonPath(file)
	}
	return strings.TrimSuffix(withoutExtension(file), "/index")
}

func (rn rename) isUndoneBy(f diff.File) bool {
	before, after := parse(f.Path, f.Before), parse(f.Path, f.After)
	isLike := func(name string) func(declaration) bool {
		return func(d declaration) bool { return d.name == name && d.top == rn.top && d.owner == rn.owner }
	}
	if f.Path == rn.file && slices.ContainsFunc(before.without(after), isLike(rn.name)) {
		return true
	}
	if (f.Path == rn.file || rn.top || rn.owner != "") && slices.ContainsFunc(after.without(before), isLike(rn.from)) {
		return true
	}
	// A Python module exports all that it imports, but only a package's front is meant to.
	exportsAlias := func(s *source) bool {
		st, b, ok := s.importNamed(rn.name)
		return ok && b.local == rn.from && (st.passing || path.Base(s.path) == "__init__.py")
	}
	return rn.top && exportsAlias(after) && !exportsAlias(before)
}
