// Package words looks for the words of some prose in code, where they come in other forms and
// as the parts of identifiers. It reads a whole repository in one pass, and keeps no index.
package words

import (
	"slices"
	"strings"
)

// word is a run of letters or digits. An identifier is cut where its case changes.
type word struct {
	start, end int
	hash       uint64 // blind to case
	// whole is the hash of the identifier that this word ends, if it has several.
	whole uint64
}

const (
	other = iota
	lower
	upper
	digit
)

// Bytes past ASCII count as letters, so a word in any alphabet stays whole.
func class(c byte) int {
	switch {
	case c-'a' < 26, c >= 0x80:
		return lower
	case c-'A' < 26:
		return upper
	case c-'0' < 10:
		return digit
	}
	return other
}

func mix(hash uint64, c byte) uint64 { return (hash ^ uint64(c|0x20)) * 0x100000001b3 }

func hashOf(text string) (hash uint64) {
	for i := range len(text) {
		hash = mix(hash, text[i])
	}
	return hash
}

// eachWord hashes as it reads and allocates nothing, since it sees every byte of a repository.
func eachWord(text []byte, visit func(word)) {
	var whole uint64
	joined := false
	for i := 0; i < len(text); {
		kind := class(text[i])
		if kind == other {
			i++
			continue
		}
		w := word{start: i}
		if kind == upper && i+1 < len(text) && class(text[i+1]) == lower {
			w.hash, whole, kind, i = mix(0, text[i]), mix(whole, text[i]), lower, i+1
		}
		// In "HTTPServer" the last capital starts the next word.
		for ; i < len(text) && class(text[i]) == kind && (kind != upper || i+1 == len(text) || class(text[i+1]) != lower); i++ {
			w.hash, whole = mix(w.hash, text[i]), mix(whole, text[i])
		}
		w.end = i
		goesOn := i < len(text) && (class(text[i]) != other || text[i] == '_' && i+1 < len(text) && class(text[i+1]) != other)
		if !goesOn && joined {
			w.whole = whole
		}
		joined = goesOn
		if !goesOn {
			whole = 0
		}
		visit(w)
	}
}

// Split returns a text's words in lower case, with each identifier in its parts: "DBPassword2" is db, password, 2.
func Split(text string) (all []string) {
	eachWord([]byte(text), func(w word) { all = append(all, strings.ToLower(text[w.start:w.end])) })
	return all
}

// LowerASCII changes only ASCII letters, so that offsets stay the same. strings.ToLower may change the length.
func LowerASCII(text string) string {
	out := []byte(text)
	for i, c := range out {
		if class(c) == upper {
			out[i] = c | 0x20
		}
	}
	return string(out)
}

var endings = []string{"ations", "ation", "ing", "ies", "ied", "ers", "ed", "er", "es", "ly", "s", "e", "y"}

// stem cuts a word to what "parse", "parser" and "parsing" share.
func stem(text string) string {
	for _, ending := range endings {
		root, ok := strings.CutSuffix(text, ending)
		if !ok || len(root) < 3 || len(root) < 4 && len(ending) > 1 && ending[1] != 'd' && ending != "ing" || ending == "s" && strings.HasSuffix(root, "s") {
			continue
		}
		if n := len(root); n > 3 && root[n-1] == root[n-2] && root[n-1] != 'l' && root[n-1] != 's' && ending != "s" {
			return root[:n-1]
		}
		return root
	}
	return text
}

// forms returns the words with a stem. Spelling these out once spares stemming every word of every file.
func forms(root string) []string {
	all := []string{root}
	for _, ending := range endings {
		for _, form := range []string{root + ending, root + root[len(root)-1:] + ending} {
			if stem(form) == root {
				all = append(all, form)
			}
		}
	}
	return all
}

// filler is what people write about any fault, whatever it is about.
const filler = ` a about actual actually add added after again all allow also always am an and another any are as at be because been before behavior behaviour being ` +
	`both bug bugs but by can cannot case cases chore correct correctly could describe did do does doesn don each ensure even expected feat fix fixed fixes fixing for from get gets ` +
	`had handle happens has have hello here hi how i if improve in incorrect incorrectly instead into is isn issue issues it its just like longer m make may me more my no not now of on one ` +
	`only or other our please problem properly regression reproduce s same see seems should so some steps still such support t than thank thanks that the their them then there ` +
	`these they this those to too tried up use used uses using very via want was we were what when where which while who why will with without work working works would wrong you your `

func isFiller(text string) bool {
	return len(text) < 2 || class(text[0]) == digit && len(text) != 3 || strings.Contains(filler, " "+text+" ")
}

// ContainsAny reports whether a text holds any of some others.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
