package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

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
		return r.Path != "" || r.ID == "generic-api-key" // findAssigned does that one's work
	})
	for i := range rules {
		rules[i].pattern = pattern(rules[i].Regex)
	}
	return rules
})

// findTokens tries the rules around each run of characters that could be a token.
func findTokens(text, lower string) (found []span) {
	const shortestRun, longestRun, wordless, behind, ahead = 16, 4 << 10, 32, 100, 2
	var end int
	for start := 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && (isNameByte(text[end]) || strings.IndexByte("+/=~:", text[end]) >= 0); {
			end++
		}
		run := text[start:end]
		if len(run) < shortestRun || len(run) > longestRun || !looksRandom(run) && (len(run) < wordless || !looksGenerated(run)) {
			continue
		}
		if isQuoted(text, start, end) && isBareKey(run) {
			found = append(found, span{start, end})
		}
		from, to := max(0, start-behind), min(len(text), end+ahead)
		from += strings.LastIndexByte(text[from:start], '\n') + 1
		for _, rule := range tokenRules() {
			if slices.ContainsFunc(rule.Keywords, func(keyword string) bool { return strings.Contains(lower[from:to], keyword) }) {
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
var keyAlphabet = pattern(`^(?:[A-Za-z\d+/]{32,128}|[\w.-]{32,128})={0,2}$`)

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
