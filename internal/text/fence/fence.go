// Package fence quotes text in Markdown.
package fence

import "strings"

// Code puts text in a Markdown code block that the text cannot close.
func Code(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}
