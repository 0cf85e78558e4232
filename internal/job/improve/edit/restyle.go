package edit

import (
	"bytes"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang"
	"mechanic/internal/lang/parse"
	"mechanic/internal/text/diff"
)

// OnlyRestyles reports whether an edit vanishes under a minifier, as one
// does that drops braces, turns an if around, or names a value that is used once.
func OnlyRestyles(files []diff.File) bool {
	return !slices.ContainsFunc(files, func(f diff.File) bool {
		before := minified(f.Path, f.Before)
		return len(before) == 0 || !bytes.Equal(before, minified(f.Path, f.After))
	})
}

// minified is empty for what is no script, or does not compile.
func minified(path string, src []byte) []byte {
	if !lang.Of(path).IsScript() {
		return nil
	}
	return api.Transform(string(src), api.TransformOptions{
		Loader: lang.Of(path).Loader, JSX: api.JSXPreserve, TsconfigRaw: parse.TSConfig, MinifySyntax: true, MinifyWhitespace: true,
	}).Code
}
