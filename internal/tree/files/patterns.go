package files

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/text/bom"
	"mechanic/internal/text/pathname"
)

// Patterns is a list of gitignore-style patterns. The zero value matches nothing.
type Patterns struct {
	exact, folded rules
}

// Compile reads patterns from a config. Beyond what git accepts, it takes what
// people mean by "./core.js", "*.{js,ts}" and "app/[id]/page.tsx", since a
// protection that silently matched nothing would be worse than none.
func Compile(patterns []string) (Patterns, error) {
	var p Patterns
	for _, pattern := range patterns {
		r, ok := parseRule(pattern)
		if !ok {
			continue
		}
		if !doublestar.ValidatePattern(r.glob) {
			return Patterns{}, malformed(pattern)
		}
		p.add(pattern)
		if literal := escape(pattern, "[]{}"); literal != pattern {
			p.add(literal)
		}
	}
	return p, nil
}

func malformed(pattern string) error {
	return fmt.Errorf("pattern %q is malformed: close its bracket, or put a backslash before it", pattern)
}

func (p *Patterns) add(pattern string) {
	p.exact = p.exact.with(pattern)
	p.folded = p.folded.with(pathname.Fold(pattern))
}

// Match reports whether a project-relative slash path, or a folder above it, is
// matched. The path is a file unless it ends in a slash.
func (p Patterns) Match(name string) bool { return p.exact.matchWithParents(name) }

// MatchFold is Match as macOS compares names: blind to letter case and to how an accent is composed.
func (p Patterns) MatchFold(name string) bool { return p.folded.matchWithParents(pathname.Fold(name)) }

// escape puts a backslash before each of chars that has none.
func escape(pattern, chars string) string {
	var out []byte
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			out = append(out, '\\')
			i++
		} else if strings.IndexByte(chars, pattern[i]) >= 0 {
			out = append(out, '\\')
		}
		out = append(out, pattern[i])
	}
	return string(out)
}

// rules are the lines of one ignore file. The last that matches decides.
type rules []rule

type rule struct {
	glob           string
	prefix, suffix string // The plain text at each end of glob, to reject most names cheaply.
	negated        bool
	anchored       bool
	foldersOnly    bool
}

// parseIgnoreFile follows git, for which braces are plain text and a malformed line matches nothing.
func parseIgnoreFile(text string) rules {
	var rs rules
	for line := range strings.Lines(bom.Trim(text)) {
		if !strings.HasPrefix(strings.TrimPrefix(line, "!"), "./") {
			rs = rs.with(escape(strings.TrimRight(line, "\r\n"), "{}"))
		}
	}
	return rs
}

func (rs rules) with(pattern string) rules {
	if r, ok := parseRule(pattern); ok && doublestar.ValidatePattern(r.glob) {
		return append(rs, r)
	}
	return rs
}

func parseRule(line string) (r rule, ok bool) {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if strings.HasPrefix(line, "#") {
		return r, false
	}
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.foldersOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	r.glob = strings.TrimPrefix(strings.TrimPrefix(line, "./"), "/")
	if strings.HasSuffix(r.glob, "/**") {
		r.glob += "/*" // Everything inside, but not the folder itself.
	}
	const special = `*?[]{}\`
	if first := strings.IndexAny(r.glob, special); first >= 0 {
		r.prefix = r.glob[:first]
		r.suffix = strings.TrimPrefix(r.glob[strings.LastIndexAny(r.glob, special)+1:], "/")
	} else {
		r.prefix = r.glob
	}
	return r, r.glob != ""
}

// match tests name alone, not the folders above it.
func (rs rules) match(name string, folder bool) (ignored, decided bool) {
	base := name[strings.LastIndexByte(name, '/')+1:]
	for i := range slices.Backward(rs) {
		r, subject := &rs[i], base
		if r.anchored {
			subject = name
		}
		if (folder || !r.foldersOnly) && strings.HasPrefix(subject, r.prefix) && strings.HasSuffix(subject, r.suffix) &&
			doublestar.MatchUnvalidated(r.glob, subject) {
			return !r.negated, true
		}
	}
	return false, false
}

func (rs rules) matchWithParents(name string) bool {
	folder := strings.HasSuffix(name, "/")
	for name = path.Clean(name); name != "." && name != "/"; name, folder = path.Dir(name), true {
		if ignored, _ := rs.match(name, folder); ignored {
			return true
		}
	}
	return false
}
