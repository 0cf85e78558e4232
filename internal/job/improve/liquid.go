package improve

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/job/improve/edit"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/model/reply"
	"mechanic/internal/ops/tools"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// A Shopify theme's Liquid is asked about in passages, which stand where functions do. Nothing
// can run one, so equivalence is skipped, and that leaves the decision to a person.

func (at site) isPassage() bool { return edit.IsTemplate(at.path) }

// noun is what a question calls its subject.
func (at site) noun() string {
	if at.isPassage() {
		return "passage"
	}
	return "function"
}

// themeParts are a project's sections, snippets and theme blocks.
type themeParts struct {
	themes []string
	// unchecked means that theme-check, the only gate that reads them, is not installed.
	unchecked bool
}

func themePartsIn(paths []string) themeParts {
	_, err := tools.Dir()
	return themeParts{toolchain.Project{Files: paths}.Themes(), err != nil}
}

func (t themeParts) has(name string) bool {
	folder := path.Dir(name)
	return edit.IsTemplate(name) && slices.Contains([]string{"sections", "snippets", "blocks"}, path.Base(folder)) &&
		slices.ContainsFunc(t.themes, func(theme string) bool { return pathname.IsUnder(name, theme) })
}

// liquidAims says what each pass looks for in a template.
var liquidAims = map[string]string{
	"resilience": "it renders a broken link, image or number when a value is blank or zero, and a small check would prevent that",
	"efficiency": "it does needless work, such as the same filter or lookup on each turn of a loop, or a loop that goes on after it has its answer",
	"dry":        "it repeats itself, where one assign, capture or loop would do",
}

func (j *Job) liquidInstructions() string {
	var text strings.Builder
	text.WriteString("You improve a passage of Liquid in a working Shopify theme. Suggest a change only if:\n")
	for _, pass := range j.Config.Improve.Passes {
		fmt.Fprintf(&text, "- %s: %s\n", pass, liquidAims[pass])
	}
	fmt.Fprintf(&text, `
Most passages need nothing: then reply only %s.
Otherwise reply with your one best change, in this form, with as many blocks as it needs:

KIND: one sentence that says why
<<<<<<< SEARCH
the original lines, copied exactly, and enough of them to match one place
=======
the improved lines
>>>>>>> REPLACE

In place of KIND, write %s.
Every page that renders well today must render the same. A block may open or close outside the passage, and the rest of the file may use its variables, so keep both.
Change no other file, and not the schema. Keep any word that starts with MASKED_ as it is.`,
		reply.NoChanges, strings.Join(j.Config.Improve.Passes, " or "))
	return text.String()
}

var (
	liquidMarkup = lazy.Regexp(`(?s)\{\{.*?\}\}|\{%.*?%\}|</[\w-]+`)
	liquidProse  = lazy.Regexp(`(?s)#[^\n]*|\bcomment\s.*?\bendcomment\b|"[^"]*"|'[^']*'`)
)

// liquidCode is the part of a template that only looks like hosts and paths: its expressions, and HTML's end tags.
func liquidCode(src []byte) []byte {
	code := liquidMarkup().FindAll(src, -1)
	for i := range code {
		code[i] = liquidProse().ReplaceAll(code[i], []byte(" "))
	}
	return bytes.Join(code, []byte(" "))
}
