package repair

import (
	"strings"
	"testing"

	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

func TestChangedSignatureGivesAnExactOrder(t *testing.T) {
	const (
		pad    = "func pad(s *Span) {\n}\n"
		padded = "func pad(s *Span, width int) {\n}\n"
		find   = "func (t *tree) find(key int) *node {\n}\n"
	)
	cases := []struct{ name, ext, before, after, use, order string }{
		{"a parameter is gone", "ts", "export function copy(a: Map<K, V>, deep = false) {}\n", "export function copy(a: Map<K, V>) {}\n",
			"{\n  x = wrap(copy(at(a, 1), true))\n}\n", "Replace `copy(at(a, 1), true)` with `copy(at(a, 1))`"},
		{"a method's parameters swap", "py", "class A:\n    def put(self, key, value):\n        pass\n", "class A:\n    def put(self, value, key):\n        pass\n",
			"def f():\n    a.put(k, v)\n", "Replace `put(k, v)` with `put(v, k)`"},
		{"a new parameter has a value at hand", "go", pad, padded, "func f() {\n\tpad(&s)\n\tuse(box.width)\n}\n", "Replace `pad(&s)` with `pad(&s, box.width)`"},
		{"a new parameter has none", "go", pad, padded, "func f() {\n\tpad(&s)\n}\n", ""},
		{"a new parameter has two", "go", pad, padded, "func f() {\n\tpad(&s)\n\tuse(a.width, b.width)\n}\n", ""},
		{"a string is not quoted", "go", padded, pad, "func f() {\n\tpad(\"word\", 2)\n}\n", ""},
		{"a result is added", "go", find, "func (t *tree) find(key int) (*node, int) {\n}\n", "func f() {\n\tif n := t.find(1); n != nil {\n\t}\n}\n", "Replace `n := t.find` with `n, _ := t.find`"},
		{"an error is not dropped", "go", find, "func (t *tree) find(key int) (*node, error) {\n}\n", "func f() {\n\tn := t.find(1)\n}\n", ""},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			changes := []diff.File{{Path: "definition." + c.ext, Before: []byte(c.before), After: []byte(c.after)}}
			order := ""
			if spans := ordersAt("use."+c.ext, []byte(c.use), 2, changes); spans != nil {
				order = spans[0].Task
			}
			if !strings.HasPrefix(order, c.order) || c.order == "" && order != "" {
				t.Errorf("the order is %q, want %q", order, c.order)
			}
		})
	}
}

func TestErrorAtTheHeadOfALongBlockIsAskedAboutAlone(t *testing.T) {
	src := "func f() {\n\tif w < \"4\" {\n" + strings.Repeat("\t\tstep()\n", 15) + "\t}\n}\n"
	found := task.Task{Finding: task.Finding{Files: []string{"a.go"}, Message: "mismatched types"}}
	places := errorPlaces(found, errorsToFix{Lines: map[string][]int{"a.go": {2, 9}}}, found.Files, map[string][]byte{"a.go": []byte(src)}, nil)
	if len(places) != 2 || places[0].Spans[0].Text([]byte(src)) != `if w < "4" {` {
		t.Errorf("the places are %+v, want the block's first line and then the error inside it", places)
	}
}
