package syntax

import (
	"bytes"
	"path"
	"strings"
)

// IsBundle recognises a build's output, which nobody should edit by hand.
func IsBundle(name string, src []byte) bool {
	if !languageOf(name).isScript() {
		return false
	}
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	for _, suffix := range []string{".min", "-min", ".bundle", ".chunk"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	body := bytes.TrimSpace(src)
	lastLine := body[bytes.LastIndexByte(body, '\n')+1:]
	return bytes.HasPrefix(lastLine, []byte("//# sourceMappingURL=")) ||
		bytes.HasPrefix(lastLine, []byte("/******/")) || bytes.HasPrefix(body, []byte("/******/ ")) || // webpack's margin
		isMinified(src) && checkNesting(languageOf(name), src) == nil
}

// isMinified wants long lines of dense code. One long string is not that.
func isMinified(src []byte) bool {
	count := func(text string) int { return bytes.Count(src, []byte(text)) }
	return len(src) > 500*(count("\n")+1) && count(";")+count("}") > len(src)/200 && count(" ") < len(src)/10
}
