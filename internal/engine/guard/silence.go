package guard

import (
	"fmt"
	"regexp"
	"sync"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// directives are the comments that switch a check off.
var directives = lazy.Regexp(`(?i)@ts-(?:ignore|nocheck|expect-error)|\b(?:eslint|oxlint|theme-check)-disable|/\*\s*(?:eslint|globals?)\s|` +
	`\b(?:biome|rome|deno-lint)-ignore|tslint:disable|\$FlowFixMe|\{(?:any|\*)\}|` +
	`#\s*(?:type|pyright|pyrefly|pyre|ty|mypy|pylint|ruff|flake8)\s*[:-]\s*(?:ignore|disable|noqa|fixme|basic|report)|#\s*noqa\b|` +
	`//\s*nolint\b|//lint:(?:file-)?ignore|//go:build\s.*\bignore\b|\+build ignore|#nosec\b`)

// escapes match the code that gets a value past a check. They read tokens with one space
// between them and a line break before each line, in which every string is "".
var escapes = sync.OnceValue(func() map[lex.Dialect]*regexp.Regexp {
	script := regexp.MustCompile(`(?:\bas|[:<|&,=]|=>|\bextends) (any) (?:[^(.:]|$)|\b(as unknown as|as never|as Function)\b|(> < unknown >)|` +
		`\n (?:export )?(declare) (?:const|let|var|function|class|module|global|namespace|enum)\b|\n (void) \w+ [;\n]`)
	return map[lex.Dialect]*regexp.Regexp{
		lex.TS:     script,
		lex.JSX:    script,
		lex.Go:     regexp.MustCompile(`[\n;{] (?:var )?(_ =|_ , _ =) [\w .,]+?[\n;}]|\n (?:import )?(_ "")|[^.] (any|interface \{ \}) `),
		lex.Python: regexp.MustCompile(`(?:[:>\[,|]|\bcast \() (?:\w+ \. )?(Any) |@ (?:\w+ \. )?(no_type_check)\b|\n (_ =) \w+ \n`),
	}
})

// Silences says how a change switches a check off, if it does. What it only moves does not count.
func Silences(files []diff.File) error {
	added := map[string]int{}
	for _, f := range files {
		for _, s := range silencers(f.Path, f.Before) {
			added[s]--
		}
	}
	for _, f := range files {
		for _, s := range silencers(f.Path, f.After) {
			added[s]++
			if added[s] > 0 {
				return fmt.Errorf("it adds %q, which silences a check", s)
			}
		}
	}
	return nil
}

func silencers(path string, src []byte) []string {
	found := directives().FindAllString(string(src), -1)
	dialect := lang.Of(path).Dialect
	if escape := escapes()[dialect]; escape != nil {
		for _, match := range escape.FindAllStringSubmatch(spaced(src, dialect), -1) {
			for _, group := range match[1:] {
				if group != "" {
					found = append(found, group)
				}
			}
		}
	}
	return found
}

func spaced(src []byte, dialect lex.Dialect) string {
	var text []byte
	for _, t := range lex.Code(src, dialect) {
		if t.First {
			text = append(text, "\n "...)
		}
		if t.Kind == lex.String || t.Kind == lex.Text || t.Kind == lex.Regexp {
			text = append(text, `"" `...)
		} else {
			text = append(append(text, src[t.Start:t.End]...), ' ')
		}
	}
	return string(text) + "\n"
}
