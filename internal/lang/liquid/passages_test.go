package liquid

import (
	"fmt"
	"strings"
	"testing"
)

func TestPassages(t *testing.T) {
	const block = "{% if a %}\n  <p>\n    {{ a }}\n  </p>\n{% endif %}\n" // 48 bytes
	for _, c := range []struct{ name, src, want string }{
		{"a small file is one", block, "1-5"},
		{"cuts fall between blocks", strings.Repeat(block, 5), "1-10 11-20 21-25"},
		{"a long block is cut between those in it", "{% for a in b %}\n" + strings.Repeat(block, 3) + "{% endfor %}", "1-11 12-17"},
		{"the schema is left out", block + "{% schema %}\n{}\n{% endschema %}\n{{ b }}", "1-5 9-9"},
		{"so is a line that is too long", "{{ a }}\n{{ b }}" + strings.Repeat("x", 200) + "\n{{ c }}\n", "1-1 3-3"},
		{"and plain markup", "{% comment %}An icon{% endcomment %}\n<svg></svg>\n", ""},
		{"and a file that does not parse", "{{ a }", ""},
	} {
		var got []string
		for _, p := range Passages("sections/a.liquid", []byte(c.src), 120) {
			got = append(got, fmt.Sprintf("%d-%d", p.Line, p.LastLine))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}
