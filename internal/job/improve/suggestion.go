package improve

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/job/improve/edit"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/lazy"
)

// suggestion is what the model said about one unit. Its text is masked: the
// edit is made again from Reply whenever it is needed.
type suggestion struct {
	ID       string `json:"id"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	Pass     string `json:"pass"`
	Reason   string `json:"reason"`
	Reply    string `json:"reply"`
	// With are the unit's other functions, if it is a group of duplicates.
	With []edit.Function `json:"with,omitempty"`
}

func (j *Job) suggestionOf(u unit, reply string) suggestion {
	a, first := readAnswer(reply), u.sites[0]
	if passes := j.Config.Improve.Passes; len(passes) == 1 {
		a.Pass = cmp.Or(a.Pass, passes[0])
	} else if u.isGroup() {
		a.Pass = cmp.Or(a.Pass, "dry")
	}
	s := suggestion{u.id, first.path, first.Line, first.Name, a.Pass, cmp.Or(clip.Line(a.Reason, 300), "the model gave no reason"), reply, nil}
	for _, at := range u.sites[1:] {
		s.With = append(s.With, edit.Function{File: at.path, Name: at.Name})
	}
	return s
}

// functions are those that the model was asked about.
func (s suggestion) functions() []edit.Function {
	return append([]edit.Function{{File: s.File, Name: s.Function}}, s.With...)
}

func (s suggestion) String() string {
	if len(s.With) > 0 {
		return fmt.Sprintf("%s in %s and %s", s.Function, s.File, english.Plural(len(s.With), "function", "")+" like it")
	}
	return s.Function + " in " + s.File
}

// answer is a reply, whether it came as blocks or as JSON.
type answer struct {
	Pass, Reason       string
	Original, Improved string
	blocks             string
}

var passLine = lazy.Regexp(`(?i)\b(resilience|efficiency|dry)\b[\s*:-]*(?:reason[\s*:]*)?(.*)`)

func readAnswer(text string) answer {
	if head, _, found := strings.Cut(text, "<<<<<<<"); found {
		var a answer
		above := strings.TrimSpace(head) // the lines after the reason, which may itself read like a file's name
		if match := passLine().FindStringSubmatchIndex(head); match != nil {
			a.Pass, a.Reason, above = strings.ToLower(head[match[2]:match[3]]), head[match[4]:match[5]], head[match[1]:]
		} else {
			a.Reason, above, _ = strings.Cut(above, "\n")
		}
		a.blocks = above + "\n" + text[len(head):]
		return a
	}
	// Small models often answer in JSON whatever they are asked for.
	for a := range reply.Objects[answer](text) {
		if a.Original == "" {
			break
		}
		a.Pass = strings.ToLower(a.Pass)
		a.blocks = fmt.Sprintf("<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE\n", strings.TrimRight(a.Original, "\r\n"), strings.TrimRight(a.Improved, "\r\n"))
		return a
	}
	return answer{blocks: text}
}
