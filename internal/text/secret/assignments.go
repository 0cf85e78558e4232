package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/text/cue"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/words"
)

// An assignment is one way in which code or a config joins a name to a value. Its pattern
// matches from the end of the name to the start of the value.
type assignment struct {
	separator func() *regexp.Regexp
	// lead, if set, must match the text before the name.
	lead func() *regexp.Regexp
	// quoted and bare cap the name's claim on a string, and on a value with no quotes.
	quoted, bare claim
}

const (
	// The quote, bracket or call that a name sits in.
	nameEnd = `^(?:\\*["'\x60])?(?:\[\w*\]|[\])])?`
	// A conversion around a string, and a string's own prefix.
	wrapper = `(?:(?:\[\]byte|Buffer\.from|[\w.:]*(?:[Ss]tring|Str|Secret|encode|::from|::new|Some|Ptr))\(|ConvertTo-SecureString |\[\s*)?(?:[bruLNR@]|u8|r#)??`
)

var assignments = []assignment{
	// const password: string = …, var password string = …
	{separator: lazy.Regexp(`^(?:[?!]?:\s*[\w&'.\[\]<>|? ]{1,40}?| +(?:string|\[\]byte|As String))\s*=\s*`), quoted: firm},
	// env.PASSWORD || …, password: options.p ?? …
	{separator: lazy.Regexp(nameEnd + `\s*(?:[:=]\s*[\w.$]+(?:[\[(][^\])]*[\])])?\s*)?(?:\|\|=?|\?\?=?|\?:|or\b)\s*`), quoted: firm},
	// password = getenv("P", …), password = Field(default=…)
	{separator: lazy.Regexp(nameEnd + `(?:: \w+)?\s*:?=\s*[\w.]*(?:(?i:env|environ\.get|fetch)\w*\(\s*["']\w+["'],\s*|\w\([^()\n]*default\s*=\s*)`), quoted: firm},
	{separator: lazy.Regexp(nameEnd + `\s*(?:=>|[=!]==?|<-|\.equals\()\s*`), quoted: firm},
	// ${PASSWORD:-…} in shell and Compose, ${db.password:…} in Spring
	{separator: lazy.Regexp(`^:[-=]?`), lead: lazy.Regexp(`\$\{$`), quoted: firm, bare: firm},
	// YAML's block scalar, Ruby's fetch with a block, Terraform's variable
	{separator: lazy.Regexp(`^: [|>][-+]?\r?\n[+-]? +`), bare: firm},
	{separator: lazy.Regexp(nameEnd + `\s*\{\s*(?:(?:type|description|sensitive)\s*=.*\s*)*(?:default\s*=\s*)?`), quoted: firm},
	// user, password = "…", "…"
	{separator: lazy.Regexp(`^\s*:?=\s*["'][^"']*["'],\s*`), lead: lazy.Regexp(`^[\s+-]*(?:var )?\w+, $`), quoted: firm},
	{separator: lazy.Regexp(nameEnd + `\s*(?:[:?]?=|:)[ \t]*`), quoted: firm, bare: firm},
	// A formatter moves a long string to the next line.
	{separator: lazy.Regexp(nameEnd + `\s*[:=]\s+`), quoted: firm},
	// getenv("PASSWORD", …), define('PASSWORD', …)
	{separator: lazy.Regexp(`^["'],\s*(?:default\s*[=:]\s*)?`), lead: lazy.Regexp(`(?i)(?:env|get|fetch|define|set|put|add|config|header|string|fill|append)\w*\(\s*["']#?$`), quoted: firm},
	// name="password" value="…", and Kubernetes' name and value on two lines
	{separator: lazy.Regexp(`^["']?,?\s+[+-]?\s*["']?(?i:value|(?:env-?)?default)["']?\s*[:=]\s*`), quoted: firm, bare: firm},
	// <password>…</password>
	{separator: lazy.Regexp(`^"?>(?:<!\[CDATA\[)?`), lead: lazy.Regexp(`<$|(?:name|key)="$`), bare: firm},
	// setPassword(…), .password(…)
	{separator: lazy.Regexp(`^\(\s*`), quoted: firm},
	// --password …, ENV PASSWORD …, #define PASSWORD …
	{separator: lazy.Regexp(`^(?: +|["'], *)`), lead: lazy.Regexp(`(?:^|[\s"'\[])--?$|\b(?:ENV|define|setenv|set -g?x) +$`), quoted: firm, bare: firm},
	// A note: "the password is …"
	{separator: lazy.Regexp(`^ (?:is|was):? `), quoted: possible, bare: possible},
	// SQL's PASSWORD '…', and the configs of nginx and netrc
	{separator: lazy.Regexp(`^[ \t]+`), lead: lazy.Regexp(`(?i)^[\s+-]*$|\b(?:with|encrypted|login|user|role)\b`), quoted: firm, bare: possible},
}

// Every name that claimOf accepts holds one of the nameCues, which are quicker to look for.
var nameCues = sync.OnceValue(func() *cue.Set {
	return cue.NewSet("pass", "pw", "psk", "mnemonic", "secret", "token", "key", "auth", "cred", "salt", "pepper", "pat", "sig", "sid", "session", "cookie")
})

// findAssigned returns the values that text gives to names such as "password".
func findAssigned(text string) (found []span) {
	claims, end := map[string]claim{}, 0
	for _, start := range nameCues().All(text) {
		if start < end {
			continue // a second cue in the same name
		}
		for end = start; end < len(text) && isNameByte(text[end]); {
			end++
		}
		for start > 0 && isNameByte(text[start-1]) {
			start--
		}
		name := strings.TrimLeft(text[start:end], "-.")
		c, known := claims[name]
		if !known {
			c = claimOf(name)
			claims[name] = c
		}
		if c == none {
			continue
		}
		if value, ok := assignedValue(text, span{end - len(name), end}, c); ok {
			found = append(found, value)
		}
	}
	return found
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}

var (
	stringStart = lazy.Regexp(`^` + wrapper + `(\\*(?:"""|'''|["'\x60“”‘’]))`)
	// A name that ends a string is followed by that string's own closing quote: "password: " + p.
	afterString = lazy.Regexp(`^(?:[\s,;)\]}]|[+.%]\s|\+[\w.]+(?:[+),;]|$)|\.\w+\(|$)`)
	// A test runner's line for a test that passed: Go's, then Jest's or Automake's.
	passedTest = lazy.Regexp(`^\s*(?:--- PASS: (?:Test|Example|Fuzz|Benchmark)\S* \([\d.]+s\)$|PASS:? +\S*(?:\.(?:test|spec)\.|\btests?[/_]|__tests__/))`)
)

// assignedValue reads the value that follows a name.
func assignedValue(text string, name span, c claim) (span, bool) {
	const behind, longestSeparator = 40, 200
	before := text[max(0, name.start-behind):name.start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if text[name.start:name.end] == "PASS" && passedTest().MatchString(before+restOfLine(text, name.start)) {
		return span{}, false
	}
	for _, a := range assignments {
		separator := a.separator().FindString(text[name.end:min(len(text), name.end+longestSeparator)])
		if separator == "" || a.lead != nil && !a.lead().MatchString(before) {
			continue
		}
		at := name.end + len(separator)
		rest := restOfLine(text, at)
		var value string
		var admitted bool
		if m := stringStart().FindStringSubmatch(rest); m != nil {
			at, value = at+len(m[0]), stringBody(rest[len(m[0]):], m[1])
			admitted = !afterString().MatchString(value) && min(c, a.quoted).admits(value)
		} else {
			value, admitted = bareValue(before, separator, rest, min(c, a.bare))
		}
		if admitted && !sameWords(text[name.start:name.end], value) {
			return span{at, at + len(value)}, true
		}
	}
	return span{}, false
}

func restOfLine(text string, at int) string {
	const longestValue = 4 << 10
	rest, _, _ := strings.Cut(text[at:min(len(text), at+longestValue)], "\n")
	rest, _, _ = strings.Cut(rest, "\r")
	return rest
}

// stringBody reads up to the closing quote. If that is missing, the punctuation at
// the end of the line is left unmasked, so that a model can repair the line.
func stringBody(text, quote string) string {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return text[:i]
		}
		if text[i] == '\\' {
			i++
		}
	}
	text, _, _ = strings.Cut(text, ", ")
	return strings.TrimRight(text, " \t,;)]}\"'`“”‘’")
}

var (
	// What ends a bare value: a space, a quote, a tag, an escaped newline, or the next pair of a connection string.
	bareEnd = lazy.Regexp(`\s|\\*["'\x60]|</|\]\]>|\\[nr]|;[\w ]+=|,\w+[=:]`)
	// A call, an index, a member, or what no password starts with.
	expression = lazy.Regexp(`^[-+!&*@:]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_#][\w$]*)*(?:[(\[<]|!\()|^[!&*@]?[A-Za-z_$]+\d{0,2}(?:(?:[?!]?\.|->|::)[A-Za-z_#][\w$]*)+!?$` +
		`|^[(\[{<>|=/\\?]|^[-+!&*@:]+[A-Za-z_]*$|^-?(?:\d{1,3}|[\d.]+\.\d+|0x[\da-fA-F]{1,8})$`)
	identifier = lazy.Regexp(`^[A-Za-z_$][A-Za-z_$]*(?:\d{1,2}|(?:8|16|32|64|256)[A-Z][A-Za-z]+)?$`)
	// This follows a variable in code, but never a value in a config.
	codeGoesOn = lazy.Regexp(`^(?:[,)\]]|;\s*$|\s*\}|\s+(?:[-+*/|&?=<>{:]|(?:as|if|or|and|in)\s))`)
	prose      = lazy.Regexp(`^[A-Za-z]+ [a-z]+\b(?:[^=:]|$)`)
	// Several words, to the end of a config's line.
	phrase = lazy.Regexp(`^([a-z\d]+(?: [a-z\d]+){2,})\s*(?:#.*)?$`)
)

// bareValue reads a value with no quotes, as YAML, .env, a URL or a connection string has
// them. The same words in code would be a variable or a type.
func bareValue(before, separator, rest string, c claim) (value string, isSecret bool) {
	if c == none {
		return "", false
	}
	if m := phrase().FindStringSubmatch(rest); m != nil && c == firm && strings.Trim(before, " \t+-") == "" && !namesSecret(m[1]) {
		return m[1], true
	}
	value = bareEnd().Split(rest, 2)[0]
	inQuery, inBraces := strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&"), strings.HasSuffix(before, "${")
	if end := strings.IndexAny(value, "&#"); end >= 0 && inQuery {
		value = value[:end]
	}
	value = strings.TrimRight(value, ",;:)]}")
	if !c.admits(value) || expression().MatchString(value) {
		return "", false
	}
	if !identifier().MatchString(value) || inBraces {
		return value, true
	}
	if separator != "=" && prose().MatchString(rest) {
		return "", false
	}
	// A connection string packs its pairs tight, and may end in a semicolon.
	packed := separator == "=" && strings.HasSuffix(before, ";")
	return value, packed || !codeGoesOn().MatchString(rest[len(value):]) && (!namesSecret(value) || looksRandom(value))
}

// namesSecret reports whether a value reads like the name of a variable that holds a secret.
func namesSecret(value string) bool {
	return slices.ContainsFunc(words.Split(value), func(word string) bool { return slices.Contains(variableWords, word) })
}

var variableWords = strings.Fields("password passwd passphrase pass pwd pw secret token key hash hashed credential credentials")
