package toolchain

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// valued are the runners' flags whose value is the next word, and harmless the others that
// cannot take one. Any other flag might, and then a path could not be told from its value.
const (
	valued   = "--config -c --import --require -r --loader --experimental-loader --project --root --dir --rootDir --environment --env --env-file --pool --timeout --testTimeout --maxWorkers --reporter --test-reporter"
	harmless = "--test --run --globals --ci --runInBand -i --forceExit --detectOpenHandles --verbose --silent --exit --no-warnings --enable-source-maps"
	dropped  = "--coverage --experimental-test-coverage --passWithNoTests --recursive"
)

// narrowNode rewrites a plain call of a known runner so that it runs only paths.
func narrowNode(c Command, paths []string) (Command, bool) {
	line := c.Line
	if c.Script != "" {
		line = c.Script
	}
	words := strings.Fields(line)
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{"vitest", "jest", "mocha", "ava"}, word) || (word == "node" || word == "tsx") && slices.Contains(words, "--test")
	})
	if at < 0 || strings.ContainsAny(line, "&|;<>`(") {
		return c, false
	}
	kept := slices.Clone(words[:at+1])
	kept = append(kept, map[string][]string{"vitest": {"run"}, "jest": {"--runTestsByPath"}}[words[at]]...)
	for i := at + 1; i < len(words); i++ {
		switch word := words[i]; {
		case among(dropped, word), word[0] != '-':
		case strings.ContainsAny(word, `'"`):
			return c, false
		case among(valued, word) && i+1 < len(words):
			kept, i = append(kept, word, words[i+1]), i+1
		case among(harmless, word), strings.Contains(word, "="), strings.HasPrefix(word, "--experimental-"):
			kept = append(kept, word)
		default:
			return c, false
		}
	}
	for _, name := range paths {
		quoted, err := syntax.Quote(name, syntax.LangPOSIX)
		if err != nil {
			return c, false
		}
		kept = append(kept, quoted)
	}
	return Command{Dir: c.Dir, Line: strings.Join(kept, " ")}, true
}
