package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A claim is how firmly a name says that its value is a secret.
type claim uint8

const (
	none     claim = iota
	faint          // "key": only a long generated value is one
	possible       // "token", "passwordForAdmin": a value that looks made up is
	firm           // "password", "apiKey": any value is
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// These match a name's words, in lower case and joined by "_".
const (
	passwordWords = `[a-z]*(?:password|passwd|passphrase|passcode|secret|apikey|apitoken|authtoken|accesskey|secretkey)s?|pword|psk|pwd?|mnemonic` +
		`|(?:^|(?:db|pg|sql|mysql|redis|mongo|smtp|mail|ftp|ssh|admin|root|user|auth|store|key|proxy|ldap)_?)(?:pass|pwd?)`
	keyOwners = `api|access|auth|secret|private|signing|encryption|master|license|account|app|bearer|refresh|bot|session|client|admin`
	// What may follow and leave the name's meaning as it was.
	qualifiers = `(?:_(?:\d+|value|val|str|string|text|plain|raw|base|b|hex|bytes|default|old|new|prod|production|dev|test|staging|live))*$`
)

var (
	firmName     = pattern(`(?:^|_)(?:` + passwordWords + `|(?:` + keyOwners + `)_(?:key|token))` + qualifiers)
	variableName = pattern(`_(?:token|pass|salt)` + qualifiers)
	possibleName = pattern(`(?:^|_)(?:` + passwordWords + `|[a-z]*token|pass|auth|authorization|credentials?|creds|salt|pepper|(?:` + keyOwners + `)_keys?)(?:_|$)`)
	faintName    = pattern(`(?:^|_)(?:[a-z]*key|keys|pat|sig|signature|sid|session|cookie)` + qualifiers)
	// A setting about a credential is not one: TOKEN_TTL, passwordField, hasSecret.
	settingName = pattern(`_(?:ttl|file|path|dir|sock|type|mode|name|header|provider|enabled|timeout|expiry|tokens|url|uri|endpoint|field|label|length|regexp?|pattern|algorithm|encoding)$` +
		`|^(?:git_config|is|has|show|hide|forgot|invalid|missing|wrong|err|error)_|(?:^|_)public_key`)
)

func claimOf(name string) claim {
	switch words := strings.Join(wordsOf(name), "_"); {
	case settingName().MatchString(words):
		return none
	case firmName().MatchString(words), name == strings.ToUpper(name) && variableName().MatchString(words):
		return firm
	case possibleName().MatchString(words):
		return possible
	case faintName().MatchString(words):
		return faint
	}
	return none
}

// wordsOf splits a name in any style: "DBPassword2" is db, password, 2.
func wordsOf(name string) (words []string) {
	runes, start := []rune(name), 0
	for i := 0; i <= len(runes); i++ {
		parts := i == len(runes) || !unicode.IsLetter(runes[i]) && !unicode.IsDigit(runes[i])
		if i > start && (parts || startsWord(runes, i)) {
			words, start = append(words, strings.ToLower(string(runes[start:i]))), i
		}
		if parts {
			start = i + 1
		}
	}
	return words
}

func startsWord(runes []rune, i int) bool {
	last, c := runes[i-1], runes[i]
	return unicode.IsDigit(last) != unicode.IsDigit(c) ||
		unicode.IsUpper(c) && (unicode.IsLower(last) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
}

// sameWords reports whether a value only spells its name again, as a constant or a form's field does.
func sameWords(name, value string) bool {
	all, words := wordsOf(name), wordsOf(value)
	return len(words) <= len(all) && slices.Equal(all[len(all)-len(words):], words)
}
