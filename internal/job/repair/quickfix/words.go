package quickfix

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/words"
)

// shortestName is the length below which one letter's difference says little.
const shortestName = 4

// distance counts the letters to add, drop, change or swap to make one word of another.
// A difference of case alone counts as one in all.
func distance(a, b string) int {
	if a == b {
		return 0
	}
	if strings.EqualFold(a, b) {
		return 1
	}
	x, y := []rune(a), []rune(b)
	older, old, row := make([]int, len(y)+1), make([]int, len(y)+1), make([]int, len(y)+1)
	for j := range row {
		row[j] = j
	}
	for i := range x {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range y {
			row[j+1] = min(old[j+1]+1, row[j]+1, old[j]+score(x[i] != y[j]))
			if i > 0 && j > 0 && x[i] == y[j-1] && x[i-1] == y[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(y)]
}

// isNear reports whether one word could be a typo for another.
func isNear(a, b string) bool {
	allowed := 1 + score(min(len(a), len(b)) >= 2*shortestName)
	return a != b && max(len(a)-len(b), len(b)-len(a)) <= allowed && distance(a, b) <= allowed
}

// likeness is the share of two lists' items that they have in common. Two empty lists are alike.
func likeness(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	counts, shared := map[string]int{}, 0
	for _, item := range a {
		counts[item]++
	}
	for _, item := range b {
		shared += score(counts[item] > 0)
		counts[item]--
	}
	return float64(2*shared) / float64(len(a)+len(b))
}

func wordsIn(src []byte) iter.Seq[string] {
	return strings.FieldsFuncSeq(string(src), func(r rune) bool { return r < 0x80 && !lex.IsWordByte(byte(r)) })
}

// vocabulary is the project's own dictionary, from its code and its comments.
type vocabulary struct {
	// names counts each name's occurrences, and parts the different names that each part is in.
	names, parts map[string]int
}

func (t *tree) vocabulary() *vocabulary {
	if t.words == nil {
		t.words = &vocabulary{map[string]int{}, map[string]int{}}
		for _, file := range t.files {
			for word := range wordsIn(t.read(file)) {
				t.words.names[word]++
			}
		}
		for name := range t.words.names {
			for _, part := range words.Split(name) {
				t.words.parts[part]++
			}
		}
	}
	return t.words
}

// looksMistyped reports whether a name, where it differs from another by one letter, has a word that is nowhere else in the project.
// So "totl" is a typo for "total", and "totals", "total2" and "Total" may well be meant.
func (v *vocabulary) looksMistyped(name, other string) bool {
	if !isNear(name, other) || distance(name, other) > 1 || v.names[name] > 1 {
		return false
	}
	theirs := words.Split(other)
	return slices.ContainsFunc(words.Split(name), func(part string) bool {
		isForm := func(word string) bool {
			return part+"s" == word || slices.Contains([]string{word, word + "s", word + "d", word + "r"}, part)
		}
		isWord := len(part) == 1 || unicode.IsDigit(rune(part[0])) || v.parts[part] > v.names[name] || indexWord([]byte(commonWords), part, 0) >= 0
		return !isWord && !slices.ContainsFunc(theirs, isForm)
	})
}

// commonWords are each one letter from another, and a small project may not have them yet.
const commonWords = `add and any async bad bar base batch bind bit block body book box cache call can cap car card cart case cast catch cell chain
	chair char chart chat check clean clear click clock clone close code col cold cost count cut data date day dead dev edit emit end exist exit fail
	fast field file fill find five fix flag flat fold font for fork form four from full get gift grid has hash head height hide high hit hold hook host
	hot hour id in is it key kind last late lead left let lift like line link lint list live load lock log long look loop low mail main make map mark
	mask match math max min mix mock mode model more move name near net new next node not note now odd of off old on one or out pack page paid pair
	parse part pass past patch path pause pay pick pin ping plan play point pong pool pop port post price prime print pull push put quit raise rank
	rate raw read ready real rent reset rest ring role room root row rule run sale same save seed seek sell send sent set short show side sign size
	slow sort star start state stop store story sub sum sync tab tag tail take task tax test text tile time to top total tree true turn two unit up
	use user view wait walk watch week weight width win word work wrap write year yield zone`

// respellings puts a word of the project in place of each unknown word in a name.
func (v *vocabulary) respellings(name string) (names []string) {
	for _, part := range words.Split(name) {
		at := strings.Index(strings.ToLower(name), part)
		if v.parts[part] > 1 || len(part) < shortestName-1 || at < 0 || at+len(part) > len(name) {
			continue
		}
		written := name[at : at+len(part)]
		for word := range v.parts {
			if !isNear(part, word) {
				continue
			}
			if written == strings.ToUpper(written) {
				word = strings.ToUpper(word)
			} else if written != part {
				word = strings.ToUpper(word[:1]) + word[1:]
			}
			names = append(names, name[:at]+word+name[at+len(part):])
		}
	}
	return names
}

func isUpper(text string) bool { return text == strings.ToUpper(text) }
