package main

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// seeded is a break. Its place is found by chance and regular expressions, and never by the rules' own reading of code.
type seeded struct {
	what   string // "" if none could be made
	change files
	// word is in every other file that the break may reach.
	word string
	// from and to are the names before and after a rename or a move, which a fix must finish and not undo.
	from, to string
	moves    map[string]string
	// folders are a Go package's old and new, since its other files go with it.
	folders [2]string
	// lost is the name whose import has gone.
	lost string
}

var kinds = []struct {
	name string
	seed func(files, *rand.Rand) seeded
}{{"typo", seedTypo}, {"lost import", seedLostImport}, {"rename", seedRename}, {"move", seedMove}}

func pick[T any](r *rand.Rand, list []T) (item T) {
	if len(list) == 0 {
		return item
	}
	return list[r.IntN(len(list))]
}

func splice(src []byte, start, end int, text string) []byte {
	return slices.Concat(src[:start], []byte(text), src[end:])
}

var keywords = strings.Fields(`abstract assert async await break case catch chan class const constructor continue declare default defer delete elif else
	enum except export extends fallthrough finally from func function global goto implements import infer instanceof interface keyof lambda
	namespace nonlocal override package pass private protected public raise range readonly return satisfies select static struct super switch
	this throw type typeof void while with yield`)

// seedTypo mistypes any one name: a use, a declaration, a member or an import.
func seedTypo(all files, r *rand.Rand) seeded {
	file := pick(r, existing(all))
	src := all[file]
	token := pick(r, slices.DeleteFunc(lex.Code(src, lang.Of(file).Dialect), func(t lex.Token) bool {
		return t.Kind != lex.Word || t.End-t.Start < 4 || slices.Contains(keywords, t.In(src))
	}))
	name := token.In(src)
	if name == "" {
		return seeded{}
	}
	i := 1 + r.IntN(len(name)-2)
	const keyboard = "qwertyuiopoasdfghjklkzxcvbnmn"
	neighbour := rune(keyboard[strings.IndexRune(keyboard, unicode.ToLower(rune(name[i])))+1])
	otherCase := unicode.SimpleFold(rune(name[i]))
	typo := pick(r, []string{
		name[:i] + name[i+1:], name[:len(name)-1], name[:i] + name[i+1:i+2] + name[i:i+1] + name[i+2:],
		name[:i+1] + name[i:], name[:i] + string(neighbour) + name[i+1:], name[:i] + string(otherCase) + name[i+1:],
	})
	if typo == name {
		return seeded{}
	}
	what := fmt.Sprintf("%s:%d: %s for %s", file, 1+strings.Count(string(src[:token.Start]), "\n"), typo, name)
	return seeded{what: what, change: files{file: splice(src, token.Start, token.End, typo)}, word: name}
}

// seedLostImport deletes a whole import, or one of its names.
func seedLostImport(all files, r *rand.Rand) seeded {
	file := pick(r, existing(all))
	src := all[file]
	imp := pick(r, slices.DeleteFunc(importsOf(file, src), func(imp imported) bool { return imp.isExport }))
	if imp.module == "" {
		return seeded{}
	}
	b := seeded{lost: pick(r, imp.names)}
	text := string(src[imp.start:imp.end])
	start, end := loose.LineStart(src, imp.start), loose.LineEnd(src, imp.end-1)
	b.what = file + ": no import of " + imp.module
	if at := regexp.MustCompile(`(?:\btype )?\b` + regexp.QuoteMeta(b.lost) + `,\s*`).FindStringIndex(text); at != nil && len(imp.names) > 1 && r.IntN(3) > 0 {
		start, end, b.what = imp.start+at[0], imp.start+at[1], file+": no import of "+b.lost
	}
	b.change = files{file: splice(src, start, end, "")}
	return b
}

// exports match a declaration of something that other files can use. Its name is the last group that matched.
var exports = map[string]*regexp.Regexp{
	".ts": regexp.MustCompile(`(?m)^export (?:async |abstract )?(?:function|class|interface|type|const|enum) (\w{3,})|` +
		`^(?: {2}| {4}|\t)(?:(?:public|readonly|static|async) )*(\w{3,})(?:\??: .*[^,{(\n]$|\(.*\).* \{$)`),
	".go": regexp.MustCompile(`(?m)^(?:func (?:\([^)]*\) )?|type |var |const )([A-Z]\w{2,})|^\t([A-Z]\w{2,})(?: +[\w*\[=].*)?$`),
	".py": regexp.MustCompile(`(?m)^(?: {4})?(?:async )?(?:def|class) ([A-Za-z]\w{2,})|^([A-Za-z]\w{2,})(?:: .*)? = |^ {8}self\.([a-z]\w{2,})(?:: .*)? = `),
}

func declarationsOf(file string, src []byte) (spans [][2]int) {
	if pattern := exports[strings.TrimSuffix(path.Ext(file), "x")]; pattern != nil {
		for _, m := range pattern.FindAllSubmatchIndex(src, -1) {
			for m[len(m)-1] < 0 {
				m = m[:len(m)-2]
			}
			if !slices.Contains(keywords, string(src[m[len(m)-2]:m[len(m)-1]])) {
				spans = append(spans, [2]int(m[len(m)-2:]))
			}
		}
	}
	return spans
}

var newWords = strings.Fields("base core main shared plain current active simple entry item unit record handle build make load resolve")

// newName adds a word to a name, changes one of its words, or has nothing in common with it.
func newName(name string, r *rand.Rand) string {
	stem := strings.TrimLeft(name, "_")
	words := regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`).FindAllString(stem, -1)
	switch choice := r.IntN(3); {
	case choice == 0:
		words = []string{pick(r, newWords), pick(r, newWords)}
	case choice == 1 && len(words) > 1:
		words[r.IntN(len(words))] = pick(r, newWords)
	default:
		words = slices.Insert(words, r.IntN(2)*len(words), pick(r, newWords))
	}
	if stem == strings.ToUpper(stem) {
		return strings.ToUpper(strings.Join(words, "_"))
	}
	if strings.Contains(stem, "_") && stem == strings.ToLower(stem) {
		return strings.Join(words, "_")
	}
	for i, word := range words {
		if words[i] = strings.ToUpper(word[:1]) + word[1:]; i == 0 && unicode.IsLower(rune(stem[0])) {
			words[i] = strings.ToLower(word)
		}
	}
	return strings.Join(words, "")
}

// seedRename renames an export, a method or a field that another file mentions: only in its declaration, or in all of its file.
func seedRename(all files, r *rand.Rand) seeded {
	file := pick(r, existing(all))
	src := all[file]
	at := pick(r, declarationsOf(file, src))
	name := string(src[at[0]:at[1]])
	// The standard library calls these methods by name, so their rename cannot be finished.
	if name == "" || slices.Contains([]string{"String", "Error", "Read", "Write", "Close"}, name) || len(mentions(all, name)) < 2 {
		return seeded{}
	}
	b := seeded{from: name, to: newName(name, r), word: name}
	if len(mentions(all, b.to)) > 0 {
		return seeded{}
	}
	b.what, b.change = fmt.Sprintf("%s: %s renamed to %s", file, name, b.to), files{file: splice(src, at[0], at[1], b.to)}
	// Replacing every mention is only a rename if no other thing has the name.
	isTop := !regexp.MustCompile(`^(\s|func \()`).Match(src[loose.LineStart(src, at[0]):])
	hasNamesake := regexp.MustCompile(`\.` + name + `\b|\b` + name + `\??:|[/"']` + name + `["']`).Match(src)
	if isTop && !hasNamesake && timesDeclared(files{file: src}, name) == 1 && r.IntN(2) == 0 {
		b.change[file] = wholeWord(name).ReplaceAll(src, []byte(b.to))
		b.what += " in all of its file"
	}
	return b
}

func wholeWord(word string) *regexp.Regexp {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`)
}

func mentions(all files, word string) []string {
	pattern := wholeWord(word)
	return slices.DeleteFunc(existing(all), func(name string) bool {
		return !strings.Contains(string(all[name]), word) || !pattern.Match(all[name])
	})
}

func timesDeclared(all files, name string) (n int) {
	for _, file := range mentions(all, name) {
		for _, at := range declarationsOf(file, all[file]) {
			if string(all[file][at[0]:at[1]]) == name {
				n++
			}
		}
	}
	return n
}

// seedMove renames a file, or moves it to another folder or a new one. In Go it does so to a package's folder.
func seedMove(all files, r *rand.Rand) seeded {
	file := pick(r, existing(all))
	ext := path.Ext(file)
	from := strings.TrimSuffix(file, ext)
	if ext == ".go" {
		from = path.Dir(file)
	}
	dir, stem := path.Dir(from), path.Base(from)
	if from == "." || stem == "index" || stem == "__init__" || strings.Contains(stem, ".") {
		return seeded{}
	}
	b := seeded{from: stem, to: stem, word: stem, change: files{}, moves: map[string]string{}}
	switch r.IntN(3) {
	case 0:
		if b.to = newName(stem, r); ext != ".ts" {
			b.to = strings.ToLower(b.to)
		}
	case 1:
		dir = path.Dir(pick(r, existing(all)))
	default:
		if dir = path.Join(dir, pick(r, newWords)); ext == ".py" {
			b.change[path.Join(dir, "__init__.py")] = []byte{}
		}
	}
	to := path.Join(dir, b.to)
	taken := func(name string) bool { return strings.HasPrefix(name, to+"/") || strings.HasPrefix(name, to+".") }
	// Go forbids some imports of what is under "internal", whatever their path says.
	hides := ext == ".go" && (strings.Contains(from+to, "internal") && path.Dir(from) != dir && path.Dir(from) != path.Dir(dir) || stem == "internal" || strings.Contains(to, "/_") || to[0] == '_')
	if slices.ContainsFunc(existing(all), taken) || strings.HasPrefix(to, from+"/") || hides || b.to != stem && len(mentions(all, b.to)) > 0 {
		return seeded{}
	}
	for name, content := range all {
		rest, _ := strings.CutPrefix(name, from)
		if name == file || ext == ".go" && strings.HasPrefix(name, from+"/") {
			if ext == ".go" && path.Dir(name) == from {
				content = regexp.MustCompile(`(?m)^package `+stem+`(_test)?$`).ReplaceAll(content, []byte("package "+b.to+"$1"))
			}
			b.change[name], b.change[to+rest], b.moves[name] = nil, content, to+rest
		}
	}
	if b.what = from + " moved to " + to; ext == ".go" {
		b.folders = [2]string{from, to}
	}
	return b
}
