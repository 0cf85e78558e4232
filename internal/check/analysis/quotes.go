package analysis

import (
	"bytes"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/text/lazy"
)

// quotedValue finds a string in a message, which may have been cut short.
var quotedValue = lazy.Regexp(`^"([^"\n]{6,}?)(?:\.\.\.|…|")|^Literal\['([^'\n]{6,}?)(?:\.\.\.|…|')`)

// reportQuotes reads every file for each string that is new, since a literal type can come from any.
func (m *Monitor) reportQuotes(message string) {
	// Each quote is tried as the opening one, since a short string may come first.
	for at := range len(message) {
		if message[at] != '"' && message[at] != 'L' {
			continue
		}
		match := quotedValue().FindStringSubmatch(message[at:])
		if match == nil {
			continue
		}
		value := match[1] + match[2]
		if _, told := m.quoted.Load(value); told || m.OnQuote == nil || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") {
			continue
		}
		for _, file := range m.index.Files() {
			if !lang.MayBeImported(file) {
				continue
			}
			if content := m.index.read(file); bytes.Contains(content, []byte(value)) {
				m.OnQuote(value, content)
			}
		}
		m.quoted.Store(value, true)
	}
}
