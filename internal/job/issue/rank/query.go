package rank

import (
	"regexp"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/text/words"
)

// query is an issue, made ready for one pass over many files.
type query struct {
	*words.Query
	// inContent and inPath are each term's weight times its rarity there.
	inContent, inPath []float64

	mentions   []mention
	languages  map[*lang.Language]bool // the families that the issue shows code in
	aboutDocs  bool
	aboutTypes bool
	meanLength float64
}

// What a term counts for, by where the issue has it.
const titleWeight, codeWeight, pastedWeight = 2, 1.5, 0.5

func newQuery(issue Text) *query {
	q := &query{Query: words.NewQuery(), languages: map[*lang.Language]bool{}}
	q.mentions = mentionsIn(issue.Title + "\n" + issue.Body)
	// Screenshots, links, commits, ticket numbers and people say nothing about the code.
	noise := regexp.MustCompile(`<img [^<>]*https://[^<>]*>|\bhttps?://\S+|\b[0-9a-f]{7,40}\b|#\d+|(?:^|[\s(\[*])@[\w-]+(?:$|[^\w/-])`)
	q.aboutDocs = regexp.MustCompile(`(?i)\b(readme|docs?|documentation|typo)\b`).MatchString(issue.Title)
	q.aboutTypes = regexp.MustCompile(`(?i)\b(typings?|typescript|types)\b`).MatchString(issue.Title) || regexp.MustCompile(`\bTS\d{4}\b|not assignable`).MatchString(issue.Body)
	q.addLine(noise.ReplaceAllString(issue.Title, " "), titleWeight)
	pasted := false
	for line := range strings.Lines(noise.ReplaceAllString(withoutComments(issue.Body), " ")) {
		switch language, fence := strings.CutPrefix(strings.TrimSpace(line), "```"); {
		case fence:
			pasted = !pasted
			q.languages[family(lang.Tagged(strings.ToLower(language)))] = true
		case pasted, strings.HasPrefix(strings.TrimSpace(line), "at "):
			q.Add(line, pastedWeight)
		default:
			q.addLine(line, 1)
		}
	}
	return q
}

// withoutComments drops what an issue's template says to its author. A pattern would read
// to the end of the text again for each comment that is never closed.
func withoutComments(text string) string {
	var kept strings.Builder
	for {
		before, comment, _ := strings.Cut(text, "<!--")
		_, after, closed := strings.Cut(comment, "-->")
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before + " ")
		text = after
	}
}

func (q *query) addLine(line string, weight float64) {
	q.Add(line, weight)
	for i, span := range strings.Split(line, "`") {
		if i%2 == 1 {
			q.Add(span, weight*codeWeight)
		}
	}
}
