package syntax

import "bytes"

// cause names what a parser's message leaves out: something that cannot be seen, or that another dialect allows.
func cause(lang language, src []byte, p Problem) string {
	at := p.Offset(src)
	line, _, _ := bytes.Cut(src[bytes.LastIndexByte(src[:at], '\n')+1:], []byte("\n"))
	before, rest := bytes.TrimSpace(src[:at]), src[at:]
	switch {
	case bytes.Contains(line, []byte("\u00a0")):
		return " (the line has a no-break space)"
	case lang == yamlData && bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
		return " (YAML may not be indented with a tab)"
	case lang != jsonData:
	case bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*")):
		return " (JSON has no comments)"
	case bytes.HasSuffix(before, []byte(",")) && bytes.IndexAny(rest, "]}") == 0:
		return " (a trailing comma)"
	}
	return ""
}
