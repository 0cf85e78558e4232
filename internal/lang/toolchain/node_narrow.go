package toolchain

import (
	"cmp"
	"slices"
	"strings"

	"mechanic/internal/shell"
)

// valued are the runners' flags whose value is the next word, and the rest those that
// cannot take one. Any other flag might, and then a path could not be told from its value.
const (
	valued       = "--config -c --import --require -r --loader --experimental-loader --project --root --dir --rootDir --environment --env --env-file --pool --timeout --testTimeout --maxWorkers --reporter --test-reporter"
	harmless     = "--test --run --globals --ci --runInBand -i --forceExit --detectOpenHandles --verbose --silent --exit --no-warnings --enable-source-maps"
	experimental = "--experimental-*-* --experimental-sqlite"
	dropped      = "--coverage --experimental-test-coverage --passWithNoTests --recursive"
)

// narrowNode rewrites a plain call of a known runner so that it runs only paths.
func narrowNode(c Command, paths []string) (Command, bool) {
	steps := stepsOf(cmp.Or(c.Script, c.Line))
	if len(steps) != 1 {
		return c, false
	}
	words := steps[0]
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{"vitest", "jest", "mocha", "ava"}, word) || (word == "node" || word == "tsx") && slices.Contains(words, "--test")
	})
	if at < 0 {
		return c, false
	}
	kept := slices.Clone(words[:at+1])
	kept = append(kept, map[string][]string{"vitest": {"run"}, "jest": {"--runTestsByPath"}}[words[at]]...)
	for _, argument := range argumentsIn(words[at+1:], harmless+" "+dropped+" "+experimental) {
		switch word := argument[0]; {
		case among(dropped, word), word[0] != '-':
		case among(valued+" "+harmless+" "+experimental, word), strings.Contains(word, "="):
			kept = append(kept, argument...)
		default:
			return c, false
		}
	}
	return Command{Dir: c.Dir, Line: strings.Join(append(kept, shell.Words(paths)...), " ")}, true
}
