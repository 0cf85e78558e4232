package source

import (
	"bytes"
	"fmt"
	"slices"
)

// A bundle is how several files are stored as one baseline: bundleMark, and then for each
// file a line with whether it is consumed, its name and its size, and then its content.
const (
	bundleMark   = "\x00contract bundle\n"
	bundleHeader = "%t %q %d\n"
)

func (v *Version) pack() []byte {
	out := []byte(bundleMark)
	for i, name := range slices.Concat(v.Consumed, v.Referred) {
		if content := v.contents[name]; content != nil {
			out = fmt.Appendf(out, bundleHeader, i < len(v.Consumed), name, len(content))
			out = append(out, content...)
		}
	}
	return out
}

func unpack(bundle []byte) (consumed []string, contents map[string][]byte, isBundle bool) {
	rest, isBundle := bytes.CutPrefix(bundle, []byte(bundleMark))
	contents = map[string][]byte{}
	for isBundle && len(rest) > 0 {
		var isConsumed bool
		var name string
		var size int
		header, body, _ := bytes.Cut(rest, []byte("\n"))
		if _, err := fmt.Sscanf(string(header), bundleHeader, &isConsumed, &name, &size); err != nil || size < 0 || size > len(body) {
			return nil, nil, false
		}
		contents[name], rest = body[:size:size], body[size:]
		if isConsumed {
			consumed = append(consumed, name)
		}
	}
	return consumed, contents, isBundle
}
