package rank

import (
	"regexp"
	"strings"

	"mechanic/internal/lang"
)

// term is something to look for: a word in any of its forms, a whole identifier, or two words in a row.
type term struct {
	text   string // as the issue has it; empty for a pair
	weight float64
	// inContent and inPath are its weight times its rarity in each.
	inContent, inPath float64
	identifier        bool
}

// query is an issue, made ready for one pass over many files.
type query struct {
	terms  []term
	byHash map[uint64]int32
	pairs  map[[2]int32]int32
	// maybe is a filter that rules out most words, so that byHash is seldom read.
	maybe [1 << 16]bool

	mentions   []mention
	languages  map[*lang.Language]bool // the families that the issue shows code in
	aboutDocs  bool
	meanLength float64
}

// What a term counts for, by its kind and by where the issue has it.
const (
	wordWeight, identifierWeight, pairWeight = 1, 1, 0.5
	titleWeight, codeWeight, pastedWeight    = 2, 1.5, 0.5
	// maxTerms keeps a pasted log from drowning out the words before it.
	maxTerms = 1500
)

func newQuery(issue Text) *query {
	q := &query{byHash: map[uint64]int32{}, pairs: map[[2]int32]int32{}, languages: map[*lang.Language]bool{}}
	q.mentions = mentionsIn(issue.Title + "\n" + issue.Body)
	// Screenshots, links, commits, ticket numbers and people say nothing about the code.
	noise := regexp.MustCompile(`<img [^<>]*https://[^<>]*>|\bhttps?://\S+|\b[0-9a-f]{7,40}\b|#\d+|(?:^|[\s(\[*])@[\w-]+(?:$|[^\w/-])`)
	q.aboutDocs = regexp.MustCompile(`(?i)\b(readme|docs?|documentation|typo)\b`).MatchString(issue.Title)
	q.addLine(noise.ReplaceAllString(issue.Title, " "), titleWeight)
	pasted := false
	for line := range strings.Lines(noise.ReplaceAllString(withoutComments(issue.Body), " ")) {
		switch language, fence := strings.CutPrefix(strings.TrimSpace(line), "```"); {
		case fence:
			pasted = !pasted
			q.languages[family(lang.Tagged(strings.ToLower(language)))] = true
		case pasted, strings.HasPrefix(strings.TrimSpace(line), "at "):
			q.add(line, pastedWeight)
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
	q.add(line, weight)
	for i, span := range strings.Split(line, "`") {
		if i%2 == 1 {
			q.add(span, weight*codeWeight)
		}
	}
}

func (q *query) add(text string, weight float64) {
	previous, previousWeight, start := int32(-1), 0.0, 0
	eachWord([]byte(text), func(w word) {
		if len(q.terms) >= maxTerms {
			return
		}
		if w.start == 0 || class(text[w.start-1]) == other && text[w.start-1] != '_' {
			start = w.start
		}
		spelled, own := strings.ToLower(text[w.start:w.end]), weight*wordWeight
		if isFiller(spelled) {
			own = 0 // it still counts in a pair, such as "toJSON"
		}
		id := q.word(spelled)
		q.raise(id, own)
		if previous >= 0 && own+previousWeight > 0 {
			q.raise(q.pair(previous, id), pairWeight*(own+previousWeight)/2)
		}
		if w.whole != 0 {
			whole := q.term(w.whole, text[start:w.end])
			q.terms[whole].identifier = true
			q.raise(whole, weight*identifierWeight)
		}
		previous, previousWeight = id, own
	})
}

func (q *query) raise(id int32, weight float64) { q.terms[id].weight = max(q.terms[id].weight, weight) }

func (q *query) term(hash uint64, text string) int32 {
	id, known := q.byHash[hash]
	if !known {
		id, q.terms = int32(len(q.terms)), append(q.terms, term{text: text})
		q.alias(hash, id)
	}
	return id
}

func (q *query) alias(hash uint64, id int32) {
	if _, taken := q.byHash[hash]; !taken {
		q.byHash[hash], q.maybe[uint16(hash>>24)] = id, true
	}
}

func (q *query) word(spelled string) int32 {
	root := stem(spelled)
	id := q.term(hashOf(root), root)
	for _, form := range append(forms(root), spelled) {
		q.alias(hashOf(form), id)
	}
	return id
}

func (q *query) pair(first, second int32) int32 {
	id, known := q.pairs[[2]int32{first, second}]
	if !known {
		id, q.terms = int32(len(q.terms)), append(q.terms, term{})
		q.pairs[[2]int32{first, second}] = id
	}
	return id
}

// match calls found with each term in text, and the word that it ends at. It returns the number of words.
func (q *query) match(text []byte, found func(id int32, at word)) (words int) {
	previous := int32(-1)
	eachWord(text, func(w word) {
		words++
		id := q.lookup(w.hash)
		if id >= 0 {
			found(id, w)
			if previous >= 0 {
				if pair, ok := q.pairs[[2]int32{previous, id}]; ok {
					found(pair, w)
				}
			}
		}
		previous = id
		if w.whole != 0 {
			if whole := q.lookup(w.whole); whole >= 0 {
				found(whole, w)
			}
		}
	})
	return words
}

func (q *query) lookup(hash uint64) int32 {
	if q.maybe[uint16(hash>>24)] {
		if id, ok := q.byHash[hash]; ok {
			return id
		}
	}
	return -1
}
