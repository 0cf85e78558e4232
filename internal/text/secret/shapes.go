package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"mechanic/internal/text/cue"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/words"
)

// A shape is a pattern whose first group is a secret. For speed, it runs only on lines that hold a cue.
type shape struct {
	cues    []string
	pattern func() *regexp.Regexp
	claim   claim
}

func shapeOf(c claim, expr string, cues ...string) shape { return shape{cues, lazy.Regexp(expr), c} }

const (
	literal  = `["']([^"']+)["']`
	argument = `["']?([^\s"']+)`
)

var shapes = []shape{
	// Tokens by their prefix alone, since vendors change the length; and those that gitleaks lacks.
	shapeOf(firm, `\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	shapeOf(firm, `\b(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{16,})`, "sk-", "k_live_", "k_test_", "whsec_"),
	shapeOf(firm, `\b(xox[abeprs]-[\w-]{10,}|(?:glpat-|GOCSPX-|dckr_pat_|sb_secret_|ya29\.)[\w-]{20,})`, "xox", "glpat-", "gocspx-", "dckr_", "sb_secret_", "ya29."),
	shapeOf(firm, `\b((?:npm|hf|npg|shpat|gsk|sbp|r8)_[A-Za-z0-9]{12,}|xai-[A-Za-z0-9]{40,})\b`, "npm_", "hf_", "npg_", "shpat_", "gsk_", "sbp_", "r8_", "xai-"),
	shapeOf(firm, `\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|SG\.[\w-]{20,}\.[\w-]{20,})`, "akia", "asia", "aiza", "sg."),
	shapeOf(firm, `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`, "eyj"),
	shapeOf(firm, `(?:hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot)([\w/:-]{12,})`, "hooks.slack.com", "/api/webhooks/", "telegram.org"),

	// Connection strings. A password may hold an "@" or a "/" that nobody has escaped.
	shapeOf(firm, `://[^\s/:'"]*:([^\s/'"\x60]+)@`, "://"),
	shapeOf(firm, `://[^\s/:@'"]*:(\d*[^\s\d/'"\x60@$][^\s'"\x60@]*)@[\w.-]+`, "://"),
	shapeOf(faint, `://([^\s/:@'"]+)(?::|:x-oauth-basic)?@`, "://"),
	shapeOf(firm, `[\w.%-]:([^\s'"\x60]+)@(?:(?:tcp[46]?|unix|cloudsql)?\(|/\w)`, "@(", "@tcp", "@unix", "@cloudsql", "@/"),
	shapeOf(firm, `(?:jdbc:oracle:\w+:|sqlplus +(?:-\w +)?)\w+/([^\s'"@]+)@`, "jdbc:oracle", "sqlplus"),

	// Headers, commands and statements.
	shapeOf(firm, `(?i)\bauthorization\\?["']?\]?\s*[:=,]\s*\\?["'\x60]?(?:bearer|basic|token|apikey) ([\w.+/=~:-]{8,})`, "authorization"),
	shapeOf(possible, `(?i)\b(?:bearer|basic) ([\w.+/=~-]{12,})`, "bearer ", "basic "),
	shapeOf(firm, `\bcurl\b.*\s(?:-u|--user)[ =]?["']?[^\s:"']*:([^\s"']+)`, "curl"),
	shapeOf(firm, `\b(?:mysql|mariadb)\w*\b.*[\s"']-p`+argument, "mysql", "mariadb"),
	shapeOf(firm, `\b(?:sshpass|(?:docker|podman|az|oc) login|mongo(?:sh|dump|restore)?)\s(?:[^|;&]*?\s)??-p ?`+argument, "sshpass", " login", "mongo"),
	shapeOf(firm, `\b(?:redis-cli\s(?:.*\s)?-a|sqlcmd\s(?:.*\s)?-P) `+argument, "redis-cli", "sqlcmd"),
	shapeOf(firm, `\becho (?:-n )?["']?(?:\w+:)?([^\s"']+)["']? *\|.*(?:--password-stdin|chpasswd|sudo -S)`, "-stdin", "chpasswd", "sudo -s"),
	shapeOf(firm, `\b(?:requirepass|masterauth) +`+argument, "requirepass", "masterauth"),
	shapeOf(firm, `(?i)\bidentified (?:with \w+ )?by `+literal, "identified "),

	// Well-known calls that take a password by position.
	shapeOf(firm, `(?i)(?:login|auth|authenticate|credentials?|UserPassword|signIn\w*)(?:\s*=\s*)?\((?:[^(),]+,\s*){1,2}`+literal+`\s*[,)]`, "login", "auth", "credential", "userpassword", "signin"),
	shapeOf(firm, `(?:getConnection|new Sequelize|new PDO|mysqli(?:_connect)?)\((?:[^(),]+,\s*){2}`+literal, "getconnection", "sequelize", "pdo", "mysqli"),
	shapeOf(firm, `(?:bcrypt\.\w+|argon2\.hash|cookieParser|Fernet|GenerateFromPassword)\((?:b|\[\]byte\()?`+literal, "bcrypt.", "argon2.", "cookieparser", "fernet"),
	shapeOf(firm, `(?:btoa|Buffer\.from|b64encode)\(b?["'][\w.@-]+:([^\s"']+)["']`, "btoa(", "buffer.from(", "b64encode("),
	shapeOf(firm, `(?:jwt\.(?:sign|verify|encode|decode)|createHmac)\((?:\{[^{}]*\}|[^(),{]+),\s*`+literal, "jwt.", "createhmac"),
}

// findShapes returns the places in text that look like credentials.
func findShapes(text string) []span {
	return slices.Concat(findAssigned(text), findTokens(text), findPrivateKeys(text), findByCues(text))
}

// shapeCues returns the cues of all the shapes, and for each cue the place of its shape.
var shapeCues = sync.OnceValues(func() (*cue.Set, []int) {
	var cues []string
	var owners []int
	for i, s := range shapes {
		cues, owners = append(cues, s.cues...), append(owners, slices.Repeat([]int{i}, len(s.cues))...)
	}
	return cue.NewSet(cues...), owners
})

func findByCues(text string) (found []span) {
	cues, owners := shapeCues()
	tried := make([]int, len(shapes)) // the end of the last line that each was run on
	for n, at := range cues.All(text) {
		if at < tried[owners[n]] {
			continue
		}
		s, start := shapes[owners[n]], strings.LastIndexByte(text[:at], '\n')+1
		line, _, _ := strings.Cut(text[start:], "\n")
		for _, m := range s.pattern().FindAllStringSubmatchIndex(line, -1) {
			if s.claim.admits(line[m[2]:m[3]]) {
				found = append(found, span{start + m[2], start + m[3]})
			}
		}
		tried[owners[n]] = start + len(line)
	}
	return found
}

var keyMaterial = lazy.Regexp(`[A-Za-z0-9+/=]{16,}`)

// findPrivateKeys returns the lines of private keys.
func findPrivateKeys(text string) (found []span) {
	inKey, at := false, 0
	for line := range strings.Lines(text) {
		opens := strings.Contains(line, "-----BEGIN") && strings.Contains(line, "PRIVATE KEY")
		if inKey || opens || isKeyLine(line) {
			material := keyMaterial().FindAllStringIndex(line, -1)
			for _, m := range material {
				found = append(found, span{at + m[0], at + m[1]})
			}
			// An encrypted or a PGP key has headers and an empty line before its material.
			goesOn := opens || material != nil || strings.Contains(line, ": ") || strings.Trim(line, " \t\r\n+-") == ""
			inKey = (inKey || opens) && goesOn && !strings.Contains(line, "-----END")
		}
		at += len(line)
	}
	return found
}

// isKeyLine spots the middle of a PEM or an OpenSSH key in a diff or an excerpt, where its first line is out of sight.
func isKeyLine(line string) bool {
	line = strings.TrimSpace(line)
	return slices.ContainsFunc([]int{64, 70}, func(width int) bool {
		return len(line) >= width && len(line) <= width+1 && !strings.Contains(line[1:], " ") && len(keyMaterial().FindString(line)) >= width
	})
}

// A tokenRule is one of gitleaks' descriptions of a vendor's token.
type tokenRule struct {
	ID, Regex, Path string
	Keywords        []string
	Entropy         float64
	SecretGroup     int

	pattern func() *regexp.Regexp
}

// tokenRules reads gitleaks' rules without its detector, which would compile all of them at
// once, and would pass over a line marked "gitleaks:allow". Few texts need more than two.
var tokenRules = sync.OnceValue(func() []tokenRule {
	var config struct{ Rules []tokenRule }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic(err)
	}
	rules := slices.DeleteFunc(config.Rules, func(r tokenRule) bool {
		return r.Path != "" || r.ID == "generic-api-key" // findAssigned covers generic keys
	})
	for i := range rules {
		rules[i].pattern = lazy.Regexp(rules[i].Regex)
	}
	return rules
})

// findTokens tries the rules around each run of characters that could be a token.
func findTokens(text string) (found []span) {
	const shortestRun, longestRun, shortestWithoutDigits, behind, ahead = 16, 4 << 10, 32, 100, 2
	var end int
	for start := 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && (isNameByte(text[end]) || strings.IndexByte("+/=~:", text[end]) >= 0); {
			end++
		}
		run := text[start:end]
		if len(run) < shortestRun || len(run) > longestRun || !looksRandom(run) && (len(run) < shortestWithoutDigits || !looksGenerated(run)) {
			continue
		}
		if isQuoted(text, start, end) && isBareKey(run) {
			found = append(found, span{start, end})
		}
		from, to := max(0, start-behind), min(len(text), end+ahead)
		from += strings.LastIndexByte(text[from:start], '\n') + 1
		around := words.LowerASCII(text[from:to])
		for _, rule := range tokenRules() {
			if words.ContainsAny(around, rule.Keywords...) {
				found = append(found, rule.find(text, from, to)...)
			}
		}
	}
	return found
}

func isQuoted(text string, start, end int) bool {
	return start > 0 && end < len(text) && text[start-1] == text[end] && strings.IndexByte("\"'`", text[end]) >= 0
}

// Base64, or its form for URLs. A path mixes the two.
var keyAlphabet = lazy.Regexp(`^(?:[A-Za-z\d+/]{32,128}|[\w.-]{32,128})={0,2}$`)

// isBareKey reports whether a string is a key by its looks alone. Hex is not: it is as often a hash or an id.
func isBareKey(value string) bool {
	const leastEntropy = 4.3
	isAlphabet := strings.Contains(strings.ToLower(value), "abcde")
	return keyAlphabet().MatchString(value) && !isAlphabet && looksRandom(value) && looksGenerated(value) && entropy(value) >= leastEntropy
}

func (r tokenRule) find(text string, from, to int) (found []span) {
	for _, m := range r.pattern().FindAllStringSubmatchIndex(text[from:to], -1) {
		group := max(r.SecretGroup, min(1, len(m)/2-1))
		// A group that holds only a part of the token is no use: the rest would show.
		if r.SecretGroup == 0 && m[2*group+1]-m[2*group] < shortest+2 {
			group = 0
		}
		s := span{from + m[2*group], from + m[2*group+1]}
		if value := text[s.start:s.end]; entropy(value) >= r.Entropy && !strings.ContainsAny(value, " \r\n") {
			found = append(found, s)
		}
	}
	return found
}
