package improve

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/lang/loose"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/model/lookup"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/diff"
)

// contextLines are shown on each side of a function, shared among a group's.
const contextLines = 30

// projectAt is the code that a question may quote. It reads a commit, so the copy need not be held.
func (j *Job) projectAt(ctx context.Context, commit string, paths []string) *lookup.Project {
	return &lookup.Project{
		Roots: []string{j.Gates.Tree.Root()}, Files: func() []string { return paths },
		Read: func(path string) []byte {
			if _, listed := slices.BinarySearch(paths, path); !listed || !j.guard().MayShow(path) {
				return nil
			}
			content, _ := j.Gates.Tree.Read(ctx, commit, path) // one that cannot be read is not shown
			return content
		},
	}
}

// questionAbout shows each function with its neighbours, its file's imports, its export, and the definitions that it uses.
func (j *Job) questionAbout(u unit, project *lookup.Project) engine.Question {
	q := engine.Question{Model: j.model, System: j.instructions(), Tries: 2, Brief: j.briefFor(u), Files: map[string][]byte{}}
	if at := u.sites[0]; at.isPassage() {
		q.System, q.Files[at.path] = j.liquidInstructions(), at.content
		return q
	}
	for _, at := range u.sites {
		q.Brief.Related.Definitions = append(q.Brief.Related.Definitions, definitionsFor(at, project)...)
	}
	for _, path := range q.Brief.Related.Paths() {
		q.Files[path] = project.Content(path)
	}
	for _, at := range u.sites {
		q.Files[at.path] = at.content
	}
	return q
}

func (j *Job) briefFor(u unit) (brief prompt.Brief) {
	for _, path := range u.paths() {
		file := prompt.File{Path: path}
		for _, at := range u.sites {
			if at.path == path {
				window := at.lines(contextLines / len(u.sites))
				file.Lines, file.Parts = append(file.Lines, at.Line, at.LastLine), append(file.Parts, at.parts()...)
				brief.Room += window.End - window.Start + 4*len(path) + 200 // for headings
			}
		}
		brief.Files = append(brief.Files, file)
	}
	if u.isGroup() {
		brief.Task = "These functions repeat each other. If one helper would make them plainer, write it once, and have each use it:"
		for _, at := range u.sites {
			brief.Task += fmt.Sprintf("\n- %s in %s, line %d", at.Name, at.path, at.Line)
		}
		return brief
	}
	at := u.sites[0]
	opening := j.Masker.Mask(strings.TrimSpace(diff.Shown([]byte(at.In(at.content)))[0])) // before it is cut
	brief.Task = fmt.Sprintf("Improve the %s %s, which begins:\n%.200s", at.noun(), at.Name, opening)
	brief.Places = func(files map[string][]byte) []prompt.Place { return j.places(at, files[at.path]) }
	return brief
}

// parts are the lines that an edit of a function may have to quote: its own, the imports, and those that export it.
func (at site) parts() []prompt.Excerpt {
	parts := []prompt.Excerpt{{Path: at.path, From: at.Line, To: at.LastLine}}
	if at.isPassage() {
		return parts
	}
	for _, span := range at.imports() {
		parts = append(parts, prompt.Excerpt{Path: at.path, From: loose.LineAt(at.content, span.Start), To: loose.LineAt(at.content, span.End)})
	}
	number := 0
	for line := range bytes.Lines(bom.Trim(at.content)) {
		if number++; bytes.HasPrefix(line, []byte("export ")) && slices.Contains(prompt.Names(string(line)), at.Key) {
			parts = append(parts, prompt.Excerpt{Path: at.path, From: number, To: number})
		}
	}
	return parts
}

// definitionsFor puts first what the function's heading names, such as the type of its props, and what that names in turn.
func definitionsFor(at site, project *lookup.Project) []prompt.Excerpt {
	var lines []prompt.Excerpt
	for line := at.Line; line <= at.LastLine; line++ {
		lines = append(lines, prompt.Excerpt{Path: at.path, From: line, To: line, Line: line})
	}
	heading := 1 + bytes.Count(at.content[at.Start:max(at.Start, at.Parameters.End)], []byte("\n"))
	found := append(project.Definitions(lines[:heading], nil), project.Definitions(lines[heading:], nil)...)
	return slices.DeleteFunc(found, func(e prompt.Excerpt) bool {
		own := e.Path == at.path && e.From <= at.LastLine && at.Line <= e.To
		return own || strings.HasSuffix(project.Lines(e.Path)[e.From-1], "`") // a styled component's CSS would crowd out the rest
	})
}

// places asks a small model to write a function back.
func (j *Job) places(at site, src []byte) []prompt.Place {
	from, to := syntax.Problem{Line: at.Line}.Offset(src), syntax.Problem{Line: at.LastLine}.Offset(src)
	span, fits := prompt.Lines(at.path, src, from, to+1)
	if !fits {
		return nil
	}
	var aims []string
	for _, pass := range j.Config.Improve.Passes {
		if at.isPassage() {
			aims = append(aims, liquidAims[pass])
		} else {
			aims = append(aims, passes[pass].brief)
		}
	}
	span.Task = "Improve the " + at.noun() + " above, keeping what it does, only if " + strings.Join(aims, ", or ") + ". Otherwise leave it as it is."
	return []prompt.Place{{Spans: []reply.Span{span}}}
}

// passes says what each looks for. A small model is told only the brief part.
var passes = map[string]struct{ brief, more string }{
	"resilience": {"it crashes with a TypeError on a missing value, and a small check would prevent that", "; or it takes a failed request or call for a success"},
	"efficiency": {"it does needless work, such as a search inside a loop, or the same thing computed twice", "; or it renders again for nothing, or waits in turn for what could run together"},
	"dry":        {"it repeats itself, or repeats a function beside it", ""},
}

func (j *Job) instructions() string {
	var text strings.Builder
	text.WriteString("You improve a function of a working program. Suggest a change only if:\n")
	for _, pass := range j.Config.Improve.Passes {
		fmt.Fprintf(&text, "- %s: %s%s\n", pass, passes[pass].brief, passes[pass].more)
	}
	fmt.Fprintf(&text, `
Most functions need nothing: then reply only %s.
Otherwise reply with your one best change, in this form, with as many blocks as it needs:

KIND: one sentence that says why
path/of/file
<<<<<<< SEARCH
the original lines, copied exactly, and enough of them to match one place
=======
the improved lines
>>>>>>> REPLACE

In place of KIND, write %s.
Both versions of each function that you change will be run. For every input that works today, the result and the errors thrown must stay the same. So must the calls to other modules and their order, unless the aim is to make fewer, or to make them together.
Keep each function's name and parameters. You may change the imports, put memo around a component, and add a helper for several functions to use. To put it in a new file, give that an empty SEARCH.
Change nothing else, add no dependency, and never catch an error to hide it. Keep any word that starts with MASKED_ as it is.`,
		reply.NoChanges, strings.Join(j.Config.Improve.Passes, " or "))
	return text.String()
}
