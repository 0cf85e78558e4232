// Package prompt asks a model for an edit. What is stable comes first, so that a
// server's cache serves a retry, and a file that does not fit is narrowed to the
// code that matters rather than cut.
package prompt

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/fence"
)

// System is the same for every task.
const System = `You edit code. Reply only with SEARCH/REPLACE blocks, each under its file's path:

path/of/file.js
<<<<<<< SEARCH
lines copied exactly from the file
=======
the lines that take their place
>>>>>>> REPLACE

Each SEARCH must match one place, and be no longer than that needs. Use several small blocks, not one large one.
Change only what the task needs, and never write a placeholder for code. Keep any word that starts with MASKED_ as it is.
If the files need no change, reply ` + reply.NoChanges + `.`

// Reminder closes a request for an edit. Without it a small model explains before it edits.
const Reminder = "\nReply with SEARCH/REPLACE blocks only, and no explanation.\n"

// ReadOffer follows System for a model that may ask for more code, and ReadReminder then takes Reminder's place.
const (
	ReadOffer = `
If you must see more code first, reply with nothing but a few lines like these:
READ path/of/file.js
READ path/of/file.js:120-180
READ nameOfFunctionOrType`
	ReadReminder = "\nReply with SEARCH/REPLACE blocks only, or with READ lines only, and no explanation.\n"
)

// Brief is a job's request to the model: the task and its files.
type Brief struct {
	Task  string
	Files []File // the most relevant first
	// Main, if set, is the file that a reply means when it names none, in place of the task's.
	Main string
	// Changes is a unified diff of what changed since the check last passed. It may be empty.
	Changes string
	// Room is how many bytes of code are worth sending at first, if the context allows. 0: all that fits.
	Room int
	// Places, if set, returns where the files have to change, for a model that is asked for spans.
	Places func(files map[string][]byte) []Place
	// Lead, if any, says what the task is about, before a span that a failed check or a hint adds to those.
	Lead string
	// SelfContained means that the fix needs no definitions from elsewhere, as for a syntax error.
	SelfContained bool
	// Related is filled in by the engine.
	Related Related
}

// Place is one change that an edit needs.
type Place struct {
	// Spans are the ways to ask for it, the likeliest first. The first usable reply settles it.
	Spans []reply.Span
	// Optional means that the code may be right as it is.
	Optional bool
	// Guessed means that the spans are guesses at where the one fault is. A line that
	// a failed check or a hint names is then another guess, and not a further place.
	Guessed bool
}

// File is a file to show, and where in it to look if it must be narrowed.
type File struct {
	Path     string
	Lines    []int     // counted from 1
	Parts    []Excerpt // to show whole, the likeliest first
	Column   int       // on the first of Lines, for a file that is one long line
	Terms    []string  // identifiers that mark the relevant code
	Needs    []string  // those of Terms whose every use may have to change
	ReadOnly bool
}

// Feedback is what a retry is told.
type Feedback struct {
	Diff   string // the edit that failed
	Reason string
	Output string // of the check that failed
	Hint   string // from a person
	// Wider says that the code shown may not have been enough, so a narrowed file gets more room.
	Wider bool
}

// Prompt is a brief written out to fit the model's context.
type Prompt struct {
	Text      string
	MaxTokens int  // for the reply
	Narrowed  bool // some file is not shown whole
	views     map[string]*view
}

// Shown returns the pieces of each file that the prompt holds.
func (p Prompt) Shown() map[string][]string {
	shown := map[string][]string{}
	for _, v := range p.views {
		for from, to := range v.pieces {
			shown[v.Path] = append(shown[v.Path], strings.Join(v.lines[from:to], "\n")+"\n")
		}
	}
	return shown
}

// Hides reports whether a line of one of the prompt's files, counted from 1, was left out.
func (p Prompt) Hides(path string, line int) bool {
	v := p.views[path]
	return v != nil && line >= 1 && line <= len(v.shown) && !v.shown[line-1]
}

// BytesPerToken is low for code, so that a prompt sized by it fits.
const BytesPerToken = 3

// Build writes the prompt for a context of so many tokens. contents holds the text of each of the brief's files and related files.
func Build(brief Brief, contents map[string][]byte, feedback Feedback, context int) (Prompt, error) {
	const longestReply, leastCode, framing, widening = 8192, 300, 200, 4
	size := (context - min(context/4, longestReply)) * BytesPerToken
	// Room for feedback is kept even on a first attempt, so that a retry shows the same code.
	feedbackRoom := min(size/5, 2400)
	room := size - feedbackRoom - len(System+ReadOffer) - len(brief.Task) - len(feedback.Hint) - framing
	if room < leastCode {
		return Prompt{}, fmt.Errorf("the task does not fit the model's context of %d tokens; raise model.context, or the server's", context)
	}
	worth := cmp.Or(brief.Room, room)
	if feedback.Wider {
		worth *= widening
	}

	own, views := viewsOf(brief, contents)
	changes := changesSection(brief.Changes, min(room/10, 3000))
	definitions := newSection("Definitions of the names used there:", brief.Related.Definitions, views, min(room/8, 4000))
	named := newSection("More code that the failure or the developer points to:", brief.Related.Named, views, min(room/4, 8000))
	requested := newSection("What you asked to read:", brief.Related.Requested, views, min(room/3, 24000))
	room -= len(changes) + definitions.room + named.room + requested.room
	narrow(own, min(worth, room), min(brief.Room*widening, room))

	var out strings.Builder
	out.WriteString(strings.TrimSpace(brief.Task) + "\n")
	for _, v := range own {
		v.write(&out)
	}
	definitions.write(&out, views)
	out.WriteString(changes)
	named.write(&out, views)
	feedback.write(&out, feedbackRoom)
	requested.write(&out, views)
	if names := brief.Related.Unreadable; names != nil {
		fmt.Fprintf(&out, "\nNot found, or not open to you: %.300s\n", strings.Join(names, ", "))
	}
	return Prompt{
		Text:      out.String(),
		MaxTokens: min(longestReply, context-(len(System+ReadOffer)+out.Len())/BytesPerToken),
		Narrowed:  slices.ContainsFunc(own, func(v *view) bool { return !v.whole() }),
		views:     views,
	}, nil
}

func (f Feedback) write(out *strings.Builder, room int) {
	if f.Diff != "" && len(f.Diff) <= room/2 {
		out.WriteString("\nThis edit was tried and taken back; the files are as shown above.\n" + fence.Code("diff", f.Diff))
		room -= len(f.Diff)
	}
	if f.Reason != "" {
		fmt.Fprintf(out, "\nWhat went wrong: %.400s\n", f.Reason)
	}
	if digest := diagnostic.Excerpt(f.Output, room*3/4); digest != "" {
		out.WriteString(fence.Code("", digest))
	}
	if f.Hint != "" {
		out.WriteString("\nThe developer says: " + f.Hint + "\n")
	}
}

// Names returns the words in text that are worth looking for in code.
func Names(text string) []string {
	words := strings.FieldsFunc(text, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 })
}

func languageOf(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }
