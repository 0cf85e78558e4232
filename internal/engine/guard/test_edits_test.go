package guard

import (
	"strings"
	"testing"

	"mechanic/internal/text/diff"
)

func TestAddingATestIsToldFromChangingOne(t *testing.T) {
	const before = "from cart import total\n\nROWS = [\n    (1, 1)\n]\n\ndef test_total():\n    cart = [1]\n    assert total(cart) == 1\n"
	for name, c := range map[string]struct {
		old, with string
		changes   bool
	}{
		"a new test":          {"def test_total", "def test_none():\n    def none():\n        return []\n    assert total(none()) == 0\n\ndef test_total", false},
		"a new row":           {"(1, 1)\n", "(1, 1),\n    (2, 2),\n", false},
		"a new assertion":     {"== 1\n", "== 1\n    assert total([]) == 0\n", false},
		"a longer import":     {"import total", "import mean, total", false},
		"a comment":           {"cart = [1]", "cart = [1]  # one item", false},
		"another expectation": {"== 1", "== 2", true},
		"a weaker one":        {"== 1", "== 1 or True", true},
		"a lost row":          {"    (1, 1)\n", "", true},
		"an early return":     {"    assert", "    return\n    assert", true},
		"a skip":              {"def test_total", "@pytest.mark.skip\ndef test_total", true},
		"a namesake":          {"== 1\n", "== 1\n\ndef test_total():\n    pass\n", true},
	} {
		f := diff.File{Path: "tests/test_cart.py", Before: []byte(before), After: []byte(strings.Replace(before, c.old, c.with, 1))}
		if got := TestEdits([]diff.File{f}); (got != nil) != c.changes {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
