package syntax

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
)

// esbuild has no call that only parses. But an error in the tsconfig lets it parse in
// full and then skip linking and printing, which is three quarters of its time. The
// unknown target is that error. TestEsbuildStopsAfterParsing holds it to this.
const (
	parseOnlyConfig = `{"compilerOptions":{"experimentalDecorators":true,"target":"none"}}`
	configMessageID = "tsconfig.json"
)

// TSConfig is for compiling any script with esbuild. It allows the decorators that Nest and Angular use.
const TSConfig = `{"compilerOptions":{"experimentalDecorators":true}}`

// Loader is how esbuild should read a script.
func Loader(path string) api.Loader {
	switch languageOf(path) {
	case typeScript:
		return api.LoaderTS
	case tsx:
		return api.LoaderTSX
	}
	return api.LoaderJSX // React projects keep JSX in .js files.
}

func parseOnly(path, code string) api.TransformResult {
	return api.Transform(code, api.TransformOptions{
		Loader:      Loader(path),
		JSX:         api.JSXPreserve,
		TsconfigRaw: parseOnlyConfig,
		LogOverride: map[string]api.LogLevel{configMessageID: api.LogLevelError},
	})
}

func parseScript(path string, src []byte) *Problem {
	problem := firstError(src, parseOnly(path, string(src)).Errors)
	switch {
	case problem == nil:
		return nil
	case isDeclarationFile(path):
		// Everything in it is ambient, as in a declared module: "const n: number".
		return parseInside("declare module 'm' {\n", path, src)
	case mentionsAwait(src, *problem) && parseInside("function f() {\n", path, src) == nil:
		return nil // In CommonJS, "await" may name a variable.
	}
	return problem
}

func mentionsAwait(src []byte, p Problem) bool {
	line, _ := lineOf(src, p)
	return bytes.Contains(line, []byte("await"))
}

func parseInside(opening, path string, src []byte) *Problem {
	wrapped := slices.Concat([]byte(opening), src, []byte("\n}"))
	problem := firstError(wrapped, parseOnly(path, string(wrapped)).Errors)
	if problem == nil {
		return nil
	}
	return problemAt(src, problem.Offset(wrapped)-len(opening), problem.Message)
}

// isDeclarationFile matches "a.d.ts", and "a.d.css.ts" too.
func isDeclarationFile(path string) bool {
	return languageOf(path) == typeScript && strings.Contains(filepath.Base(path), ".d.")
}

func firstError(src []byte, messages []api.Message) *Problem {
	for _, m := range messages {
		if m.ID == configMessageID || dependsOnSettings(m.Text) {
			continue
		}
		if m.Location == nil {
			return &Problem{1, 1, m.Text}
		}
		return problemAt(src, scriptLineStart(src, m.Location.Line)+m.Location.Column, m.Text)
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

// dependsOnSettings matches what one flavour of decorators forbids and another allows.
func dependsOnSettings(message string) bool {
	return strings.Contains(message, "experimental decorators") || strings.HasPrefix(message, "Parameter decorators")
}
