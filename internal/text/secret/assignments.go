package secret

import (
	"regexp"
	"slices"
	"strings"
)

// An assignment is one way in which code or a config joins a name to a value. Its pattern
// matches from the end of the name to the start of the value.
type assignment struct {
	joint func() *regexp.Regexp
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
	{joint: pattern(`^(?:[?!]?:\s*[\w&'.\[\]<>|? ]{1,40}?| +(?:string|\[\]byte|As String))\s*=\s*`), quoted: firm},
	// env.PASSWORD || …, password: options.p ?? …
	{joint: pattern(nameEnd + `\s*(?:[:=]\s*[\w.$]+(?:[\[(][^\])]*[\])])?\s*)?(?:\|\|=?|\?\?=?|\?:|or\b)\s*`), quoted: firm},
	// password = getenv("P", …), password = Field(default=…)
	{joint: pattern(nameEnd + `(?:: \w+)?\s*:?=\s*[\w.]*(?:(?i:env|environ\.get|fetch)\w*\(\s*["']\w+["'],\s*|\w\([^()\n]*default\s*=\s*)`), quoted: firm},
	{joint: pattern(nameEnd + `\s*(?:=>|[=!]==?|<-|\.equals\()\s*`), quoted: firm},
	// ${PASSWORD:-…} in shell and Compose, ${db.password:…} in Spring
	{joint: pattern(`^:[-=]?`), lead: pattern(`\$\{$`), quoted: firm, bare: firm},
	// YAML's block scalar, Ruby's fetch with a block, Terraform's variable
	{joint: pattern(`^: [|>][-+]?\r?\n[+-]? +`), bare: firm},
	{joint: pattern(nameEnd + `\s*\{\s*(?:(?:type|description|sensitive)\s*=.*\s*)*(?:default\s*=\s*)?`), quoted: firm},
	// user, password = "…", "…"
	{joint: pattern(`^\s*:?=\s*["'][^"']*["'],\s*`), lead: pattern(`^[\s+-]*(?:var )?\w+, $`), quoted: firm},
	{joint: pattern(nameEnd + `\s*(?:[:?]?=|:)[ \t]*`), quoted: firm, bare: firm},
	// A formatter moves a long string to the next line.
	{joint: pattern(nameEnd + `\s*[:=]\s+`), quoted: firm},
	// getenv("PASSWORD", …), define('PASSWORD', …)
	{joint: pattern(`^["'],\s*(?:default\s*[=:]\s*)?`), lead: pattern(`(?i)(?:env|get|fetch|define|set|put|add|config|header|string|fill|append)\w*\(\s*["']#?$`), quoted: firm},
	// name="password" value="…", and Kubernetes' name and value on two lines
	{joint: pattern(`^["']?,?\s+[+-]?\s*["']?(?i:value|(?:env-?)?default)["']?\s*[:=]\s*`), quoted: firm, bare: firm},
	// <password>…</password>
	{joint: pattern(`^"?>(?:<!\[CDATA\[)?`), lead: pattern(`<$|(?:name|key)="$`), bare: firm},
	// setPassword(…), .password(…)
	{joint: pattern(`^\(\s*`), quoted: firm},
	// --password …, ENV PASSWORD …, #define PASSWORD …
	{joint: pattern(`^(?: +|["'], *)`), lead: pattern(`(?:^|[\s"'\[])--?$|\b(?:ENV|define|setenv|set -g?x) +$`), quoted: firm, bare: firm},
	// A note: "the password is …"
	{joint: pattern(`^ (?:is|was):? `), quoted: possible, bare: possible},
	// SQL's PASSWORD '…', and the configs of nginx and netrc
	{joint: pattern(`^[ \t]+`), lead: pattern(`(?i)^[\s+-]*$|\b(?:with|encrypted|login|user|role)\b`), quoted: firm, bare: possible},
}

// nameCues are parts of every name that makes a claim.
var nameCues = []string{"pass", "pw", "psk", "mnemonic", "secret", "token", "key", "auth", "cred", "salt", "pepper", "pat", "sig", "sid", "session", "cookie"}

// findAssigned returns the values that text gives to names such as "password".
func findAssigned(text, lower string) (found []span) {
	claims := map[string]claim{}
	for start, end := 0, 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && isNameByte(text[end]); {
			end++
		}
		name := strings.TrimLeft(text[start:end], "-.")
		c, known := claims[name]
		if !known {
			if slices.ContainsFunc(nameCues, func(cue string) bool { return strings.Contains(lower[start:end], cue) }) {
				c = claimOf(name)
			}
			claims[name] = c
		}
		if c == none {
			continue
		}
		if value, ok := assigned(text, span{end - len(name), end}, c); ok {
			found = append(found, value)
		}
	}
	return found
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}

var (
	stringStart = pattern(`^` + wrapper + `(\\*(?:"""|'''|["'\x60“”‘’]))`)
	// A name that ends a string is followed by that string's own closing quote: "password: " + p.
	afterString = pattern(`^(?:[\s,;)\]}]|[+.%]\s|\+[\w.]+(?:[+),;]|$)|\.\w+\(|$)`)
)

// assigned reads the value that follows a name.
func assigned(text string, name span, c claim) (span, bool) {
	const behind, longestJoint = 40, 200
	before := text[max(0, name.start-behind):name.start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	for _, a := range assignments {
		joint := a.joint().FindString(text[name.end:min(len(text), name.end+longestJoint)])
		if joint == "" || a.lead != nil && !a.lead().MatchString(before) {
			continue
		}
		at := name.end + len(joint)
		rest := restOfLine(text, at)
		var value string
		var admitted bool
		if m := stringStart().FindStringSubmatch(rest); m != nil {
			at, value = at+len(m[0]), stringBody(rest[len(m[0]):], m[1])
			admitted = !afterString().MatchString(value) && min(c, a.quoted).admits(value)
		} else {
			value, admitted = bareValue(before, joint, rest, min(c, a.bare))
		}
		if admitted && !sameWords(text[name.start:name.end], value) {
			return span{at, at + len(value)}, true
		}
	}
	return span{}, false
}

func restOfLine(text string, at int) string {
	const longestValue = 4 << 10
	rest := text[at:min(len(text), at+longestValue)]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

// stringBody reads up to the closing quote. The file may be one that has lost it, and
// then the marks at the end of the line stay in sight, for the model to mend.
func stringBody(text, quote string) string {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return text[:i]
		}
		if text[i] == '\\' {
			i++
		}
	}
	if end := strings.Index(text, ", "); end >= 0 {
		text = text[:end]
	}
	return strings.TrimRight(text, " \t,;)]}\"'`“”‘’")
}

var (
	// What ends a bare value: a space, a quote, a tag, an escaped newline, or the next pair of a connection string.
	bareEnd = pattern(`\s|\\*["'\x60]|</|\]\]>|\\[nr]|;[\w ]+=|,\w+[=:]`)
	// A call, an index, a member, or what no password starts with.
	expression = pattern(`^[-+!&*@:]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_#][\w$]*)*(?:[(\[<]|!\()|^[!&*@]?[A-Za-z_$]+\d{0,2}(?:(?:[?!]?\.|->|::)[A-Za-z_#][\w$]*)+!?$` +
		`|^[(\[{<>|=/\\?]|^[-+!&*@:]+[A-Za-z_]*$|^-?(?:\d{1,3}|[\d.]+\.\d+|0x[\da-fA-F]{1,8})$`)
	identifier = pattern(`^[A-Za-z_$][A-Za-z_$]*(?:\d{1,2}|(?:8|16|32|64|256)[A-Z][A-Za-z]+)?$`)
	// What follows a variable in code, and no value in a config.
	codeGoesOn = pattern(`^(?:[,)\]]|;\s*$|\s*\}|\s+(?:[-+*/|&?=<>{:]|(?:as|if|or|and|in)\s))`)
	prose      = pattern(`^[A-Za-z]+ [a-z]+\b(?:[^=:]|$)`)
	// Several words, to the end of a config's line.
	phrase = pattern(`^([a-z\d]+(?: [a-z\d]+){2,})\s*(?:#.*)?$`)
)

// bareValue reads a value with no quotes, as YAML, .env, a URL or a connection string has
// them. The same words in code would be a variable or a type.
func bareValue(before, joint, rest string, c claim) (value string, isSecret bool) {
	if c == none {
		return "", false
	}
	if m := phrase().FindStringSubmatch(rest); m != nil && c == firm && strings.Trim(before, " \t+-") == "" && !namesSecret(m[1]) {
		return m[1], true
	}
	value = rest
	if end := bareEnd().FindStringIndex(rest); end != nil {
		value = rest[:end[0]]
	}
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
	if joint != "=" && prose().MatchString(rest) {
		return "", false
	}
	// A connection string packs its pairs tight, and may end in a semicolon.
	packed := joint == "=" && strings.HasSuffix(before, ";")
	return value, packed || !codeGoesOn().MatchString(rest[len(value):]) && (!namesSecret(value) || looksRandom(value))
}

// namesSecret reports whether a value has a word that the variable holding a secret would.
func namesSecret(value string) bool {
	return slices.ContainsFunc(wordsOf(value), func(word string) bool { return slices.Contains(variableWords, word) })
}

var variableWords = strings.Fields("password passwd passphrase pass pwd pw secret token key hash hashed credential credentials")
