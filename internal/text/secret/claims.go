package secret

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/text/lazy"
	"mechanic/internal/text/words"
)

// A claim is how strongly a name suggests that its value is a secret.
type claim uint8

const (
	none     claim = iota
	faint          // "key": only a long generated value is a secret
	possible       // "token", "passwordForAdmin": a random-looking value is a secret
	firm           // "password", "apiKey": any value is a secret
)

// These match a name's words, in lower case and joined by "_".
const (
	passwordWords = `[a-z]*(?:password|passwd|passphrase|passcode|secret|apikey|apitoken|authtoken|accesskey|secretkey)s?|pword|psk|pwd?|mnemonic` +
		`|(?:^|(?:db|pg|sql|mysql|redis|mongo|smtp|mail|ftp|ssh|admin|root|user|auth|store|key|proxy|ldap)_?)(?:pass|pwd?)`
	keyOwners = `api|access|auth|secret|private|signing|encryption|master|license|account|app|bearer|refresh|bot|session|client|admin`
	// Suffixes that do not change a name's meaning.
	qualifiers = `(?:_(?:\d+|value|val|str|string|text|plain|raw|base|b|hex|bytes|default|old|new|prod|production|dev|test|staging|live))*$`
)

var (
	firmName     = lazy.Regexp(`(?:^|_)(?:` + passwordWords + `|(?:` + keyOwners + `)_(?:key|token))` + qualifiers)
	variableName = lazy.Regexp(`_(?:token|pass|salt)` + qualifiers)
	possibleName = lazy.Regexp(`(?:^|_)(?:` + passwordWords + `|[a-z]*token|pass|auth|authorization|credentials?|creds|salt|pepper|(?:` + keyOwners + `)_keys?)(?:_|$)`)
	faintName    = lazy.Regexp(`(?:^|_)(?:[a-z]*key|keys|pat|sig|signature|sid|session|cookie)` + qualifiers)
	// A setting about a credential is not one: TOKEN_TTL, passwordField, hasSecret.
	settingName = lazy.Regexp(`_(?:ttl|file|path|dir|sock|type|mode|name|header|provider|enabled|timeout|expiry|tokens|url|uri|endpoint|field|label|length|regexp?|pattern|algorithm|encoding)$` +
		`|^(?:git_config|is|has|show|hide|forgot|invalid|missing|wrong|err|error)_|(?:^|_)public_key`)
)

func claimOf(name string) claim {
	switch snake := snakeCase(name); {
	case settingName().MatchString(snake):
		return none
	case firmName().MatchString(snake), name == strings.ToUpper(name) && variableName().MatchString(snake):
		return firm
	case possibleName().MatchString(snake):
		return possible
	case faintName().MatchString(snake):
		return faint
	}
	return none
}

func snakeCase(name string) string { return strings.Join(words.Split(name), "_") }

// sameWords reports whether a value only spells its name again, as a constant or a form's field does.
func sameWords(name, value string) bool {
	all, said := words.Split(name), words.Split(value)
	return len(said) <= len(all) && slices.Equal(all[len(all)-len(said):], said)
}

// stockPasswords are the defaults of development set-ups. They protect nothing,
// and masking one would mangle every identifier that holds the word.
var stockPasswords = []string{
	"password", "postgres", "postgresql", "secret", "example", "changeme", "default", "development", "localhost", "testing", "minioadmin",
	"pass", "test", "root", "admin", "guest", "user",
}

func isStock(value string) bool { return slices.Contains(stockPasswords, strings.ToLower(value)) }

var (
	// A placeholder is filled in from elsewhere, or by the reader.
	placeholder = lazy.Regexp(`\$\{|\$\(|\{\{|#\{|<%|^%\w+%$|^(\W*%(\(\w+\))?[svq])+\W*$|^\{[\w.\[\]'"]*\}$|^\$([A-Z_][A-Z\d_]*|[a-zA-Z_]+|\d)$|^<.*>$|^\[[\w ]*\]$|^(?i:[x*.•_-]+|your[-_ ].*)$`)
	// A value that points to a secret or describes it: a variable, a path, a URL, a sentence.
	reference = lazy.Regexp(`^[A-Z]+(_[A-Z]+)+$|^(~|\.{0,2})(/[a-z_.-]+)+/?$|^https?://[^@]*$|^[A-Z][a-z']*( [^\s\d]+)+$|^[\d.]+\.\d+$|^(required|optional|nullable)\b`)
	keyword   = lazy.Regexp(`^(?i:true|false|null|nil|none|undefined|yes|no|on|off|new|return|await|async|function|typeof|this|self|not|lambda|require|` +
		`str|string|bytes?|bool|boolean|number|int|any|unknown|object|void|never|text|buffer|varchar|empty|unset|hidden|include|omit|same-origin|value|input)$`)
)

// admits reports whether a literal is a secret, under a name that makes this claim.
func (c claim) admits(value string) bool {
	const shortestFirm, shortestPossible, shortestFaint = 4, 8, 16
	if len(value) < shortestFirm || isStock(value) || placeholder().MatchString(value) {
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

var opaque = lazy.Regexp(`^[\w+/=%:.-]+$`)

// looksRandom tells a made-up value from a word.
func looksRandom(value string) bool {
	return strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, func(c rune) bool { return c > '9' })
}

// isDistinctive reports whether a value can be masked wherever it occurs in a text.
// A plain word has other uses, so it is masked only where it is a password.
func isDistinctive(value string) bool {
	const longWord = 12
	return len(value) >= longWord || len(value) >= shortest && strings.ContainsFunc(value[1:], func(c rune) bool { return c < 'a' || c > 'z' })
}

// looksGenerated tells a program's output from a name, whose words are longer.
func looksGenerated(value string) bool {
	const fewestWords, longestMean = 5, 3.5
	parts := words.Split(value)
	return len(parts) >= fewestWords && float64(len(strings.Join(parts, ""))) <= longestMean*float64(len(parts))
}

// entropy is Shannon's, in bits for each byte.
func entropy(value string) (bits float64) {
	var counts [256]float64
	for i := range len(value) {
		counts[value[i]]++
	}
	for _, n := range counts {
		if share := n / float64(len(value)); n > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
