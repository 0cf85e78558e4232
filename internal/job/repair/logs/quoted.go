package logs

import (
	"encoding/json"
	"strconv"
	"strings"

	"mechanic/internal/text/lazy"
	"mechanic/internal/text/words"
)

var quotedString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

// quotedTrace finds a trace that a logger has escaped into one string, whatever it calls the field: in JSON,
// in logfmt, or after a message. It returns the text before the string, and the trace.
func quotedTrace(text string) (before, trace string, ok bool) {
	holdsTrace := func(s string) bool {
		return strings.Contains(s, `\n`) && words.ContainsAny(s, `\n    at `, pythonHeading+`\n`, ` [running]:\n`)
	}
	if !holdsTrace(text) {
		return "", "", false
	}
	for _, at := range quotedString().FindAllStringIndex(text, -1) {
		if quoted := text[at[0]:at[1]]; holdsTrace(quoted) {
			trace, err := strconv.Unquote(quoted)
			if err != nil {
				err = json.Unmarshal([]byte(quoted), &trace)
			}
			return text[:at[0]], trace, err == nil
		}
	}
	return "", "", false
}

var inspectedLine = lazy.Regexp(`^(\s+)(?:(?:\w+: )?['"` + "`" + `](.*)\\n['"` + "`" + `] \+|'(\s+at .*)',?)$`)

// unquoteInspected reads one line of a stack that Node's util.inspect has printed as a sum of strings.
func unquoteInspected(text string) string {
	if strings.HasSuffix(text, " +") || strings.Contains(text, "'    at ") {
		return inspectedLine().ReplaceAllString(text, "$1$2$3")
	}
	return text
}
