package parse

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/lazy"
)

// JSON parses strict JSON, and allows comments in the files whose tools do.
func JSON(_ context.Context, f File) (*Problem, error) {
	src, plain := f.Src, f.Src
	lenient := filepath.Base(f.Path) != "package.json"
	if json.Valid(src) || lenient && isJSONLines(src) {
		return nil, nil
	}
	if lenient && allowsComments(f.Path, src) {
		plain = blankExtensions(src)
		if len(bytes.TrimSpace(plain)) == 0 {
			return nil, nil
		}
	}
	err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, new(json.RawMessage)))
	switch {
	case !ok:
		return nil, nil
	case err.Error() == "unexpected end of JSON input":
		return ProblemAt(src, len(src), err.Error()), nil
	}
	return ProblemAt(src, int(err.Offset)-1, err.Error()), nil
}

// commentedJSON matches the files whose tools read comments and trailing commas.
var commentedJSON = lazy.Regexp(`(?i)\.jsonc$` +
	`|(^|/)\.(vscode|devcontainer|zed|cursor|vim)/|(^|/)(common/config/rush|snippets|tsconfigs?|typescript-config)/` +
	`|(^|/)config/(default|local|development|dev|test|qa|stag(e|ing)|production|prod|custom-environment-variables)(-[^/]*)?\.json$` + // node-config
	`|(^|/)(locales/[^/]+\.(default|schema)|config/settings_(schema|data)|sections/[^/]+-group)\.json$` + // Shopify
	`|([tj]sconfig|eslintrc|babelrc|swcrc|jshintrc|mocharc|oxlintrc|oxfmtrc|markdownlint|cspell|appsettings|devcontainer|color-theme)[^/]*$` +
	`|(^|/)\.?(contracts\.config|mechanic/config|babel\.config|turbo|nx|project|angular|deno|biome|rush|lerna|heft|api-extractor|typedoc|tsdoc|tslint` +
	`|dprint|renovate|wrangler|firebase|database\.rules|pyrightconfig|launchSettings|global|settings|keybindings|language-configuration` +
	`|knip|nest-cli|ocelot|omnisharp|host|local\.settings|coc-settings|jsdoc|opencode|bun|hintrc|jscsrc|ember-cli|dependency-cruiser)\.json$`)

func allowsComments(path string, src []byte) bool {
	return commentedJSON().MatchString(filepath.ToSlash(path)) ||
		bytes.Contains(src, []byte(`"compilerOptions"`)) ||
		bytes.HasPrefix(src, []byte("/*")) // the banner that a tool such as Shopify's editor writes
}

// blankExtensions turns comments and trailing commas into spaces, so that offsets stay the same.
func blankExtensions(src []byte) []byte {
	plain := slices.Clone(src)
	blank := func(t lex.Token) { copy(plain[t.Start:], bytes.Repeat([]byte(" "), t.End-t.Start)) }
	var last, beforeLast lex.Token
	for t := range lex.All(src, lex.JSON) {
		if t.Kind == lex.Comment && !t.Unclosed {
			blank(t)
			continue
		}
		if t.Kind == lex.Close && last.Is(src, ",") && beforeLast.Kind != lex.Open {
			blank(last)
		}
		beforeLast, last = last, t
	}
	return plain
}

// isJSONLines recognises one record a line, which exports and logs save as .json.
func isJSONLines(src []byte) bool {
	records := 0
	for line := range bytes.Lines(src) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if line[0] != '{' && line[0] != '[' || !json.Valid(line) {
			return false
		}
		records++
	}
	return records > 1
}

// JSONHint says so if the problem is a comment or a trailing comma.
func JSONHint(src []byte, p Problem) string {
	at := p.Offset(src)
	switch before, rest := bytes.TrimSpace(src[:at]), src[at:]; {
	case bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*")):
		return " (JSON has no comments)"
	case bytes.HasSuffix(before, []byte(",")) && bytes.IndexAny(rest, "]}") == 0:
		return " (a trailing comma)"
	}
	return ""
}

// NormalJSON is a JSON file's tokens.
func NormalJSON(f File) string { return tokenText(f.Src, lex.JSON) }
