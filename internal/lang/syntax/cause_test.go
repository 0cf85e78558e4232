package syntax

import (
	"strings"
	"testing"
)

func TestACauseThatCannotBeSeenIsNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", "[1,\n]", "trailing comma"}, {"a.json", "[1 // one\n]", "no comments"},
		{"a.json", "[1,\u00a02]", "no-break space"}, {"a.yaml", "a:\n\tb: 1\n", "tab"},
	} {
		if p := Parse(c[0], []byte(c[1])); p == nil || !strings.Contains(p.Message, c[2]) {
			t.Errorf("%q: %v", c[1], p)
		}
	}
}
