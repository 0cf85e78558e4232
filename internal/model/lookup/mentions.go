package lookup

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/lazy"
)

// Mention is some code that a text names.
type Mention struct {
	prompt.Excerpt
	// Message is what a tool said is wrong there.
	Message string
	// Column counts from 1, and is 0 if the text gave none.
	Column int
	// WholeFile means that the text gave no more than the file's name.
	WholeFile bool
}

var (
	// fileName matches a base name and its line, as in a.ts:5, a.ts(5,1), "a.py", line 5 and a.go#L5.
	fileName   = lazy.Regexp(`([\pL\pN_@.$+\[\]-]+\.[A-Za-z]\w*)(?:(?::|\(|#L|["'` + "`" + `]?,? (?:at |on )?line )(\d{1,9})\b(?:[:,](\d{1,9}))?\)?)?`)
	bareLine   = lazy.Regexp(`(?i)\bline (\d{1,9})\b`)
	identifier = lazy.Regexp(`[\pL_$][\pL\pN_$]{2,}`)
	dependency = lazy.Regexp(`(node_modules|-packages|/vendor|/pkg/mod|/go/src|/lib/python[\d.]*)/\S*$`)
)

// InOutput returns the first lines that a failed check's output names, in a diagnostic, a stack trace or any other text.
func (p *Project) InOutput(output string) []Mention {
	const most = 12
	return p.inOutput(output, most, func(a, b Mention) bool { return a.Excerpt == b.Excerpt })
}

// ErrorsIn is InOutput for a rule, which can take many more, and tells two on one line apart.
func (p *Project) ErrorsIn(output string) []Mention {
	const most = 500
	return p.inOutput(output, most, func(a, b Mention) bool { return a.Excerpt == b.Excerpt && (a.Column == b.Column || b.Column == 0) })
}

func (p *Project) inOutput(output string, most int, same func(earlier, later Mention) bool) (found []Mention) {
	lines := diagnostic.Lines(output)
	if strings.Contains(output, "(most recent call last)") {
		slices.Reverse(lines)
	}
	var read []string
	for _, d := range toolchain.Read(diagnostic.Lines(output)).Failures {
		read = append(read, fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Column, d.Message))
	}
	headline := diagnostic.Headline(output)
	for _, line := range append(read, lines...) {
		for _, m := range p.inLine(line, true) {
			if !slices.ContainsFunc(found, func(earlier Mention) bool { return same(earlier, m) }) {
				found = append(found, Mention{Excerpt: m.Excerpt, Column: m.Column, Message: cmp.Or(m.Message, headline)})
			}
			if len(found) == most {
				return found
			}
		}
	}
	return found
}

// InHint returns the code that a person's words name: lines first, then functions, then files.
// A line number with no file's name before it is in the file that the hint names, or else in main.
func (p *Project) InHint(hint, main string) (found []Mention) {
	const mostWords = 40
	var files []Mention
	for _, m := range p.inLine(hint, false) {
		if m.Line > 0 {
			found = append(found, m)
		} else {
			files, main = append(files, m), m.Path
		}
	}
	rest := fileName().ReplaceAllStringFunc(hint, func(name string) string {
		if len(p.inLine(name, false)) > 0 || bareLine().MatchString(name) {
			return ""
		}
		return name // such as cart.total
	})
	for _, m := range bareLine().FindAllStringSubmatch(rest, mostMatches) {
		if line := diagnostic.Number(m[1]); line > 0 && p.Content(main) != nil {
			found = append(found, Mention{Excerpt: Around(main, line)})
		}
	}
	isNamed := func(e prompt.Excerpt) bool {
		return slices.ContainsFunc(files, func(m Mention) bool { return m.Path == e.Path })
	}
	for _, name := range identifier().FindAllString(rest, mostWords) {
		for _, e := range few(narrowed(narrowed(p.search(name, function), isNamed), p.owns)) {
			found = append(found, Mention{Excerpt: e})
		}
		// A named file may be too long to show whole, so the hint's words point into it.
		for _, m := range files {
			for _, w := range few(p.open(m.Path).named(name, func(word) bool { return true })) {
				found = append(found, Mention{Excerpt: Around(m.Path, w.line)})
			}
		}
	}
	return append(found, files...)
}

// Requested returns what a model has asked to read: a file, some of its lines, or a name's definition.
func (p *Project) Requested(r reply.Request) (found []prompt.Excerpt) {
	const mostLines = 300
	from := max(r.From, 1)
	for _, file := range p.filesAt(r.Name) {
		switch {
		case from > len(p.Lines(file)):
		case r.From > 0 && r.From == r.To:
			found = append(found, Around(file, from))
		case r.To > 0 && r.To < from+mostLines:
			found = append(found, prompt.Excerpt{Path: file, From: from, To: r.To})
		default:
			found = append(found, prompt.Excerpt{Path: file, From: from, To: from + mostLines - 1})
		}
	}
	if found == nil && r.From == 0 && !strings.Contains(r.Name, "/") && !p.isFileName(r.Name) {
		found = p.search(r.Name[strings.LastIndexByte(r.Name, '.')+1:], field)
	}
	return found[:min(len(found), mostMatches)]
}

// isFileName tells "cart.js", which was not found, from "cart.total".
func (p *Project) isFileName(name string) bool {
	return path.Ext(name) != "" && (name[0] == '.' || slices.ContainsFunc(p.Files(), func(file string) bool { return path.Ext(file) == path.Ext(name) }))
}

func (p *Project) owns(e prompt.Excerpt) bool { return slices.Contains(p.Own, e.Path) }

// inLine returns the project's files that a line of text names. One without a line number stands for the whole file.
func (p *Project) inLine(text string, needsLine bool) (found []Mention) {
	const mostNames, lastLine = 20, 1 << 30
	for _, at := range fileName().FindAllStringSubmatchIndex(text, mostNames) {
		line := 0
		if at[4] >= 0 {
			line = diagnostic.Number(text[at[4]:at[5]])
		}
		if line == 0 && needsLine {
			continue
		}
		for _, file := range p.filesAt(text[:at[3]]) {
			m := Mention{Excerpt: prompt.Excerpt{Path: file, From: 1, To: lastLine}, WholeFile: line == 0}
			if line > 0 {
				m.Excerpt = Around(file, line)
			}
			if at[6] >= 0 {
				m.Column = diagnostic.Number(text[at[6]:at[7]])
			}
			if rest := text[at[1]:]; strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, " - ") {
				m.Message = strings.Trim(rest, ":- ")
			}
			found = append(found, m)
		}
	}
	return found
}

// filesAt returns the files whose path agrees best with the end of a text. Comparing from
// the end finds a path that has spaces or brackets in it, or is relative to some other folder.
func (p *Project) filesAt(text string) (files []string) {
	text = strings.ReplaceAll(text, `\`, "/")
	best := 1
	for _, file := range p.Files() {
		if !strings.HasSuffix(text, path.Base(file)) {
			continue
		}
		switch score := p.agreement(text, file); {
		case score > best:
			best, files = score, []string{file}
		case score == best:
			files = append(files, file)
		}
	}
	files = few(narrowed(files, func(file string) bool { return slices.Contains(p.Own, file) }))
	return slices.DeleteFunc(files, func(file string) bool { return p.Content(file) == nil })
}

// agreement is higher the more of a file's path a text ends in, and 0 if the text names some other file.
func (p *Project) agreement(text, file string) int {
	ending := file
	for !strings.HasSuffix(text, ending) {
		_, ending, _ = strings.Cut(ending, "/")
	}
	before := strings.TrimSuffix(text, ending)
	score := 2 * (strings.Count(ending, "/") + 1)
	if ending == file {
		score++
	}
	inRoot := slices.ContainsFunc(p.Roots, func(root string) bool { return strings.HasSuffix(before, root+"/") })
	switch {
	case before == "", strings.HasSuffix(before, "./"), inRoot && ending == file:
		return score
	case strings.HasSuffix(before, "/"): // the project in a container, unless it is a package that has the same path in it
		if ending == file && strings.Contains(file, "/") && !dependency().MatchString(before) {
			return score
		}
	case !lex.IsWordByte(before[len(before)-1]) && !strings.ContainsAny(before[len(before)-1:], ".-"):
		return score
	}
	return 0
}
