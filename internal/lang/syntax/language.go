package syntax

import (
	"bytes"
	"path/filepath"
	"strings"

	"mechanic/internal/lang/lex"
)

type language uint8

const (
	unknown   language = iota // not source code, as far as the name tells
	unparsed                  // source code for which there is no parser here
	byShebang                 // no extension: the first line may say
	javaScript
	typeScript
	tsx
	jsonData
	yamlData
	golang
	shellScript
	python
)

func languageOf(path string) language {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".js", ".jsx", ".mjs", ".cjs":
		return javaScript
	case ".ts", ".mts", ".cts":
		return typeScript
	case ".tsx":
		return tsx
	case ".json", ".jsonc":
		return jsonData
	case ".yaml", ".yml":
		return yamlData
	case ".go":
		return golang
	case ".sh", ".bash":
		return shellScript
	case ".py", ".pyi":
		return python
	case "":
		return byShebang
	case ".vue", ".svelte", ".astro", ".mdx", ".html", ".htm", ".css", ".scss", ".sass", ".less", ".coffee",
		".liquid", ".ejs", ".erb", ".hbs", ".pug", ".njk", ".j2", ".jinja", ".twig", ".tmpl",
		".toml", ".xml", ".json5", ".sql", ".graphql", ".gql", ".proto", ".prisma", ".tf", ".hcl", ".nix",
		".rb", ".php", ".pl", ".lua", ".r", ".zsh", ".fish", ".ksh", ".ps1", ".ex", ".exs", ".erl", ".clj", ".hs", ".ml",
		".c", ".h", ".cc", ".cpp", ".hpp", ".m", ".mm", ".rs", ".zig", ".swift", ".java", ".kt", ".kts", ".scala", ".cs", ".dart":
		return unparsed
	}
	return unknown
}

// languageIn is languageOf for a file whose content is at hand.
func languageIn(path string, src []byte) language {
	if lang := languageOf(path); lang != byShebang {
		return lang
	}
	command, ok := bytes.CutPrefix(src, []byte("#!"))
	if !ok {
		return unknown
	}
	command, _, _ = bytes.Cut(command, []byte("\n"))
	words := strings.Fields(string(command))
	for i, word := range words {
		switch program := filepath.Base(word); {
		case program == "env", program == "-S":
		case program == "sh", program == "bash", program == "dash":
			return shellScript
		case strings.HasPrefix(program, "python3"):
			return python
		case program == "node" && i == len(words)-1: // A flag may load another language.
			return javaScript
		default:
			return unparsed
		}
	}
	return unparsed
}

func (l language) isScript() bool { return l == javaScript || l == typeScript || l == tsx }

// allowsCR reports whether a carriage return alone ends a line.
func (l language) allowsCR() bool { return l != golang && l != shellScript }

// Knows reports whether path's extension is that of a language that mechanic parses.
func Knows(path string) bool { return languageOf(path) > byShebang }

// Dialect says how to split the file at path into tokens, if lex can.
func Dialect(path string) (d lex.Dialect, ok bool) { return languageOf(path).dialect() }

func (l language) dialect() (d lex.Dialect, ok bool) {
	switch l {
	case javaScript, tsx:
		return lex.JSX, true
	case typeScript:
		return lex.TS, true
	case jsonData:
		return lex.JSON, true
	case golang:
		return lex.Go, true
	}
	return 0, false
}
