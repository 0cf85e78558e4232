package secret

import (
	"regexp"
	"strings"
	"sync"
)

// shape is a kind of credential that can be told by sight. The pattern's first
// group is the secret. It runs only on lines that hold a cue, which keeps
// masking a large file close to the cost of reading it.
type shape struct {
	cues    []string // lower case
	pattern *regexp.Regexp
	// guessed marks a pattern that also fits ordinary code.
	guessed bool
}

var shapes = sync.OnceValue(func() []shape {
	of := func(pattern string, cues ...string) shape {
		return shape{cues: cues, pattern: regexp.MustCompile(pattern)}
	}
	assigned := of(`(?i)(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key)\w*\\?["']?\s*[:=]\s*\\?["']?([\w+/=!@#%^*~-]{8,})`,
		"secret", "token", "passw", "key")
	assigned.guessed = true
	bearer := of(`(?i)\b(?:bearer|basic) ([\w.+/=~-]{12,})`, "bearer ", "basic ")
	bearer.guessed = true
	return []shape{
		of(`\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
		of(`\b(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{16,})`, "sk-", "k_live_", "k_test_", "whsec_"),
		of(`\b(xox[abeprs]-[\w-]{10,}|glpat-[\w-]{20,})`, "xox", "glpat-"),
		of(`\b((?:npm|hf|npg|shpat)_[A-Za-z0-9]{12,})\b`, "npm_", "hf_", "npg_", "shpat_"),
		of(`\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|SG\.[\w-]{20,}\.[\w-]{20,})`, "akia", "asia", "aiza", "sg."),
		of(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`, "eyj"),
		of(`hooks\.slack\.com/services/([\w/]{12,})`, "hooks.slack.com"),
		of(`://[^\s/:@'"]*:([^\s/@'"${}]{3,})@`, "://"),
		bearer, assigned,
	}
})

var keyMaterial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/=]{16,}`) })

// findShapes returns the values in text that look like credentials.
func findShapes(text string) []string {
	var found []string
	inKey := false
	for line := range strings.Lines(text) {
		opens := strings.Contains(line, "-----BEGIN") && strings.Contains(line, "PRIVATE KEY")
		if inKey || opens || isKeyLine(line) {
			found = append(found, keyMaterial().FindAllString(line, -1)...)
			inKey = (inKey || opens) && !strings.Contains(line, "-----END") && (opens || keyMaterial().MatchString(line))
		}
		lower := strings.ToLower(line)
		for _, s := range shapes() {
			found = append(found, s.find(line, lower)...)
		}
	}
	return found
}

func (s shape) find(line, lower string) (found []string) {
	for _, cue := range s.cues {
		if !strings.Contains(lower, cue) {
			continue
		}
		for _, match := range s.pattern.FindAllStringSubmatch(line, -1) {
			if value := match[1]; !strings.Contains(value, maskPrefix) && !stock(value) && (!s.guessed || looksRandom(value)) {
				found = append(found, value)
			}
		}
		break
	}
	return found
}

// isKeyLine spots the middle of a PEM key in a diff or an excerpt, where its first line is out of sight.
func isKeyLine(line string) bool {
	const width = 64
	line = strings.TrimSpace(line)
	return len(line) >= width && len(line) <= width+1 && len(keyMaterial().FindString(line)) >= width
}

// looksRandom tells a generated value from a word or an identifier.
func looksRandom(value string) bool {
	return strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, func(c rune) bool { return c > '9' })
}
