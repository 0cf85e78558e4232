package secret

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// stock reports a password that everyone's development set-up has. It protects
// nothing, and masking it would mangle every identifier that holds the word.
func stock(value string) bool {
	switch strings.ToLower(value) {
	case "password", "postgres", "postgresql", "secret", "example", "changeme", "default", "development", "localhost", "testing", "minioadmin",
		"pass", "test", "root", "admin", "guest", "user":
		return true
	}
	return false
}

var (
	// A placeholder is filled in from elsewhere, or by the reader.
	placeholder = pattern(`\$\{|\$\(|\{\{|#\{|<%|^%\w+%$|^(\W*%(\(\w+\))?[svq])+\W*$|^\{[\w.\[\]'"]*\}$|^\$([A-Z_][A-Z\d_]*|[a-zA-Z_]+|\d)$|^<.*>$|^\[[\w ]*\]$|^(?i:[x*.•_-]+|your[-_ ].*)$`)
	// Under a secret's name these say where it is or what it must be like.
	reference = pattern(`^[A-Z]+(_[A-Z]+)+$|^(~|\.{0,2})(/[a-z_.-]+)+/?$|^https?://[^@]*$|^[A-Z][a-z']*( [^\s\d]+)+$|^[\d.]+\.\d+$|^(required|optional|nullable)\b`)
	keyword   = pattern(`^(?i:true|false|null|nil|none|undefined|yes|no|on|off|new|return|await|async|function|typeof|this|self|not|lambda|require|` +
		`str|string|bytes?|bool|boolean|number|int|any|unknown|object|void|never|text|buffer|varchar|empty|unset|hidden|include|omit|same-origin|value|input)$`)
)

// admits reports whether a literal is a secret, under a name that makes this claim.
func (c claim) admits(value string) bool {
	const shortestFirm, shortestPossible, shortestFaint = 4, 8, 16
	if len(value) < shortestFirm || stock(value) || placeholder().MatchString(value) {
		return false
	}
	switch c {
	case firm:
		return strings.ContainsFunc(value, isAlphanumeric) && !reference().MatchString(value) && !keyword().MatchString(value)
	case possible:
		return len(value) >= shortestPossible && !strings.Contains(value, " ") && (looksRandom(value) || looksGenerated(value)) && !reference().MatchString(value)
	case faint:
		return len(value) >= shortestFaint && opaque().MatchString(value) && looksGenerated(value)
	}
	return false
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

var opaque = pattern(`^[\w+/=%:.-]+$`)

// looksRandom tells a made-up value from a word.
func looksRandom(value string) bool {
	return strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, func(c rune) bool { return c > '9' })
}

// isDistinctive reports whether a value can be hidden all through its text. A plain
// word has other jobs there, so it is hidden only where it is a password.
func isDistinctive(value string) bool {
	const longWord = 12
	return len(value) >= longWord || len(value) >= shortest && strings.ContainsFunc(value[1:], func(c rune) bool { return c < 'a' || c > 'z' })
}

// looksGenerated tells a program's output from a name, whose words are longer.
func looksGenerated(value string) bool {
	const fewestWords, longestMean = 5, 3.5
	words := wordsOf(value)
	return len(words) >= fewestWords && float64(len(strings.Join(words, ""))) <= longestMean*float64(len(words))
}

// entropy is Shannon's, in bits for each byte.
func entropy(value string) (bits float64) {
	var counts [256]float64
	for i := range len(value) {
		counts[value[i]]++
	}
	for _, n := range slices.DeleteFunc(counts[:], func(n float64) bool { return n == 0 }) {
		share := n / float64(len(value))
		bits -= share * math.Log2(share)
	}
	return bits
}
