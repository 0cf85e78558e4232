package parse

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/text/pathname"
)

// esbuild has no call that only parses. But an error in the tsconfig lets it parse in
// full and then skip linking and printing, which is three quarters of its time. The
// unknown target is that error. TestEsbuildStopsAfterParsing checks that this still works.
const (
	parseOnlyConfig = `{"compilerOptions":{"experimentalDecorators":true,"target":"none"}}`
	configMessageID = "tsconfig.json"
)

// TSConfig is for compiling any script with esbuild. It allows the decorators that Nest and Angular use.
const TSConfig = `{"compilerOptions":{"experimentalDecorators":true}}`

func parseOnly(code []byte, loader api.Loader) api.TransformResult {
	return api.Transform(string(code), api.TransformOptions{
		Loader:      loader,
		JSX:         api.JSXPreserve,
		TsconfigRaw: parseOnlyConfig,
		LogOverride: map[string]api.LogLevel{configMessageID: api.LogLevelError},
	})
}

// Script parses JavaScript or TypeScript with esbuild.
func Script(_ context.Context, f File) (*Problem, error) {
	problem := firstError(f, f.Src)
	if problem == nil {
		return nil, nil
	}
	switch line, _ := LineOf(f.Src, *problem); {
	case f.Loader == api.LoaderTS && strings.Contains(filepath.Base(f.Path), ".d."):
		// All of "a.d.ts" or "a.d.css.ts" is ambient, as in a declared module: "const n: number".
		return parseInside("declare module 'm' {\n", f), nil
	case bytes.Contains(line, []byte("await")) && parseInside("function f() {\n", f) == nil:
		return nil, nil // In CommonJS, "await" may name a variable.
	}
	return problem, nil
}

func parseInside(opening string, f File) *Problem {
	wrapped := slices.Concat([]byte(opening), f.Src, []byte("\n}"))
	problem := firstError(f, wrapped)
	if problem == nil {
		return nil
	}
	return ProblemAt(f.Src, problem.Offset(wrapped)-len(opening), problem.Message)
}

// firstError parses src with the settings of f.
func firstError(f File, src []byte) *Problem {
	for _, m := range parseOnly(src, f.Loader).Errors {
		// What one flavour of decorators forbids, the other allows.
		if m.ID == configMessageID || f.allows(m.Text) || strings.Contains(m.Text, "experimental decorators") || strings.HasPrefix(m.Text, "Parameter decorators") {
			continue
		}
		if m.Location == nil {
			return &Problem{1, 1, m.Text}
		}
		return ProblemAt(src, scriptLineStart(src, m.Location.Line)+m.Location.Column, m.Text)
	}
	return nil
}

// scriptLineStart counts lines as JavaScript does, and so esbuild: a stray CR ends one,
// and so does a line separator pasted into a string.
func scriptLineStart(src []byte, line int) (at int) {
	for ; line > 1 && at < len(src); line-- {
		end := bytes.IndexAny(src[at:], "\n\r\u2028\u2029")
		if end < 0 {
			return len(src)
		}
		_, size := utf8.DecodeRune(src[at+end:])
		if bytes.HasPrefix(src[at+end:], []byte("\r\n")) {
			size++
		}
		at += end + size
	}
	return at
}

// IsBundle recognises a build's output, which nobody should edit by hand.
func IsBundle(f File) bool {
	stem := pathname.Stem(f.Path)
	for _, suffix := range []string{".min", "-min", ".bundle", ".chunk"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	body := bytes.TrimSpace(f.Src)
	lastLine := body[bytes.LastIndexByte(body, '\n')+1:]
	return bytes.HasPrefix(lastLine, []byte("//# sourceMappingURL=")) ||
		bytes.HasPrefix(lastLine, []byte("/******/")) || bytes.HasPrefix(body, []byte("/******/ ")) || // webpack's margin
		isMinified(f.Src) && CheckNesting(f.Src, f.Dialect) == nil
}

// isMinified looks for long lines of dense code. One long string is not that.
func isMinified(src []byte) bool {
	count := func(text string) int { return bytes.Count(src, []byte(text)) }
	return len(src) > 500*(count("\n")+1) && count(";")+count("}") > len(src)/200 && count(" ") < len(src)/10
}

// NormalTS adds the tokens to NormalJS, because compiling erases the types.
func NormalTS(f File) string { return NormalJS(f) + tokenText(f.Src, f.Dialect) }

// NormalJS is a script as esbuild prints it.
func NormalJS(f File) string {
	result := api.Transform(string(f.Src), api.TransformOptions{
		Loader: f.Loader, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, IgnoreAnnotations: true,
		TsconfigRaw: TSConfig,
	})
	if len(result.Errors) > 0 {
		return string(f.Src) // Equal to no other version, which is the safe side.
	}
	return string(result.Code)
}
