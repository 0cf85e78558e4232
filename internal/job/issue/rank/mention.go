package rank

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/text/pathname"
)

// mention is a file that the issue names: in a stack trace, a link or a sentence.
type mention struct {
	path string
	line int
}

func mentionsIn(text string) (mentions []mention) {
	const maxMentions = 100
	place := regexp.MustCompile(`((?:[\pL\pN_@.$+\[\]-]*[/\\])*[\pL\pN_@.$+\[\]-]+\.[A-Za-z]\w*)(?:(?::|", line |\(|#L)(\d{1,9})\b)?`)
	for _, m := range place.FindAllStringSubmatch(text, -1) {
		line, _ := strconv.Atoi(m[2])
		found := mention{strings.TrimLeft(strings.ReplaceAll(m[1], `\`, "/"), "["), line}
		if len(mentions) < maxMentions && !slices.Contains(mentions, found) && (line > 0 || !strings.EqualFold(found.path, "node.js")) {
			mentions = append(mentions, found)
		}
	}
	if strings.Contains(text, "(most recent call last)") {
		slices.Reverse(mentions)
	}
	return mentions
}

// sharedSuffix counts the path elements that a mention and a file have in common at their ends.
// A trace comes from another machine, and perhaps from code built into dist.
func (m mention) sharedSuffix(name string) (shared int, built bool) {
	mine, theirs := strings.Split(m.path, "/"), strings.Split(name, "/")
	built = path.Ext(m.path) != path.Ext(name)
	if built && (family(lang.Of(name)) == nil || family(lang.Of(name)) != family(lang.Of(m.path))) {
		return 0, false
	}
	for shared = 1; shared < min(len(mine), len(theirs)); shared++ {
		a, b := mine[len(mine)-1-shared], theirs[len(theirs)-1-shared]
		if a != b && (b != "src" || !inList(" dist build lib out ", a)) {
			break
		}
		built = built || a != b
	}
	// The project may be someone's dependency, but any package has an index.js.
	if _, inPackage, ok := strings.Cut(m.path, "node_modules/"); ok && (shared < len(theirs) || shared < 2 || strings.Contains(inPackage, "/index.") && shared < 3) {
		return 0, false
	}
	return shared, built
}

// promoteNamed lifts the files that the issue names, a trace's top frame the most, and returns them.
func (q *query) promoteNamed(sorted []*doc) (named []*doc) {
	byName := map[string][]*doc{}
	for _, d := range sorted {
		byName[pathname.Stem(d.Path)] = append(byName[pathname.Stem(d.Path)], d)
	}
	const fading, withoutLine = 0.6, 0.5
	lift := max(sorted[0].Score, 1) * 3
	for _, m := range q.mentions {
		matches, built := m.resolve(byName[pathname.Stem(m.path)])
		for _, d := range matches {
			if m.line > 0 && !built && !slices.Contains(d.Lines, m.line) {
				d.Lines = append(d.Lines, m.line)
			}
			if slices.Contains(named, d) {
				continue
			}
			share := d.prior / float64(len(matches))
			if m.line == 0 {
				share *= withoutLine
			}
			d.Score += lift * share
			if len(matches) == 1 {
				named, lift = append(named, d), lift*fading
			}
		}
	}
	return named
}

// resolve returns the files that agree best with a mention, and whether it is of their built form.
func (m mention) resolve(candidates []*doc) (matches []*doc, built bool) {
	best := 0
	for _, d := range candidates {
		shared, isBuilt := m.sharedSuffix(d.Path)
		rank := 2 * shared
		if !isBuilt && shared > 0 {
			rank++
		}
		switch order := cmp.Compare(rank, best); {
		case order > 0:
			best, matches, built = rank, []*doc{d}, isBuilt
		case order == 0 && shared > 0:
			matches = append(matches, d)
		}
	}
	return matches, built
}

// promoteNeighbours lifts what a named file imports, and less so what lies beside it:
// a trace shows where a bad value was used, which is often not where it was made.
func promoteNeighbours(docs, named []*doc, dir string) {
	const maxNamed, imported, beside = 3, 0.15, 0.03
	relative := regexp.MustCompile(`(?:from|import|require)\s*\(?['"](\.[^'"\n]*)['"]`)
	modules, folders := map[string]float64{}, map[string]float64{}
	for _, d := range named[:min(len(named), maxNamed)] {
		folder := path.Dir(d.Path)
		folders[folder] = max(folders[folder], d.Score*beside)
		for _, m := range relative.FindAllSubmatch(read(dir, d.Path, make([]byte, maxRead)), -1) {
			target := path.Join(folder, string(m[1]))
			for _, name := range []string{moduleName(target), moduleName(target + ".js")} {
				modules[name] = max(modules[name], d.Score*imported)
			}
		}
	}
	for _, d := range docs {
		if len(named) > 0 && !slices.Contains(named, d) {
			d.Score += d.prior * max(modules[moduleName(d.Path)], folders[path.Dir(d.Path)])
		}
	}
}
