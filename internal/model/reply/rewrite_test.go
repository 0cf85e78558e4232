package reply

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	header = "'use strict';\nconst rate = 2;\n\n"
	first  = "function first(a) {\n  check(a);\n  if (a) {\n    return a * rate;\n  }\n}\n"
	second = "function second(b) {\n  log(b);\n  return b;\n}\n"
	footer = "module.exports = { first, second };\n"
	module = header + first + "\n" + second + "\n" + footer
)

func fenced(code string) string { return "Here it is:\n```js\n" + code + "```\nThat should do.\n" }

// seeing is a target of one file, of which the model was shown some pieces.
func seeing(file string, pieces ...string) Target {
	target := targetOf(map[string]string{"f.js": file})
	target.Shown = map[string][]string{"f.js": pieces}
	return target
}

func TestRewritesAreTakenOnlyWhereTheyAreSafe(t *testing.T) {
	swap := func(text, from, to string) string { return strings.Replace(text, from, to, 1) }
	guarded := swap(first, "  }\n}", "  }\n  if (!a) {\n    fail();\n  }\n}")
	for name, c := range map[string]struct{ reply, shown, want string }{
		"the file":               {fenced(swap(module, "a * rate", "a")), module, swap(module, "a * rate", "a")},
		"the file, with new top": {fenced("// new\n" + module), module, "// new\n" + module},
		"the file, less a line":  {fenced(swap(module, "  log(b);\n", "")), module, swap(module, "  log(b);\n", "")},
		"a function":             {fenced(swap(second, "return b", "return -b")), second, swap(module, "return b", "return -b")},
		"a longer function":      {fenced(guarded), module, swap(module, first, guarded)},
		"before and after":       {fenced(first) + fenced(guarded) + fenced(guarded), module, swap(module, first, guarded)},
		"two functions":          {fenced(guarded) + fenced(swap(second, "log", "say")), module, swap(swap(module, first, guarded), "log", "say")},
		"all but the top":        {fenced(swap(first, "check", "test") + "\n" + second), module, swap(module, "check", "test")},

		"a line alone":        {fenced("return a;\n"), module, "no sure place"},
		"an open end":         {fenced("function first(a) {\n  test(a);\n"), module, "no sure place"},
		"a function left out": {fenced(header + second + footer), module, "leaves out"},
		"an abridgement":      {fenced("function first(a) {\n  // as it was\n  if (a) {\n  }\n}\n"), module, "leaves out"},
		"unseen lines":        {fenced(swap(module, "a * rate", "a")), first, "not for lines that were shown"},
		"two versions":        {fenced(guarded) + fenced(swap(guarded, "fail", "stop")), module, "not for lines that were shown"},
		"half of an edit":     {fenced(guarded) + fenced("const fail = require('./fail');\n"), module, "no sure place"},
		"a diff":              {fenced(swap(second, "  log(b);", "-log(b);\n+say(b);")), module, "no sure place"},
		"no closing fence":    {"```js\n" + guarded, module, "no SEARCH/REPLACE block"},
		"another file":        {"other.js\n```js\n" + guarded + "```", module, "no sure place"},
		"no change":           {fenced(module), module, "changes nothing"},
	} {
		files, err := Apply(c.reply, seeing(module, c.shown))
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && string(files[0].After) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, files, err, c.want)
		}
	}
}

func TestRewriteKeepsTheBytesOfWhatItLeavesAlone(t *testing.T) {
	saved := func(text string) string {
		return bom + strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(strings.TrimSuffix(text, "\n"))
	}
	want := strings.Replace(module, "log", "say", 1)
	files, err := Apply(fenced(want), seeing(saved(module), strings.ReplaceAll(module, "  ", "\t")))
	if err != nil || string(files[0].After) != saved(want) {
		t.Errorf("got %q, %v", files, err)
	}
}

func TestSnippetNeverTakesThePlaceOfTheLinesAroundIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for i := range rapid.IntRange(3, 40).Draw(t, "lines") {
			lines = append(lines, rapid.SampledFrom([]string{fmt.Sprintf("step%d();\n", i), fmt.Sprintf("if (n%d) {\n", i), "}\n"}).Draw(t, "line"))
		}
		from := rapid.IntRange(0, len(lines)-1).Draw(t, "from")
		to := rapid.IntRange(from+1, len(lines)).Draw(t, "to")
		at := rapid.IntRange(from, to-1).Draw(t, "changed")
		text := func(lines []string) string { return strings.Join(lines, "") }
		snippet := text(lines[from:at]) + "changed();\n" + text(lines[at+1:to])

		files, err := Apply(fenced(snippet), seeing(text(lines), text(lines)))
		if err == nil && strings.Count(string(files[0].After), "\n") < len(lines) {
			t.Fatalf("the snippet\n%s\nleft\n%s", snippet, files[0].After)
		}
	})
}

func TestOfTwoMatchesTheOneThatWasShownIsMeant(t *testing.T) {
	const file = "a\nx\nb\nx\nc\n"
	reply := blockOf("c\n", "d\n") + blockOf("x\n", "y\n")
	if files, err := Apply(reply, seeing(file, "b\nx\nc\n")); err != nil || string(files[0].After) != "a\nx\nb\ny\nd\n" {
		t.Errorf("got %q, %v", files, err)
	}
	for _, pieces := range [][]string{{file}, {"a\nx\n", "x\nc\n"}, {"c\n"}} {
		if _, err := Apply(reply, seeing(file, pieces...)); err == nil || !strings.Contains(err.Error(), "ambiguous") {
			t.Errorf("shown %q: %v", pieces, err)
		}
	}
}
